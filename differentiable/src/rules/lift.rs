//! Rules that take any shadow, and keep a constant a constant.

use crate::engine::{Admits, Constant, Live, Mut, Shadow};

/// The shadow of the operand that a result is made from.
pub trait Lift: Shadow {
    /// `R`, unless the operand is a constant.
    type Lifted<R: Shadow>: Shadow;
    fn lift<R: Shadow>(result: impl FnOnce() -> R) -> Self::Lifted<R>;
    fn lower<R: Shadow>(adjoint: Self::Lifted<R>) -> R;
}

impl<S: Live> Lift for S {
    type Lifted<R: Shadow> = R;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lift<R: Shadow>(result: impl FnOnce() -> R) -> R {
        result()
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lower<R: Shadow>(adjoint: R) -> R {
        adjoint
    }
}

impl<Why: Copy + 'static> Lift for Constant<Why> {
    type Lifted<R: Shadow> = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lift<R: Shadow>(_: impl FnOnce() -> R) -> Self {
        Self::zero()
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lower<R: Shadow>(_: Self) -> R {
        R::zero()
    }
}

/// The shadow of a `&mut` to a collection. It can be recast as one whose elements have the shadow `Element`.
pub trait Owner: Shadow {
    type Element: Lift;
}

impl<Why: Copy + 'static> Owner for Constant<Why> {
    type Element = Self;
}

/// The shadow of a `&mut` to an element of that collection.
pub type ElementMut<S> = <<S as Owner>::Element as Lift>::Lifted<Mut<<S as Owner>::Element>>;

/// The shadow of a value that is one of two, either of which may be a constant.
#[diagnostic::on_unimplemented(
    message = "these two values carry their derivatives in different ways",
    note = "bind each to a variable with the type written out"
)]
pub trait Join<Right>: Shadow {
    type Joined: Shadow;
    fn left(self) -> Self::Joined;
    fn right(right: Right) -> Self::Joined;
    /// The adjoint as that of the left value, and as that of the right.
    fn split(adjoint: Self::Joined) -> (Self, Right);
}

macro_rules! joins {
    ($([$($generics:tt)*] $left:ty, $right:ty => $joined:ty, |$s:ident| $from_left:expr, $from_right:expr;)*) => {$(
        #[allow(unused_variables)]
        impl<$($generics)*> Join<$right> for $left {
            type Joined = $joined;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn left(self) -> $joined {
                let $s = self;
                $from_left
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn right($s: $right) -> $joined {
                $from_right
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn split($s: $joined) -> (Self, $right) {
                ($from_left, $from_right)
            }
        }
    )*};
}
joins! {
    [S: Live] S, S => S, |shadow| shadow, shadow;
    [S: Live, Why: Admits<S::Floats>] S, Constant<Why> => S, |shadow| shadow, Shadow::zero();
    [S: Live, Why: Admits<S::Floats>] Constant<Why>, S => S, |shadow| Shadow::zero(), shadow;
    [A: Copy + 'static, B: Copy + 'static] Constant<A>, Constant<B> => Constant<A>, |shadow| shadow, Shadow::zero();
}

/// The adjoints of two values, of which the left one was chosen if `left`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn chosen<A: Join<B>, B: Shadow>(left: bool, adjoint: A::Joined) -> (A, B) {
    let (a, b) = A::split(adjoint);
    if left { (a, B::zero()) } else { (A::zero(), b) }
}
