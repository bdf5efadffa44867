//! The methods that give a scalar, or one for each row or column.

use super::super::jacobian::{Derived, Jacobian, derived, gradient, jacobian, scatter};
use super::super::kept::keep;
use super::super::product::Ring;
use super::super::shadow::{Dense, Stored};
use super::super::solver::Factorable;
use super::{Lent, Single};
use crate::Scalar;
use crate::runtime::{Mode, Nil, slopes};
use core::ops::Deref;
use differentiable_macros::rules;
use nalgebra::constraint::{DimEq, SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use nalgebra::{DefaultAllocator, Dim, Matrix, OVector, RowOVector, U1, U2, allocator::Allocator};
use num_traits::Float;

/// The partial of a length in one of its components. At the origin it is 0, as for `hypot`.
#[inline(always)]
fn direction<T: Scalar>(component: T, length: T) -> T {
    if length.is_zero() { T::zero() } else { component / length }
}

#[inline(always)]
fn share<T: Scalar>(count: usize) -> T {
    num_traits::cast(count).map_or_else(T::nan, T::recip)
}

/// The methods without arguments. Each line gives the Jacobian of the result `y` in the matrix `m`.
/// `kept()` gives the elements of `m` for the way back.
macro_rules! reductions {
    ($m:ident, $y:ident, $kept:ident; $($name:ident -> $result:ty where [$($bounds:tt)*] => $jacobian:expr;)*) => {
        #[rules]
        #[allow(unused_variables)]
        impl<T: Scalar, R: Dim, C: Dim, S: Stored<T, R, C>> ReductionRules<T, R, C, S> for Matrix<T, R, C, S> {
            $(fn $name<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<$result, Single<T, R, C, S>>
            where $($bounds)* {
                let ($m, $y, $kept) = (self, Matrix::$name(self), || keep(tape, self, shadows.0));
                let jacobian = $jacobian;
                derived(tape, $y, shadows, (jacobian,))
            })*
        }
    };
}
reductions! {
    m, y, kept;
    sum -> T where [T: Ring] => scatter::<T>(|_| 0);
    mean -> T where [T: Factorable] => averaging::<T>(m.len(), |_| 0);
    variance -> T where [T: Factorable] => {
        let (a, mean, share) = (kept(), m.mean(), share::<T>(m.len()));
        gradient(move |k| (a[k] - mean) * (share + share))
    };
    max -> T where [T: Factorable] => chosen(m.iter(), y, |x| (x, T::one()));
    min -> T where [T: Factorable] => chosen(m.iter(), y, |x| (x, T::one()));
    amax -> T where [T: Factorable] => chosen(m.iter(), y, slopes::abs);
    norm -> T where [T: Factorable] => length(kept(), y);
    magnitude -> T where [T: Factorable] => length(kept(), y);
    norm_squared -> T where [T: Factorable] => squares(kept());
    magnitude_squared -> T where [T: Factorable] => squares(kept());
    row_sum -> RowOVector<T, C> where [T: Ring, DefaultAllocator: Allocator<U1, C>, RowOVector<T, C>: Dense<T>]
        => scatter::<T>(column_of(m.shape_generic().0));
    column_sum -> OVector<T, R> where [T: Ring, DefaultAllocator: Allocator<R>, OVector<T, R>: Dense<T>]
        => scatter::<T>(row_of(m.shape_generic().0));
    row_mean -> RowOVector<T, C> where [T: Factorable, DefaultAllocator: Allocator<U1, C>, RowOVector<T, C>: Dense<T>]
        => averaging::<T>(m.nrows(), column_of(m.shape_generic().0));
    column_mean -> OVector<T, R> where [T: Factorable, DefaultAllocator: Allocator<R>, OVector<T, R>: Dense<T>]
        => averaging::<T>(m.ncols(), row_of(m.shape_generic().0));
}

#[rules]
impl<T: Scalar, R: Dim, C: Dim, S: Stored<T, R, C>> GeometryRules<T, R, C, S>
    for Matrix<T, R, C, S>
{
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
        let partial = move |k: usize| {
            slopes::abs(a[k]).1 * Float::powi(direction(Float::abs(a[k]), norm), p - 1)
        };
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
}

/// The row of each element of a matrix with so many `rows`,
#[inline(always)]
fn row_of(rows: impl Dim) -> impl Fn(usize) -> usize + Copy {
    move |k| k % rows.value()
}

/// and its column.
#[inline(always)]
fn column_of(rows: impl Dim) -> impl Fn(usize) -> usize + Copy {
    move |k| k / rows.value()
}

/// Element `k` is one of the `count` whose mean is element `output(k)` of the result.
#[inline(always)]
fn averaging<T: Scalar>(count: usize, output: impl Fn(usize) -> usize + Copy) -> impl Jacobian<T> {
    let share = share::<T>(count);
    jacobian(move |j| (0..j.inputs()).for_each(|k| j.entry(output(k), k, share)))
}

#[inline(always)]
fn length<T: Scalar>(a: impl Deref<Target = [T]> + Copy, norm: T) -> impl Jacobian<T> {
    gradient(move |k| direction(a[k], norm))
}

#[inline(always)]
fn squares<T: Scalar>(a: impl Deref<Target = [T]> + Copy) -> impl Jacobian<T> {
    gradient(move |k| a[k] + a[k])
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
