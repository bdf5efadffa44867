//! The methods whose result holds elements of the receiver: views, copies and transposes.

use super::super::curved::curved;
use super::super::direct::Identity;
use super::super::formulas;
use super::super::jacobian::{Derived, Jacobian, derived, gather, jacobian};
use super::super::kept::keep;
use super::super::na::constraint::{SameNumberOfRows, ShapeConstraint};
use super::super::na::{
    Const, DefaultAllocator, Dim, Dyn, Matrix, MatrixView, OMatrix, OVector, U0, U1,
    allocator::Allocator,
};
use super::super::product::{Factor, Ring};
use super::super::shadow::{Dense, Stored};
use super::{Lent, Single};
use crate::Scalar;
use crate::engine::Mode;
use differentiable_macros::rules;

/// The Jacobian of the block at `(row, column)` of a matrix with `rows` rows. It skips `gaps` rows and columns
/// after each of its own.
#[cfg_attr(not(debug_assertions), inline(always))]
fn block<T: Scalar>(
    rows: impl Dim,
    (row, column): (usize, usize),
    shape: (impl Dim, impl Dim),
    gaps: (impl Dim, impl Dim),
) -> impl Jacobian<T> {
    jacobian(move |j| {
        let (height, down, across) = (shape.0.value(), gaps.0.value() + 1, gaps.1.value() + 1);
        for c in 0..shape.1.value() {
            let top: usize = row + (column + c * across) * rows.value();
            (0..height).for_each(|r| j.copy(r + c * height, top + r * down));
        }
    })
}

/// The Jacobian of setting to zero each element that is not `kept`.
fn masked<T: Scalar>(rows: usize, kept: impl Fn(usize, usize) -> bool + Copy) -> impl Jacobian<T> {
    jacobian(move |j| {
        (0..j.outputs()).filter(|k| kept(k % rows, k / rows)).for_each(|k| j.copy(k, k))
    })
}

/// The Jacobian of the transpose of a matrix of this shape.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn transposition<T: Scalar>((rows, columns): (impl Dim, impl Dim)) -> impl Jacobian<T> {
    jacobian(move |j| {
        let (rows, columns) = (rows.value(), columns.value());
        (0..columns).for_each(|c| (0..rows).for_each(|r| j.copy(c + r * columns, r + c * rows)));
    })
}

/// Each view has its parameters, its shape and strides, the position of its first element, and its gaps.
macro_rules! rearrange_rules {
    ([$($name:ident $(<$($size:ident),*>)? ($($parameter:ident: $type:ty),*) -> [$($shape:ty),*], at $start:expr, $gaps:expr;)*] $($others:tt)*) => {
        #[rules]
        impl<T: Scalar, R: Dim, C: Dim, S: Stored<T, R, C>> RearrangeRules<T, R, C, S> for Matrix<T, R, C, S> {
            $(fn $name<'a, $($(const $size: usize,)*)? M: Mode>(
                &'a self, tape: &M, shadows: (Lent<T, R, C, S>, $(constant!($parameter)),*), $($parameter: $type),*
            ) -> Derived<MatrixView<'a, T, $($shape),*>, (Lent<T, R, C, S>, $(constant!($parameter)),*)>
            where
                MatrixView<'a, T, $($shape),*>: Dense<T>,
            {
                let view = self.$name$(::<$($size),*>)?($($parameter),*);
                let jacobian = block::<T>(self.shape_generic().0, $start, view.shape_generic(), $gaps);
                derived(tape, view, shadows, (jacobian, $(unit!($parameter)),*))
            })*

            $($others)*
        }
    };
}
rearrange_rules! {
    [
        row(i: usize) -> [U1, C, S::RStride, S::CStride], at (i, 0), (U0, U0);
        column(j: usize) -> [R, U1, S::RStride, S::CStride], at (0, j), (U0, U0);
        rows(i: usize, count: usize) -> [Dyn, C, S::RStride, S::CStride], at (i, 0), (U0, U0);
        columns(j: usize, count: usize) -> [R, Dyn, S::RStride, S::CStride], at (0, j), (U0, U0);
        view(start: (usize, usize), shape: (usize, usize)) -> [Dyn, Dyn, S::RStride, S::CStride], at start, (U0, U0);
        fixed_rows<H>(i: usize) -> [Const<H>, C, S::RStride, S::CStride], at (i, 0), (U0, U0);
        fixed_columns<W>(j: usize) -> [R, Const<W>, S::RStride, S::CStride], at (0, j), (U0, U0);
        fixed_view<H, W>(i: usize, j: usize) -> [Const<H>, Const<W>, S::RStride, S::CStride], at (i, j), (U0, U0);
        rows_with_step(i: usize, count: usize, gap: usize) -> [Dyn, C, Dyn, S::CStride], at (i, 0), (Dyn(gap), U0);
        columns_with_step(j: usize, count: usize, gap: usize) -> [R, Dyn, S::RStride, Dyn], at (0, j), (U0, Dyn(gap));
        view_with_steps(start: (usize, usize), shape: (usize, usize), gaps: (usize, usize)) -> [Dyn, Dyn, Dyn, Dyn], at start, (Dyn(gaps.0), Dyn(gaps.1));
        fixed_rows_with_step<H>(i: usize, gap: usize) -> [Const<H>, C, Dyn, S::CStride], at (i, 0), (Dyn(gap), U0);
        fixed_columns_with_step<W>(j: usize, gap: usize) -> [R, Const<W>, S::RStride, Dyn], at (0, j), (U0, Dyn(gap));
        fixed_view_with_steps<H, W>(start: (usize, usize), gaps: (usize, usize)) -> [Const<H>, Const<W>, Dyn, Dyn], at start, (Dyn(gaps.0), Dyn(gaps.1));
    ]

    fn clone_owned<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<OMatrix<T, R, C>, Single<T, R, C, S>>
    where DefaultAllocator: Allocator<R, C>, OMatrix<T, R, C>: Dense<T> {
        derived(tape, self.clone_owned(), shadows, (Identity(),))
    }

    fn into_owned<M: Mode>(self, tape: &M, shadows: (S::Run,)) -> Derived<OMatrix<T, R, C>, (S::Run,)>
    where DefaultAllocator: Allocator<R, C>, OMatrix<T, R, C>: Dense<T> {
        derived(tape, self.into_owned(), shadows, (Identity(),))
    }

    fn transpose<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<OMatrix<T, C, R>, Single<T, R, C, S>>
    where DefaultAllocator: Allocator<C, R>, OMatrix<T, C, R>: Dense<T> {
        derived(tape, self.transpose(), shadows, (transposition::<T>(self.shape_generic()),))
    }

    fn lower_triangle<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<OMatrix<T, R, C>, Single<T, R, C, S>>
    where DefaultAllocator: Allocator<R, C>, OMatrix<T, R, C>: Dense<T> {
        derived(tape, self.lower_triangle(), shadows, (masked::<T>(self.nrows(), |i, j| i >= j),))
    }

    fn upper_triangle<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<OMatrix<T, R, C>, Single<T, R, C, S>>
    where DefaultAllocator: Allocator<R, C>, OMatrix<T, R, C>: Dense<T> {
        derived(tape, self.upper_triangle(), shadows, (masked::<T>(self.nrows(), |i, j| i <= j),))
    }

    /// `Y = Aᵀ B`, so `dA = B dYᵀ` and `dB = A dY`.
    fn tr_mul<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self, tape: &M, shadows: (Lent<T, R, C, S>, Lent<T, R2, C2, S2>), other: &Matrix<T, R2, C2, S2>,
    ) -> Derived<OMatrix<T, C, C2>, (Lent<T, R, C, S>, Lent<T, R2, C2, S2>)>
    where T: Ring, DefaultAllocator: Allocator<C, C2>, ShapeConstraint: SameNumberOfRows<R, R2>, OMatrix<T, C, C2>: Dense<T> {
        let (a, b) = (keep(tape, self, shadows.0), keep(tape, other, shadows.1));
        let (rows, left, right) = (a.rows(), a.columns(), b.columns());
        let in_a = jacobian(move |j| match j.forward {
            true => Factor::new(j.from, rows, left).transposed_if(true).add_product(Factor::of(&b), j.to),
            false => Factor::of(&b).add_product(Factor::new(j.from, left, right).transposed_if(true), j.to),
        });
        let in_b = jacobian(move |j| {
            let from = Factor::new(j.from, if j.forward { rows } else { left }, right);
            Factor::of(&a).transposed_if(j.forward).add_product(from, j.to);
        });
        derived(tape, self.tr_mul(other), shadows, curved((in_a, in_b), |o| {
            formulas::product(&formulas::transposed(&o.get(0, self), rows), &o.get(1, other), (left, right))
        }))
    }
}

#[rules]
impl<T: Scalar, D: Dim, S: Stored<T, D, D>> DiagonalRules<T, D, S> for Matrix<T, D, D, S> {
    fn trace<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, D, D, S>,
    ) -> Derived<T, Single<T, D, D, S>>
    where
        T: Ring,
    {
        let rows = self.shape_generic().0;
        let trace = jacobian::<T, _>(move |j| {
            (0..rows.value()).for_each(|i| j.copy(0, i * (rows.value() + 1)))
        });
        derived(tape, self.trace(), shadows, (trace,))
    }

    fn diagonal<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, D, D, S>,
    ) -> Derived<OVector<T, D>, Single<T, D, D, S>>
    where
        DefaultAllocator: Allocator<D>,
        OVector<T, D>: Dense<T>,
    {
        let rows = self.shape_generic().0;
        derived(tape, self.diagonal(), shadows, (gather::<T>(move |k| k * (rows.value() + 1)),))
    }
}
