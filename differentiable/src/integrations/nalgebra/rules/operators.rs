//! `+`, `-`, `*` and `/`, in their owned, borrowed and assigning forms.

use super::super::curved::curved;
use super::super::direct::{
    ByScalar, Direct, Identity, MultipliedBy, Negation, OfScalar, Times, direct,
};
use super::super::formulas;
use super::super::kept::keep;
use super::super::na::{Dim, Matrix};
use super::super::product::Ring;
use super::super::shadow::{Dense, Steady, Stored};
use super::elementwise::with_scalar;
use crate::Scalar;
use crate::engine::{Apply, Mode, Nil, Operator, Real, Ref, ShadowOf, Unary, op};
use core::marker::PhantomData;

/// One impl. The Jacobians are described before the operation, which may consume its operands.
/// `$apply` gives the number of floats in the matrix that results, and the value.
macro_rules! operator {
    ([$($generics:tt)*] $t:ty, $op:ident($left:ty => $da:ty, $right:ty => $db:ty) -> $output:ty => $result:ty, [$($bounds:tt)*], $apply:expr,
        |$tape:ident, $a:ident, $b:ident, $shadows:ident| -> $type:ty { $($jacobians:tt)* }) => {
        #[allow(refining_impl_trait, unused_variables)]
        #[allow(clippy::needless_borrow, reason = "one body serves owned and borrowed operands")]
        #[diagnostic::do_not_recommend]
        impl<'a, 'b, $($generics)*> Operator<op::$op, $right> for $left
        where
            $($bounds)*
        {
            type Output = $output;
            type Shadows = ($da, $db);
            type Shadow = $result;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn apply<M: Mode>(self, $b: $right, $tape: &M, $shadows: Self::Shadows)
            -> (Self::Output, $result, Direct<$t, $result, ($da, $db), $type, M>) {
                let $a = self;
                let (jacobians, apply) = ({ $($jacobians)* }, $apply);
                let (count, value) = apply($a, $b);
                let (shadow, pullback) = direct($tape, count, $shadows, jacobians);
                (value, shadow, pullback)
            }
        }
    };
}

/// An operator that gives a new matrix.
macro_rules! giving {
    ($generics:tt $t:ty, $op:ident($left:ty => $da:ty, $right:ty => $db:ty), $($rule:tt)*) => {
        operator!($generics $t, $op($left => $da, $right => $db) -> <op::$op as Apply<$left, $right>>::Output => ShadowOf<Self::Output>,
            [op::$op: Apply<$left, $right, Output: Dense<$t>>],
            |a, b| {
                let value = <op::$op as Apply<$left, $right>>::apply(a, b);
                (Dense::<$t>::count(&value), value)
            }, $($rule)*);
    };
}

/// An operator that changes its left operand, and `*=` even its shape. Its rule gives the new shadow.
macro_rules! assigning {
    ($generics:tt [$op:ident $method:ident]($right:ty => $db:ty), $($rule:tt)*) => {
        operator!($generics T, $op(&'a mut Matrix<T, R, C, S> => S::Run, $right => $db) -> () => S::Run,
            [S: Steady, Matrix<T, R, C, S>: core::ops::$op<$right>],
            |a: Self, b: $right| {
                core::ops::$op::$method(&mut *a, b);
                (a.len(), ())
            }, $($rule)*);
    };
}

/// Every form of an operator on two matrices.
macro_rules! on_matrices {
    ($scalar:ident, $op:ident, $assign:tt, $($rule:tt)*) => {
        on_matrices!(@right [T: $scalar, R: Dim, C: Dim, S: Stored<T, R, C>, R2: Dim, C2: Dim, S2: Stored<T, R2, C2>]
            $op, $assign, Matrix<T, R2, C2, S2> => S2::Run, $($rule)*);
        on_matrices!(@right [T: $scalar, R: Dim, C: Dim, S: Stored<T, R, C>, R2: Dim, C2: Dim, S2: Stored<T, R2, C2>]
            $op, $assign, &'b Matrix<T, R2, C2, S2> => Ref<S2::Run>, $($rule)*);
    };
    (@right $generics:tt $op:ident, $assign:tt, $right:ty => $db:ty, $($rule:tt)*) => {
        giving!($generics T, $op(Matrix<T, R, C, S> => S::Run, $right => $db), $($rule)*);
        giving!($generics T, $op(&'a Matrix<T, R, C, S> => Ref<S::Run>, $right => $db), $($rule)*);
        assigning!($generics $assign($right => $db), $($rule)*);
    };
}
on_matrices!(Scalar, Add, [AddAssign add_assign], |tape, a, b, shadows| -> (Identity, Identity) { (Identity(), Identity()) });
on_matrices!(Scalar, Sub, [SubAssign sub_assign], |tape, a, b, shadows| -> (Identity, Negation) { (Identity(), Negation()) });
on_matrices!(Ring, Mul, [MulAssign mul_assign], |tape, a, b, shadows| -> (Times<R, T, S2::Run, R2, C2>, MultipliedBy<T, S::Run, R, C, C2>) {
    let (rows, columns) = (a.shape_generic().0, b.shape_generic().1);
    let (a, b) = (keep(tape, &a, shadows.0), keep(tape, &b, shadows.1));
    let jacobians = (Times(rows, b), MultipliedBy(a, columns));
    curved(jacobians, move |o| formulas::product(&o.get(0, &*a), &o.get(1, &*b), (rows.value(), columns.value())))
});

/// Every form of an operator with a scalar on the right.
macro_rules! with_scalar {
    ($op:ident, $assign:tt) => {
        on_matrices!(@right [T: Scalar, R: Dim, C: Dim, S: Stored<T, R, C>] $op, $assign, T => Real<T>,
            |tape, a, b, shadows| -> (ByScalar<op::$op, T>, OfScalar<op::$op, T, S::Run, R, C>) {
            with_scalar(op::$op, keep(tape, &a, shadows.0), b)
        });
    };
}
with_scalar!(Mul, [MulAssign mul_assign]);
with_scalar!(Div, [DivAssign div_assign]);

/// Nalgebra has these for the primitive floats only.
macro_rules! scalar_on_the_left {
    ($($t:ty: $matrix:ty => $shadow:ty;)*) => {$(
        giving!([R: Dim, C: Dim, S: Stored<$t, R, C>] $t, Mul($t => Real<$t>, $matrix => $shadow),
            |tape, a, b, shadows| -> (OfScalar<op::Mul, $t, S::Run, R, C>, ByScalar<op::Mul, $t>) {
            let b = keep(tape, &b, shadows.1);
            let jacobians = (OfScalar(PhantomData, b, a), ByScalar(PhantomData, a));
            curved(jacobians, move |o| formulas::each(&o.get(1, &*b), &o.get(0, [&a]), |b, a| a * b))
        });
    )*};
}
scalar_on_the_left! {
    f32: Matrix<f32, R, C, S> => S::Run;
    f64: Matrix<f64, R, C, S> => S::Run;
    f32: &'b Matrix<f32, R, C, S> => Ref<S::Run>;
    f64: &'b Matrix<f64, R, C, S> => Ref<S::Run>;
}

macro_rules! negations {
    ($($matrix:ty => $shadow:ty),*) => {$(
        giving!([T: Scalar, R: Dim, C: Dim, S: Stored<T, R, C>] T, Neg($matrix => $shadow, Unary => Nil),
            |tape, a, b, shadows| -> (Negation, ()) { (Negation(), ()) });
    )*};
}
negations!(Matrix<T, R, C, S> => S::Run, &'a Matrix<T, R, C, S> => Ref<S::Run>);
