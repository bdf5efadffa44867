//! The way of differentiating, as a type. One generated body serves every mode.

use super::Tape;
use crate::engine::{Flag, No, Yes};
use core::ops::Deref;

/// What the floats in shadows are.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// Room for adjoints.
    #[default]
    Reverse,
    /// Tangents.
    Forward,
    /// Tangents, and then room for adjoints. The way back runs twice, and the second time gives the tangents
    /// of the first one's adjoints.
    Second,
    /// The numbers of nodes in a [`Graph`](crate::engine::Graph), which move as tangents do.
    Symbolic,
}

/// The constants are for code that must be gone before LLVM sees it.
pub trait Mode: Deref<Target = Tape> + 'static {
    const MAY_HAVE_TANGENTS: bool;
    const MAY_GO_BACK: bool;
    const MAY_BE_SYMBOLIC: bool;
    type MayBeSecond: Flag;
    /// Whether it may be that, or symbolic.
    type MayBeHigher: Flag;
    const MAY_BE_HIGHER: bool = Self::MayBeHigher::SET;
    /// Whether it is known beforehand that first derivatives will not do.
    const IS_SECOND_ORDER: bool;
    /// Whether the kind is known only at run time.
    const VARIES: bool = Self::MAY_BE_SYMBOLIC && Self::MAY_GO_BACK;

    fn kind(&self) -> Kind;
    /// Whether the floats in shadows hold something on the way forward.
    fn has_tangents(&self) -> bool;
    /// Whether the pullback will run.
    fn goes_back(&self) -> bool;
    /// Whether a rule must give more than its first derivative.
    fn is_higher(&self) -> bool;
    /// Another tape of the same derivative, in this mode.
    fn of(tape: &Tape) -> &Self;
}

macro_rules! modes {
    ($($(#[$doc:meta])* $name:ident $(<$flag:ident>)?: $($kinds:ident)|+, $second:ty, $higher:ty, $is_second_order:expr, |$tape:pat_param| $kind:expr;)*) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        pub struct $name$(<const $flag: bool>)?(pub(super) Tape);

        impl$(<const $flag: bool>)? Deref for $name$(<$flag>)? {
            type Target = Tape;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn deref(&self) -> &Tape {
                &self.0
            }
        }

        impl$(<const $flag: bool>)? Mode for $name$(<$flag>)? {
            const MAY_HAVE_TANGENTS: bool = $(!matches!(Kind::$kinds, Kind::Reverse))||+;
            const MAY_GO_BACK: bool = $(matches!(Kind::$kinds, Kind::Reverse | Kind::Second))||+;
            const MAY_BE_SYMBOLIC: bool = $(matches!(Kind::$kinds, Kind::Symbolic))||+;
            const IS_SECOND_ORDER: bool = $is_second_order;
            type MayBeSecond = $second;
            type MayBeHigher = $higher;
            modes!(@ask kind -> Kind, |$tape| $kind);
            modes!(@ask has_tangents -> bool, |$tape| !matches!($kind, Kind::Reverse));
            modes!(@ask goes_back -> bool, |$tape| matches!($kind, Kind::Reverse | Kind::Second));
            modes!(@ask is_higher -> bool, |$tape| matches!($kind, Kind::Second | Kind::Symbolic));
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn of(tape: &Tape) -> &Self {
                crate::raw::wrap(tape)
            }
        }
    )*};
    (@ask $question:ident -> $type:ty, |$tape:pat_param| $answer:expr) => {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $question(&self) -> $type {
            let $tape = &self.0;
            $answer
        }
    };
}

modes! {
    Reverse: Reverse, No, No, false, |_| Kind::Reverse;
    Forward: Forward, No, No, false, |_| Kind::Forward;
    Second: Second, Yes, Yes, true, |_| Kind::Second;
    /// Its graph says how many derivatives are taken. `HIGHER` says that there are sure to be two.
    Symbolic<HIGHER>: Symbolic, No, Yes, HIGHER, |_| Kind::Symbolic;
    /// Asks the tape. For code that cannot be generic: `dyn` methods and function values.
    Either: Reverse | Forward | Second | Symbolic, Yes, Yes, false, |tape| tape.kind;
}

macro_rules! constructors {
    ($($name:ident)*) => {$(
        impl $name {
            pub(crate) fn new() -> Self {
                Self(Tape::new(Kind::$name))
            }
        }
    )*};
}
constructors!(Reverse Forward Second);

impl Tape {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn either(&self) -> &Either {
        Either::of(self)
    }
}
