//! The direction of differentiation, as a type. One generated body serves every mode.

use super::{Pullback, Tape};
use crate::runtime::{Cost, Costed};
use core::ops::Deref;

pub trait Mode: Deref<Target = Tape> + 'static {
    /// Whether the floats in shadows are tangents. If not, they are room for adjoints.
    fn is_forward(&self) -> bool;
    /// The same if it is known beforehand, for code that must be gone before LLVM sees it.
    const SURELY_FORWARD: bool;
    /// Another tape of the same derivative, in this mode.
    fn of(tape: &Tape) -> &Self;
    /// What a function that only runs the operations `C` returns for its pullback.
    type OfStraight<C: Cost, P: Pullback>: Pullback<Seed = P::Seed, Back = P::Back>;
    fn of_straight<C: Cost, P: Pullback>(pullback: P) -> Self::OfStraight<C, P>;
}

macro_rules! modes {
    ($($(#[$doc:meta])* $name:ident: $surely:literal, |$tape:pat_param| $is_forward:expr, |$pullback:pat_param| $made:expr => $straight:ty;)*) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        pub struct $name(Tape);

        impl Deref for $name {
            type Target = Tape;
            #[inline(always)]
            fn deref(&self) -> &Tape {
                &self.0
            }
        }

        impl Mode for $name {
            const SURELY_FORWARD: bool = $surely;
            #[inline(always)]
            fn is_forward(&self) -> bool {
                let $tape = &self.0;
                $is_forward
            }
            #[inline(always)]
            fn of(tape: &Tape) -> &Self {
                // SAFETY: a mode is a transparent wrapper.
                unsafe { &*core::ptr::from_ref(tape).cast() }
            }
            type OfStraight<C: Cost, P: Pullback> = $straight;
            #[inline(always)]
            fn of_straight<C: Cost, P: Pullback>($pullback: P) -> $straight {
                $made
            }
        }
    )*};
}

modes! {
    Reverse: false, |_| false, |pullback| pullback => P;
    Forward: true, |_| true, |_| Costed::NEW => Costed<C, P::Seed, P::Back>;
    /// Asks the tape. For code that cannot be generic: `dyn` methods and function values.
    Either: false, |tape| tape.forward, |pullback| pullback => P;
}

impl Reverse {
    pub(crate) fn new() -> Self {
        Self(Tape::new(false))
    }
}

impl Forward {
    pub(crate) fn new() -> Self {
        Self(Tape::new(true))
    }
}

impl Tape {
    #[inline(always)]
    pub fn either(&self) -> &Either {
        Either::of(self)
    }
}
