//! The methods that give a scalar, or one for each row or column.

use super::super::jacobian::{Derived, Jacobian, derived, gradient, jacobian, scatter};
use super::super::kept::keep;
use super::super::product::Ring;
use super::super::shadow::{Dense, Stored};
use super::super::solver::Factorable;
use super::{Lent, Single};
use crate::Scalar;
use crate::runtime::{Mode, Nil};
use differentiable_macros::rules;
use nalgebra::constraint::{DimEq, SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use nalgebra::{DefaultAllocator, Dim, Matrix, OVector, RowOVector, U1, U2, allocator::Allocator};
use num_traits::Float;

/// The partial of a length in one of its components. At the origin it is 0, as for `hypot`.
#[inline(always)]
pub(super) fn direction<T: Scalar>(component: T, length: T) -> T {
    if length.is_zero() { T::zero() } else { component / length }
}

#[inline(always)]
fn share<T: Scalar>(count: usize) -> T {
    num_traits::cast(count).map_or_else(T::nan, T::recip)
}

#[rules]
impl<T: Scalar, R: Dim, C: Dim, S: Stored<T, R, C>> ReductionRules<T, R, C, S>
    for Matrix<T, R, C, S>
{
    fn sum<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<T, Single<T, R, C, S>>
    where
        T: Ring,
    {
        derived(tape, self.sum(), shadows, (scatter::<T>(|_| 0),))
    }

    fn mean<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<T, Single<T, R, C, S>>
    where
        T: Factorable,
    {
        let share = share::<T>(self.len());
        derived(tape, self.mean(), shadows, (gradient(move |_| share),))
    }

    fn variance<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, R, C, S>,
    ) -> Derived<T, Single<T, R, C, S>>
    where
        T: Factorable,
    {
        let (a, mean, share) = (keep(tape, self, shadows.0), self.mean(), share::<T>(self.len()));
        derived(
            tape,
            self.variance(),
            shadows,
            (gradient(move |k| (a[k] - mean) * (share + share)),),
        )
    }

    fn max<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<T, Single<T, R, C, S>>
    where
        T: Factorable,
    {
        let value = Matrix::max(self);
        derived(tape, value, shadows, (chosen(self.iter(), value, |x| (x, T::one())),))
    }

    fn min<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<T, Single<T, R, C, S>>
    where
        T: Factorable,
    {
        let value = Matrix::min(self);
        derived(tape, value, shadows, (chosen(self.iter(), value, |x| (x, T::one())),))
    }

    fn amax<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<T, Single<T, R, C, S>>
    where
        T: Factorable,
    {
        let value = self.amax();
        derived(tape, value, shadows, (chosen(self.iter(), value, |x| (Float::abs(x), sign(x))),))
    }

    fn norm_squared<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, R, C, S>,
    ) -> Derived<T, Single<T, R, C, S>>
    where
        T: Factorable,
    {
        let a = keep(tape, self, shadows.0);
        derived(tape, self.norm_squared(), shadows, (gradient(move |k| a[k] + a[k]),))
    }

    fn magnitude_squared<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, R, C, S>,
    ) -> Derived<T, Single<T, R, C, S>>
    where
        T: Factorable,
    {
        self.__rule1_norm_squared(tape, shadows)
    }

    fn norm<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<T, Single<T, R, C, S>>
    where
        T: Factorable,
    {
        let (a, norm) = (keep(tape, self, shadows.0), self.norm());
        derived(tape, norm, shadows, (gradient(move |k| direction(a[k], norm)),))
    }

    fn magnitude<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, R, C, S>,
    ) -> Derived<T, Single<T, R, C, S>>
    where
        T: Factorable,
    {
        self.__rule1_norm(tape, shadows)
    }

    fn lp_norm<M: Mode>(
        &self,
        tape: &M,
        shadows: (Lent<T, R, C, S>, Nil),
        p: i32,
    ) -> Derived<T, (Lent<T, R, C, S>, Nil)>
    where
        T: Factorable,
    {
        let (a, norm) = (keep(tape, self, shadows.0), self.lp_norm(p));
        let partial =
            move |k: usize| sign(a[k]) * Float::powi(direction(Float::abs(a[k]), norm), p - 1);
        derived(tape, norm, shadows, (gradient(partial), ()))
    }

    fn dot<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self,
        tape: &M,
        shadows: (Lent<T, R, C, S>, Lent<T, R2, C2, S2>),
        other: &Matrix<T, R2, C2, S2>,
    ) -> Derived<T, (Lent<T, R, C, S>, Lent<T, R2, C2, S2>)>
    where
        T: Ring,
        ShapeConstraint: DimEq<R, R2> + DimEq<C, C2>,
    {
        let (a, b) = (keep(tape, self, shadows.0), keep(tape, other, shadows.1));
        derived(tape, self.dot(other), shadows, (gradient(move |k| b[k]), gradient(move |k| a[k])))
    }

    fn metric_distance<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self,
        tape: &M,
        shadows: (Lent<T, R, C, S>, Lent<T, R2, C2, S2>),
        other: &Matrix<T, R2, C2, S2>,
    ) -> Derived<T, (Lent<T, R, C, S>, Lent<T, R2, C2, S2>)>
    where
        T: Factorable,
        ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
    {
        let (a, b) = (keep(tape, self, shadows.0), keep(tape, other, shadows.1));
        let distance = self.metric_distance(other);
        let partial = move |k: usize| direction(a[k] - b[k], distance);
        derived(tape, distance, shadows, (gradient(partial), gradient(move |k| -partial(k))))
    }

    /// `θ = acos(â·b̂)`, so `∂θ/∂a = (â cos θ - b̂) / (|a| sin θ)`. It is 0 where θ has a kink.
    fn angle<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self,
        tape: &M,
        shadows: (Lent<T, R, C, S>, Lent<T, R2, C2, S2>),
        other: &Matrix<T, R2, C2, S2>,
    ) -> Derived<T, (Lent<T, R, C, S>, Lent<T, R2, C2, S2>)>
    where
        T: Factorable,
        ShapeConstraint: DimEq<R, R2> + DimEq<C, C2>,
    {
        let (a, b) = (keep(tape, self, shadows.0), keep(tape, other, shadows.1));
        let (angle, norm_a, norm_b) = (self.angle(other), self.norm(), other.norm());
        let (sin, cos) = (Float::sin(angle), Float::cos(angle));
        let sin = if Float::abs(cos) == T::one() { T::zero() } else { sin };
        let partial = move |own: T, norm: T, partner: T| direction(own * cos - partner, norm * sin);
        let in_a = gradient(move |k| partial(a[k] / norm_a, norm_a, b[k] / norm_b));
        let in_b = gradient(move |k| partial(b[k] / norm_b, norm_b, a[k] / norm_a));
        derived(tape, angle, shadows, (in_a, in_b))
    }

    fn perp<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self,
        tape: &M,
        shadows: (Lent<T, R, C, S>, Lent<T, R2, C2, S2>),
        other: &Matrix<T, R2, C2, S2>,
    ) -> Derived<T, (Lent<T, R, C, S>, Lent<T, R2, C2, S2>)>
    where
        T: Factorable,
        ShapeConstraint: SameNumberOfRows<R, U2>
            + SameNumberOfColumns<C, U1>
            + SameNumberOfRows<R2, U2>
            + SameNumberOfColumns<C2, U1>,
    {
        let value = self.perp(other);
        let (in_a, in_b) = ([other[1], -other[0]], [-self[1], self[0]]);
        derived(tape, value, shadows, (gradient(move |k| in_a[k]), gradient(move |k| in_b[k])))
    }

    fn row_sum<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, R, C, S>,
    ) -> Derived<RowOVector<T, C>, Single<T, R, C, S>>
    where
        T: Ring,
        DefaultAllocator: Allocator<U1, C>,
        RowOVector<T, C>: Dense<T>,
    {
        let rows = self.shape_generic().0;
        derived(tape, self.row_sum(), shadows, (scatter::<T>(move |k| k / rows.value()),))
    }

    fn column_sum<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, R, C, S>,
    ) -> Derived<OVector<T, R>, Single<T, R, C, S>>
    where
        T: Ring,
        DefaultAllocator: Allocator<R>,
        OVector<T, R>: Dense<T>,
    {
        let rows = self.shape_generic().0;
        derived(tape, self.column_sum(), shadows, (scatter::<T>(move |k| k % rows.value()),))
    }

    fn row_mean<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, R, C, S>,
    ) -> Derived<RowOVector<T, C>, Single<T, R, C, S>>
    where
        T: Factorable,
        DefaultAllocator: Allocator<U1, C>,
        RowOVector<T, C>: Dense<T>,
    {
        let (rows, share) = (self.nrows(), share::<T>(self.nrows()));
        let mean = jacobian(move |j| (0..j.inputs()).for_each(|k| j.entry(k / rows, k, share)));
        derived(tape, self.row_mean(), shadows, (mean,))
    }

    fn column_mean<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, R, C, S>,
    ) -> Derived<OVector<T, R>, Single<T, R, C, S>>
    where
        T: Factorable,
        DefaultAllocator: Allocator<R>,
        OVector<T, R>: Dense<T>,
    {
        let (rows, share) = (self.nrows(), share::<T>(self.ncols()));
        let mean = jacobian(move |j| (0..j.inputs()).for_each(|k| j.entry(k % rows, k, share)));
        derived(tape, self.column_mean(), shadows, (mean,))
    }
}

/// The derivative of `abs`, which is 0 at 0.
#[inline(always)]
pub(super) fn sign<T: Scalar>(x: T) -> T {
    if x.is_zero() { T::zero() } else { x.signum() }
}

/// The Jacobian of choosing the first element whose key is `value`. `key` also gives its derivative.
fn chosen<'a, T: Scalar>(
    elements: impl Iterator<Item = &'a T>,
    value: T,
    key: fn(T) -> (T, T),
) -> impl Jacobian<T> {
    let is_value = |key: T| key == value || (key.is_nan() && value.is_nan());
    let found = elements.map(|x| key(*x)).enumerate().find(|(_, (key, _))| is_value(*key));
    jacobian(move |j| found.into_iter().for_each(|(k, (_, partial))| j.entry(0, k, partial)))
}
