//! `a.mul(b)` and its like, for the types whose operators are annotated.

use super::{
    AsRule, BuiltIn, ByMut, ByValue, Found, Missing, OfTrait, Operator, OperatorBound, Probe,
    SameResult, Tied, Unary, Unhidden, conjure, op,
};
use crate::Scalar;
use crate::engine::{Either, Erased, Mirror, Mut, Nil, Pullback, Shadow, erase, erased};
use alloc::boxed::Box;
use core::{marker::PhantomData, ops};

/// The `Place` of these markers. They count only where the operator's trait is in scope.
pub struct IfInScope;

/// A `&mut Operand` has each operator, so its method of that name gives [`Unhidden`] unless the trait is in scope.
pub struct Operand;

impl<Core, K, R, M> Probe<(Unhidden, Core, (Found<K, R, IfInScope>, M)), 0> {
    pub fn __if_in_scope(&self) -> (Missing, M) {
        conjure()
    }
}
impl<Result, Core, K, R, M> Probe<(Result, Core, (Found<K, R, IfInScope>, M)), 1> {
    pub fn __if_in_scope(&self) -> (Found<K, R, AsRule>, M) {
        conjure()
    }
}
/// So do those of `f32` and `f64`. A type parameter has the methods from its bound.
impl<Core: Scalar + BuiltIn, Own, M> Probe<(Unhidden, PhantomData<Core>, (Own, M)), 2> {
    pub fn __if_in_scope(&self) -> (Missing, M) {
        conjure()
    }
}
impl<Result, Core, Same> Probe<(Result, Core, Same), 3> {
    pub fn __if_in_scope(&self) -> Same {
        conjure()
    }
}

type Marker<Access, Rhs> = Found<Access, OfTrait<SameResult, PhantomData<Rhs>>, IfInScope>;

macro_rules! methods {
    ($($op:ident $method:ident $marker:ident $rule:ident, $assign:ident $assign_method:ident $assign_marker:ident $assign_rule:ident;)*) => {
        $(
            pub trait $op<Rhs>: Operator<op::$op, Rhs> + Sized {
                fn $marker(&self) -> Marker<ByValue, Rhs> {
                    Found::NEW
                }
                #[inline]
                fn $rule(self, tape: Tied<Either, PhantomData<Rhs>>, shadows: Self::Shadows, rhs: Rhs)
                    -> (Self::Output, Self::Shadow, Erased<Self::Shadow, Self::Shadows>)
                {
                    let (value, shadow, pullback) = self.apply(rhs, tape.0, shadows);
                    (value, shadow, erase(tape.0, pullback))
                }
            }

            pub trait $assign<Rhs>: Mirror + Sized {
                fn $assign_marker(&self) -> Marker<ByMut, Rhs> {
                    Found::NEW
                }
                #[inline]
                #[allow(clippy::type_complexity)]
                fn $assign_rule<'a, Right: Shadow>(&'a mut self, tape: Tied<Either, PhantomData<Rhs>>, (this, right): (Mut<Self::Shadow>, Right), rhs: Rhs)
                    -> ((), (), Erased<(), (Mut<Self::Shadow>, Right)>)
                where
                    &'a mut Self: Operator<op::$assign, Rhs, Shadows = (Self::Shadow, Right), Shadow = Self::Shadow>,
                {
                    let (tape, cell) = (tape.0, this.cell(tape.0));
                    let (_, shadow, pullback) = self.apply(rhs, tape, (cell.load(tape), right));
                    cell.store(tape, shadow);
                    let back = move |()| {
                        let (left, right) = pullback.run(cell.take());
                        cell.add(left);
                        (Mut::zero(), right)
                    };
                    ((), (), erased(tape, back))
                }
            }

            impl ops::$op<()> for &mut Operand {
                type Output = ();
                fn $method(self, (): ()) {}
            }
            impl ops::$assign<()> for Operand {
                fn $assign_method(&mut self, (): ()) {}
            }
        )*

        /// The same under a bound. Rustc finds the methods of a type parameter's bounds without an import.
        pub mod bound {
            use super::*;
            $(
                pub trait $op<Rhs>: OperatorBound<op::$op, Rhs> + Sized {
                    fn $marker(&self) -> Found<ByValue, OfTrait<SameResult, PhantomData<Rhs>>, AsRule> {
                        Found::NEW
                    }
                    #[inline]
                    fn $rule(self, tape: Tied<Either, PhantomData<Rhs>>, shadows: Self::Shadows, rhs: Rhs)
                        -> (Self::Value, Self::Outcome, Erased<Self::Outcome, Self::Shadows>)
                    {
                        Self::apply_erased(self, rhs, tape.0, shadows)
                    }
                }
                impl<T: OperatorBound<op::$op, Rhs>, Rhs> $op<Rhs> for T {}
            )*
        }

        pub mod prelude {
            pub use super::{Neg as _, $($op as _, $assign as _),*};
        }
    };
}
methods! {
    Add add __has2_add __rule2_add, AddAssign add_assign __has2_add_assign __rule2_add_assign;
    Sub sub __has2_sub __rule2_sub, SubAssign sub_assign __has2_sub_assign __rule2_sub_assign;
    Mul mul __has2_mul __rule2_mul, MulAssign mul_assign __has2_mul_assign __rule2_mul_assign;
    Div div __has2_div __rule2_div, DivAssign div_assign __has2_div_assign __rule2_div_assign;
    Rem rem __has2_rem __rule2_rem, RemAssign rem_assign __has2_rem_assign __rule2_rem_assign;
}

pub trait Neg<Rhs>:
    Mirror + Sized + Operator<op::Neg, Unary, Shadows = (<Self as Mirror>::Shadow, Nil)>
{
    fn __has1_neg(&self) -> Marker<ByValue, Rhs> {
        Found::NEW
    }
    #[inline]
    #[expect(clippy::type_complexity, reason = "the form of every rule")]
    fn __rule1_neg(
        self,
        tape: Tied<Either, PhantomData<Rhs>>,
        (this,): (<Self as Mirror>::Shadow,),
    ) -> (
        Self::Output,
        <Self as Operator<op::Neg, Unary>>::Shadow,
        Erased<<Self as Operator<op::Neg, Unary>>::Shadow, (<Self as Mirror>::Shadow,)>,
    ) {
        let (value, shadow, pullback) = self.apply(Unary, tape.0, (this, Nil::zero()));
        (value, shadow, erased(tape.0, move |seed| (pullback.run(seed).0,)))
    }
}

impl ops::Neg for &mut Operand {
    type Output = ();
    fn neg(self) {}
}

// On a `&T`, the operator of `&T` comes first. Then `T` is not asked, as nothing would settle its marker's `Rhs`.
impl<'a, Core> Probe<(PhantomData<&'a Core>, ()), 0> {
    pub fn __reference(&self) -> &'a &'a Core {
        conjure()
    }
}
impl<Receiver, InScope> Probe<(Receiver, InScope), 1> {
    pub fn __reference(&self) -> Missing {
        Missing
    }
}

impl<K, R> Probe<Found<K, R, IfInScope>, 0> {
    pub fn __or_core<Core>(&self, _: Core) -> Box<Missing> {
        conjure()
    }
    pub fn __or_of_core<M>(&self, _: (Missing, M)) -> (Found<K, R>, M) {
        conjure()
    }
}
impl<OfReference> Probe<OfReference, 1> {
    pub fn __or_core<Core>(&self, core: Core) -> Core {
        core
    }
    pub fn __or_of_core<Markers>(&self, markers: Markers) -> Markers {
        markers
    }
}
