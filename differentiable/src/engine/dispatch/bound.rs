//! What the bounds `T: Add` and `T: AddAssign` become in a derivative.
//!
//! Their pullbacks are erased, because an opaque one would keep the borrows of `&T` and `&mut T` alive.

use super::operator::{NoRule, Operation, Overloaded, coerced};
use super::{Hints, Operator};
use crate::engine::{Erased, Mode, Pass, Place, Shadow, Whole, erase};

#[diagnostic::on_unimplemented(
    message = "an operator of `{Self}` has no derivative",
    note = "add `#[differentiable]` to the operator's `impl`"
)]
pub trait OperatorBound<Op, Rhs> {
    type Value;
    type Shadows: Shadow;
    type Outcome: Shadow;
    #[expect(clippy::type_complexity, reason = "the form of every operator")]
    fn apply_erased(
        this: Self,
        rhs: Rhs,
        tape: &impl Mode,
        shadows: Self::Shadows,
    ) -> (Self::Value, Self::Outcome, Erased<Self::Outcome, Self::Shadows>)
    where
        Self: Sized;
}

#[diagnostic::do_not_recommend]
impl<Op, A: Operator<Op, B>, B> OperatorBound<Op, B> for A {
    type Value = A::Output;
    type Shadows = A::Shadows;
    type Outcome = A::Shadow;
    #[inline]
    fn apply_erased(
        this: A,
        rhs: B,
        tape: &impl Mode,
        shadows: A::Shadows,
    ) -> (A::Output, A::Shadow, Erased<A::Shadow, A::Shadows>) {
        let (value, shadow, pullback) = this.apply(rhs, tape, shadows);
        (value, shadow, erase(tape, pullback))
    }
}

/// The same for a compound assignment. It is on the type itself, so that it can be a supertrait.
#[diagnostic::on_unimplemented(
    message = "an operator of `{Self}` has no derivative",
    note = "add `#[differentiable]` to the operator's `impl`"
)]
pub trait AssignBound<Op, Rhs> {
    type Shadows: Pair;
    fn assign_erased(
        this: &mut Self,
        rhs: Rhs,
        tape: &impl Mode,
        shadows: Self::Shadows,
    ) -> Assignment<Self::Shadows>;
}

pub trait Pair: Shadow {
    type First: Shadow;
}
impl<A: Shadow, B: Shadow> Pair for (A, B) {
    type First = A;
}

type Assignment<Shadows> =
    ((), <Shadows as Pair>::First, Erased<<Shadows as Pair>::First, Shadows>);

#[diagnostic::do_not_recommend]
impl<Op, A, B, Shadows: Pair> AssignBound<Op, B> for A
where
    for<'a> &'a mut A: Operator<Op, B, Output = (), Shadows = Shadows, Shadow = Shadows::First>,
{
    type Shadows = Shadows;
    #[inline]
    fn assign_erased(
        this: &mut A,
        rhs: B,
        tape: &impl Mode,
        shadows: Shadows,
    ) -> Assignment<Shadows> {
        OperatorBound::apply_erased(this, rhs, tape, shadows)
    }
}

macro_rules! ranks {
    ($($rank:literal $left:ty: $bound:ident $method:ident -> $value:ty, $shadow:ty;)*) => {$(
        #[allow(clippy::extra_unused_lifetimes)]
        impl<'a, Op, A: $bound<Op, B>, B> Operation<Op, $left, B, $rank> {
            #[inline]
            #[allow(clippy::type_complexity)]
            pub fn apply<'t, M: Mode, SA: Shadow, SB: Shadow, ToA: Shadow, ToB: Shadow, HowA, HowB>(
                &self,
                tape: &'t M,
                _: NoRule<'t, M>,
                a: $left,
                b: B,
                (_, sa, sb): (impl Hints, SA, SB),
            ) -> ($value, $shadow, Overloaded<Erased<$shadow, (ToA, ToB)>, SA, ToA, HowA, SB, ToB, HowB>)
            where
                A: $bound<Op, B, Shadows = (ToA, ToB)>,
                Place<Whole<SA>>: Pass<ToA, HowA>,
                Place<Whole<SB>>: Pass<ToB, HowB>,
            {
                coerced(tape, (sa, sb), |shadows| A::$method(a, b, tape, shadows))
            }
        }
    )*};
}
ranks! {
    3 A: OperatorBound apply_erased -> A::Value, A::Outcome;
    4 &'a mut A: AssignBound assign_erased -> (), ToA;
}

/// The supertrait `Implies<T, Is: Mirror>` says `T: Mirror`, and its users need not repeat that.
pub trait Implies<T: ?Sized>: Names<T, Is = T> {}
impl<Any: ?Sized, T: ?Sized> Implies<T> for Any {}

pub trait Names<T: ?Sized> {
    type Is: ?Sized;
}
impl<Any: ?Sized, T: ?Sized> Names<T> for Any {
    type Is = T;
}
