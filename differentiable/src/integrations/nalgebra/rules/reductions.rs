//! The methods that give a scalar, or one for each row or column.

use super::super::curved::curved;
use super::super::direct::{Dot, Known, direct};
use super::super::formulas;
use super::super::jacobian::{Derived, Jacobian, derived, gradient, jacobian, scatter};
use super::super::kept::keep;
use super::super::na::constraint::{DimEq, SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use super::super::na::{
    DefaultAllocator, Dim, Matrix, OVector, RowOVector, U1, U2, allocator::Allocator,
};
use super::super::norms::{angle, length, lp_length};
use super::super::product::Ring;
use super::super::shadow::{Dense, Stored};
use super::super::solver::Factorable;
use super::{Both, Lent, Single};
use crate::Scalar;
use crate::engine::{Mode, Nil};
use crate::integrations::dense::{Length, Mean};
use crate::rules::slopes;
use core::ops::Deref;
use differentiable_macros::rules;

#[cfg_attr(not(debug_assertions), inline(always))]
fn share<T: Scalar>(count: usize) -> T {
    num_traits::cast(count).map_or_else(T::nan, T::recip)
}

/// The methods without arguments. Each line gives the Jacobian of the result `y` in the matrix `m`.
/// `kept()` gives the elements of `m` for the way back. One that is not linear ends with its formula.
macro_rules! reductions {
    ($m:ident, $y:ident, $kept:ident; $($name:ident -> $result:ty where [$($bounds:tt)*] => $jacobian:expr $(, $formula:expr)?;)*) => {
        #[rules]
        #[allow(unused_variables)]
        impl<T: Scalar, R: Dim, C: Dim, S: Stored<T, R, C>> ReductionRules<T, R, C, S> for Matrix<T, R, C, S> {
            $(fn $name<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<$result, Single<T, R, C, S>>
            where $($bounds)* {
                let ($m, $y, $kept) = (self, Matrix::$name(self), || keep(tape, self, shadows.0));
                let description = ($jacobian,);
                $(let description = curved(description, |o| vec![$formula(&o.get(0, self))]);)?
                derived(tape, $y, shadows, description)
            })*
        }
    };
}
reductions! {
    m, y, kept;
    sum -> T where [T: Ring] => scatter::<T>(|_| 0);
    mean -> T where [T: Factorable] => averaging::<T>(m.len(), |_| 0);
    variance -> T where [T: Factorable] => {
        let (a, share) = (kept(), share::<T>(m.len()));
        let mean = Mean::of(a.len(), move |k| a[k]);
        gradient(move |k| mean.deviation(a[k]) * (share + share))
    }, formulas::variance;
    max -> T where [T: Factorable] => chosen(m.iter(), kept, y, |x| (x, T::one()));
    min -> T where [T: Factorable] => chosen(m.iter(), kept, y, |x| (x, T::one()));
    amax -> T where [T: Factorable] => chosen(m.iter(), kept, y, slopes::abs);
    norm -> T where [T: Factorable] => length(kept(), y), formulas::length;
    magnitude -> T where [T: Factorable] => length(kept(), y), formulas::length;
    norm_squared -> T where [T: Factorable] => squares(kept()), |a: &Vec<_>| formulas::dot(a, a);
    magnitude_squared -> T where [T: Factorable] => squares(kept()), |a: &Vec<_>| formulas::dot(a, a);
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
        let jacobians = (lp_length(keep(tape, self, shadows.0), p), ());
        derived(
            tape,
            self.lp_norm(p),
            shadows,
            curved(jacobians, |o| vec![formulas::lp_length(&o.get(0, self), p)]),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn dot<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self,
        tape: &M,
        shadows: Both<T, R, C, S, R2, C2, S2>,
        other: &Matrix<T, R2, C2, S2>,
    ) -> Known<T, T, Both<T, R, C, S, R2, C2, S2>, (Dot<T, S2::Run, R2, C2>, Dot<T, S::Run, R, C>), M>
    where
        T: Ring,
        ShapeConstraint: DimEq<R, R2> + DimEq<C, C2>,
    {
        let (a, b) = (keep(tape, self, shadows.0), keep(tape, other, shadows.1));
        let formula =
            curved((Dot(b), Dot(a)), |o| vec![formulas::dot(&o.get(0, self), &o.get(1, other))]);
        let (value, (shadow, pullback)) = (self.dot(other), direct(tape, 1, shadows, formula));
        (value, shadow, pullback)
    }

    fn metric_distance<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self,
        tape: &M,
        shadows: Both<T, R, C, S, R2, C2, S2>,
        other: &Matrix<T, R2, C2, S2>,
    ) -> Derived<T, Both<T, R, C, S, R2, C2, S2>>
    where
        T: Factorable,
        ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
    {
        let (a, b) = (keep(tape, self, shadows.0), keep(tape, other, shadows.1));
        let distance = self.metric_distance(other);
        let length = Length::given(distance, a.len(), |k| a[k] - b[k]);
        let partial = move |k: usize| length.direction(a[k] - b[k]);
        derived(
            tape,
            distance,
            shadows,
            curved((gradient(partial), gradient(move |k| -partial(k))), |o| {
                vec![formulas::length(&formulas::each(
                    &o.get(0, self),
                    &o.get(1, other),
                    |a, b| a - b,
                ))]
            }),
        )
    }

    fn angle<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self,
        tape: &M,
        shadows: Both<T, R, C, S, R2, C2, S2>,
        other: &Matrix<T, R2, C2, S2>,
    ) -> Derived<T, Both<T, R, C, S, R2, C2, S2>>
    where
        T: Factorable,
        ShapeConstraint: DimEq<R, R2> + DimEq<C, C2>,
    {
        let (a, b) = (keep(tape, self, shadows.0), keep(tape, other, shadows.1));
        derived(
            tape,
            self.angle(other),
            shadows,
            curved((angle(a, b), angle(b, a)), |o| {
                vec![formulas::angle(&o.get(0, self), &o.get(1, other))]
            }),
        )
    }

    fn perp<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self,
        tape: &M,
        shadows: Both<T, R, C, S, R2, C2, S2>,
        other: &Matrix<T, R2, C2, S2>,
    ) -> Derived<T, Both<T, R, C, S, R2, C2, S2>>
    where
        T: Factorable,
        ShapeConstraint: SameNumberOfRows<R, U2>
            + SameNumberOfColumns<C, U1>
            + SameNumberOfRows<R2, U2>
            + SameNumberOfColumns<C2, U1>,
    {
        let value = self.perp(other);
        let (in_a, in_b) = ([other[1], -other[0]], [-self[1], self[0]]);
        derived(
            tape,
            value,
            shadows,
            curved((gradient(move |k| in_a[k]), gradient(move |k| in_b[k])), |o| {
                let (a, b) = (o.get(0, self), o.get(1, other));
                vec![a[0] * b[1] - a[1] * b[0]]
            }),
        )
    }
}

/// The row of each element of a matrix with so many `rows`,
#[cfg_attr(not(debug_assertions), inline(always))]
fn row_of(rows: impl Dim) -> impl Fn(usize) -> usize + Copy {
    move |k| k % rows.value()
}

/// and its column.
#[cfg_attr(not(debug_assertions), inline(always))]
fn column_of(rows: impl Dim) -> impl Fn(usize) -> usize + Copy {
    move |k| k / rows.value()
}

/// Element `k` is one of the `count` whose mean is element `output(k)` of the result.
#[cfg_attr(not(debug_assertions), inline(always))]
fn averaging<T: Scalar>(count: usize, output: impl Fn(usize) -> usize + Copy) -> impl Jacobian<T> {
    let share = share::<T>(count);
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| {
            j.entries(
                j.inputs(),
                #[cfg_attr(not(debug_assertions), inline(always))]
                move |j, k| j.entry(output(k), k, share),
            )
        },
    )
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn squares<T: Scalar>(a: impl Deref<Target = [T]> + Copy) -> impl Jacobian<T> {
    gradient(move |k| a[k] + a[k])
}

/// The Jacobian of choosing the element whose key is `value`. Elements that tie share the slope
/// equally, and only then are they `kept`. `key` also gives its derivative.
fn chosen<'a, T: Scalar, K: Deref<Target = [T]> + Copy>(
    elements: impl Iterator<Item = &'a T>,
    kept: impl FnOnce() -> K,
    value: T,
    key: fn(T) -> (T, T),
) -> impl Jacobian<T> {
    let slope = move |x: &T| {
        let (key, slope) = key(*x);
        (key == value || (key.is_nan() && value.is_nan())).then_some(slope)
    };
    let mut found = elements.enumerate().filter_map(|(k, x)| Some((k, slope(x)?)));
    let (first, others) = (found.next(), found.count());
    let tied = (others > 0).then(kept);
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| match (tied, first) {
            (Some(a), _) => {
                let share = share::<T>(others + 1);
                gradient(move |k| slope(&a[k]).map_or(T::zero(), |slope| slope * share))
                    .multiply(j);
            }
            (None, Some((k, slope))) => j.entry(0, k, slope),
            (None, None) => {}
        },
    )
}
