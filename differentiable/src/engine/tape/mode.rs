//! The direction of differentiation, as a type. One generated body serves every mode.

use super::Tape;
use core::ops::Deref;

pub trait Mode: Deref<Target = Tape> + 'static {
    /// Whether the floats in shadows are tangents. If not, they are room for adjoints.
    fn is_forward(&self) -> bool;
    /// The same if it is known beforehand, for code that must be gone before LLVM sees it.
    const SURELY_FORWARD: bool;
    const SURELY_REVERSE: bool;
    /// Another tape of the same derivative, in this mode.
    fn of(tape: &Tape) -> &Self;
}

macro_rules! modes {
    ($($(#[$doc:meta])* $name:ident: $surely:expr, |$tape:pat_param| $is_forward:expr;)*) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        pub struct $name(Tape);

        impl Deref for $name {
            type Target = Tape;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn deref(&self) -> &Tape {
                &self.0
            }
        }

        impl Mode for $name {
            const SURELY_FORWARD: bool = matches!($surely, Some(true));
            const SURELY_REVERSE: bool = matches!($surely, Some(false));
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn is_forward(&self) -> bool {
                let $tape = &self.0;
                $is_forward
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn of(tape: &Tape) -> &Self {
                crate::raw::wrap(tape)
            }
        }
    )*};
}

modes! {
    Reverse: Some(false), |_| false;
    Forward: Some(true), |_| true;
    /// Asks the tape. For code that cannot be generic: `dyn` methods and function values.
    Either: None::<bool>, |tape| tape.forward;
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn either(&self) -> &Either {
        Either::of(self)
    }
}
