//! The methods that compute a matrix of the receiver's shape.

use super::super::curved::{Description, curved};
use super::super::direct::{ByScalar, Cross, Identity, Known, OfScalar, direct};
use super::super::formulas::{self, Number};
use super::super::jacobian::{
    Derived, Jacobian, derived, derived_if, diagonal, gather, jacobian, scatter, velocity,
};
use super::super::kept::{Kept, keep};
use super::super::na::allocator::{Allocator, SameShapeAllocator};
use super::super::na::constraint::{SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use super::super::na::{
    DefaultAllocator, Dim, DimAdd, DimSum, Matrix, MatrixSum, OMatrix, OVector, U1, Vector,
    Vector2, Vector3,
};
use super::super::shadow::{Dense, Run, Stored};
use super::super::solver::Factorable;
use super::{Both, Lent, Single};
use crate::Scalar;
use crate::engine::{Apply, Mode, Real, op};
use crate::integrations::dense::{Length, total};
use crate::rules::Partials;
use crate::rules::scale;
use crate::rules::slopes;
use core::marker::PhantomData;
use differentiable_macros::rules;

/// The Jacobian of `y = x / |x|`, which is symmetric: `(I - y yᵀ) / |x|`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn normalization<T: Scalar, V: Run<T>, R: Dim, C: Dim>(
    x: Kept<T, V, R, C>,
    norm: T,
) -> impl Jacobian<T> {
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| {
            let (from, Length { factor, scaled }) =
                (j.from, Length::given(norm, x.len(), move |k| x[k]));
            let inverse = scaled.recip();
            let unit = |k: usize| x[k] * factor * inverse;
            let along = total(x.len(), |k| scale(from[k], unit(k)));
            for k in 0..x.len() {
                j.apply(k, k, |d| (d - scale(along, unit(k))) * inverse * factor);
            }
        },
    )
}

/// The Jacobians of an operator that is applied to each pair of elements.
#[cfg_attr(not(debug_assertions), inline(always))]
fn pairwise<Op: Partials + Apply<Number, Number, Output = Number>, T: Scalar>(
    a: Kept<T, impl Run<T>, impl Dim, impl Dim>,
    b: Kept<T, impl Run<T>, impl Dim, impl Dim>,
) -> impl Description<Jacobians = (impl Jacobian<T>, impl Jacobian<T>)> {
    let jacobians = (
        jacobian(
            #[cfg_attr(not(debug_assertions), inline(always))]
            move |j| (0..j.outputs()).for_each(|k| j.apply(k, k, |d| Op::left(d, a[k], b[k]))),
        ),
        jacobian(
            #[cfg_attr(not(debug_assertions), inline(always))]
            move |j| (0..j.outputs()).for_each(|k| j.apply(k, k, |d| Op::right(d, a[k], b[k]))),
        ),
    );
    curved(jacobians, move |o| formulas::each(&o.get(0, &*a), &o.get(1, &*b), Op::apply))
}

/// The Jacobians of an operator that is applied to each element and `b`.
#[cfg_attr(not(debug_assertions), inline(always))]
#[expect(clippy::type_complexity, reason = "each Jacobian has its operand's shape")]
pub(super) fn with_scalar<
    Op: Partials<Function: Apply<Number, Number, Output = Number>>,
    T: Scalar,
    V: Run<T>,
    R: Dim,
    C: Dim,
>(
    _: Op,
    a: Kept<T, V, R, C>,
    b: T,
) -> impl Description<Jacobians = (ByScalar<Op, T>, OfScalar<Op, T, V, R, C>)> {
    let jacobians = (ByScalar(PhantomData, b), OfScalar(PhantomData, a, b));
    curved(jacobians, move |o| {
        formulas::each(
            &o.get(0, &*a),
            &o.get(1, [&b]),
            <Op::Function as Apply<Number, Number>>::apply,
        )
    })
}

type WithScalar<T, R, C, S> = (Lent<T, R, C, S>, Real<T>);

/// The methods with a second matrix of the same shape.
macro_rules! elementwise_rules {
    ([$($name:ident |$tape:ident, $a:ident, $b:ident, $shadows:ident| $jacobians:expr;)*] $($others:tt)*) => {
        #[rules]
        impl<T: Scalar, R: Dim, C: Dim, S: Stored<T, R, C>> ElementwiseRules<T, R, C, S> for Matrix<T, R, C, S> {
            $(fn $name<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
                &self, $tape: &M, $shadows: Both<T, R, C, S, R2, C2, S2>, $b: &Matrix<T, R2, C2, S2>,
            ) -> Derived<MatrixSum<T, R, C, R2, C2>, Both<T, R, C, S, R2, C2, S2>>
            where
                T: Factorable,
                DefaultAllocator: SameShapeAllocator<R, C, R2, C2>,
                ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
                MatrixSum<T, R, C, R2, C2>: Dense<T>,
            {
                let ($a, value) = (self, self.$name($b));
                derived($tape, value, $shadows, $jacobians)
            })*

            $($others)*
        }
    };
}
elementwise_rules! {
    [
        component_mul |tape, a, b, shadows| pairwise::<op::Mul, T>(keep(tape, a, shadows.0), keep(tape, b, shadows.1));
        component_div |tape, a, b, shadows| pairwise::<op::Div, T>(keep(tape, a, shadows.0), keep(tape, b, shadows.1));
    ]

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cross<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(&self, tape: &M, shadows: Both<T, R, C, S, R2, C2, S2>, b: &Matrix<T, R2, C2, S2>)
    -> Known<T, MatrixSum<T, R, C, R2, C2>, Both<T, R, C, S, R2, C2, S2>, (Cross<T>, Cross<T>), M>
    where
        T: Factorable,
        DefaultAllocator: SameShapeAllocator<R, C, R2, C2>,
        ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
        MatrixSum<T, R, C, R2, C2>: Dense<T>,
    {
        let (value, jacobians) = (self.cross(b), (Cross([b[0], b[1], b[2]]), Cross([-self[0], -self[1], -self[2]])));
        let (shadow, pullback) = direct(tape, 3, shadows, curved(jacobians, |o| formulas::cross(&o.get(0, self), &o.get(1, b))));
        (value, shadow, pullback)
    }

    fn normalize<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<OMatrix<T, R, C>, Single<T, R, C, S>>
    where T: Factorable, DefaultAllocator: Allocator<R, C>, OMatrix<T, R, C>: Dense<T> {
        let jacobian = normalization(keep(tape, self, shadows.0), self.norm());
        derived(tape, self.normalize(), shadows, curved((jacobian,), |o| formulas::normalized(&o.get(0, self))))
    }

    fn try_normalize<M: Mode>(&self, tape: &M, shadows: WithScalar<T, R, C, S>, least: T) -> Derived<Option<OMatrix<T, R, C>>, WithScalar<T, R, C, S>>
    where T: Factorable, DefaultAllocator: Allocator<R, C>, OMatrix<T, R, C>: Dense<T> {
        let jacobian = normalization(keep(tape, self, shadows.0), self.norm());
        derived_if(tape, self.try_normalize(least), shadows, |_| curved((jacobian, ()), |o| formulas::normalized(&o.get(0, self))))
    }

    fn abs<M: Mode>(&self, tape: &M, shadows: Single<T, R, C, S>) -> Derived<OMatrix<T, R, C>, Single<T, R, C, S>>
    where T: Factorable, DefaultAllocator: Allocator<R, C>, OMatrix<T, R, C>: Dense<T> {
        let a = keep(tape, self, shadows.0);
        derived(tape, self.abs(), shadows, (diagonal(move |k| slopes::abs(a[k]).1),))
    }

    fn add_scalar<M: Mode>(&self, tape: &M, shadows: WithScalar<T, R, C, S>, term: T) -> Derived<OMatrix<T, R, C>, WithScalar<T, R, C, S>>
    where T: Factorable, DefaultAllocator: Allocator<R, C>, OMatrix<T, R, C>: Dense<T> {
        derived(tape, self.add_scalar(term), shadows, (Identity(), gather(|_| 0)))
    }

    fn scale<M: Mode>(&self, tape: &M, shadows: WithScalar<T, R, C, S>, factor: T) -> Derived<OMatrix<T, R, C>, WithScalar<T, R, C, S>>
    where T: Factorable, DefaultAllocator: Allocator<R, C>, OMatrix<T, R, C>: Dense<T> {
        derived(tape, self.scale(factor), shadows, with_scalar(op::Mul, keep(tape, self, shadows.0), factor))
    }

    fn unscale<M: Mode>(&self, tape: &M, shadows: WithScalar<T, R, C, S>, divisor: T) -> Derived<OMatrix<T, R, C>, WithScalar<T, R, C, S>>
    where T: Factorable, DefaultAllocator: Allocator<R, C>, OMatrix<T, R, C>: Dense<T> {
        derived(tape, self.unscale(divisor), shadows, with_scalar(op::Div, keep(tape, self, shadows.0), divisor))
    }
}

type Blending<T, R, S, S2> = (Lent<T, R, U1, S>, Lent<T, R, U1, S2>, Real<T>);

#[rules]
impl<T: Scalar, R: Dim, S: Stored<T, R, U1>> VectorRules<T, R, S> for Vector<T, R, S> {
    fn xy<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, R, U1, S>,
    ) -> Derived<Vector2<T>, Single<T, R, U1, S>> {
        derived(tape, Vector2::new(self[0], self[1]), shadows, (Identity(),))
    }

    fn xyz<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, R, U1, S>,
    ) -> Derived<Vector3<T>, Single<T, R, U1, S>> {
        derived(tape, Vector3::new(self[0], self[1], self[2]), shadows, (Identity(),))
    }

    fn push<M: Mode>(
        &self,
        tape: &M,
        shadows: WithScalar<T, R, U1, S>,
        last: T,
    ) -> Derived<OVector<T, DimSum<R, U1>>, WithScalar<T, R, U1, S>>
    where
        R: DimAdd<U1>,
        DefaultAllocator: Allocator<DimSum<R, U1>>,
        OVector<T, DimSum<R, U1>>: Dense<T>,
    {
        let len = self.len();
        derived(tape, self.push(last), shadows, (scatter::<T>(|k| k), scatter(move |_| len)))
    }

    fn lerp<S2: Stored<T, R, U1>, M: Mode>(
        &self,
        tape: &M,
        shadows: Blending<T, R, S, S2>,
        end: &Vector<T, R, S2>,
        t: T,
    ) -> Derived<OVector<T, R>, Blending<T, R, S, S2>>
    where
        T: Factorable,
        DefaultAllocator: Allocator<R>,
        OVector<T, R>: Dense<T>,
    {
        let (a, b) = (keep(tape, self, shadows.0), keep(tape, end, shadows.1));
        let jacobians =
            (diagonal(move |_| T::one() - t), diagonal(move |_| t), velocity(move |k| b[k] - a[k]));
        derived(
            tape,
            self.lerp(end, t),
            shadows,
            curved(jacobians, |o| {
                let (ends, t) = (o.get(0, self).into_iter().zip(o.get(1, end)), o.get(2, [&t])[0]);
                ends.map(|(a, b)| a * (Number::constant(1.0) - t) + b * t).collect()
            }),
        )
    }
}
