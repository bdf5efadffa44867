//! The Jacobians of the commonest operations, as types with names. Their pullbacks need not be erased, so
//! the adjoints of small vectors stay in registers.

use super::curved::Description;
use super::jacobian::{Anchor, Jacobian, Jacobians, Product, differentiate};
use super::kept::Kept;
use super::na::Dim;
use super::product::{Factor, Ring};
use super::shadow::Run;
use crate::Scalar;
use crate::engine::{Erased, Flag, Mode, Not, Pullback, ShadowOf, When, always_copy};
use crate::rules::Partials;
use core::marker::PhantomData;

/// The pullback from a result with the shadow `V` to operands with the shadows `S`.
pub struct Direct<T, V: Run<T>, S, J: Jacobians<T, S>, M: Mode> {
    first: When<Not<M::MayBeHigher>, FirstOrder<V, J, J::Anchors>>,
    higher: When<M::MayBeHigher, Erased<V, S>>,
    float: PhantomData<T>,
}
always_copy!([T, V: Run<T>, S, J: Jacobians<T, S>, M: Mode] Direct<T, V, S, J, M>);

/// The outcome of a rule with the result `Y`.
pub type Known<T, Y, S, J, M> = (Y, ShadowOf<Y>, Direct<T, ShadowOf<Y>, S, J, M>);

type FirstOrder<V, J, Anchors> = (Anchor<V>, J, Anchors);

impl<T, V: Run<T>, S, J: Jacobians<T, S>, M: Mode> Pullback for Direct<T, V, S, J, M> {
    type Seed = V;
    type Back = S;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: V) -> S {
        if M::MayBeHigher::SET {
            return self.higher.value().run(seed);
        }
        let (anchor, jacobians, anchors) = self.first.value();
        jacobians.pull(anchors, anchor.get().unwrap_or(seed).floats())
    }
}

/// As [`differentiate`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn direct<T: Scalar, V: Run<T>, S: Copy, J: Jacobians<T, S>, M: Mode>(
    tape: &M,
    count: usize,
    shadows: S,
    description: impl Description<Jacobians = J>,
) -> (V, Direct<T, V, S, J, M>) {
    if M::MayBeHigher::SET {
        let (result, pullback) = differentiate::<T, V, S, _, M>(tape, count, shadows, description);
        return (
            result,
            Direct { first: When::none(), higher: When::of(pullback), float: PhantomData },
        );
    }
    let (mut result, jacobians): (V, J) = (V::fresh(tape, count), description.parts().0);
    if tape.has_tangents() {
        jacobians.push(shadows, result.floats_mut(), None);
    }
    let first = When::of((Anchor::new(|| result), jacobians, J::anchors(shadows)));
    (result, Direct { first, higher: When::none(), float: PhantomData })
}

macro_rules! jacobians {
    ($($(#[$doc:meta])* $name:ident $(<$($parameter:ident),*>)? ($($field:ident: $type:ty),*)
        for [$($generics:tt)*] |$j:ident| $multiply:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name $(<$($parameter),*>)? ($(pub $type),*);

        impl<$($generics)*> Jacobian<T> for $name $(<$($parameter),*>)? {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn multiply(self, $j: &mut Product<T>) {
                let Self($($field),*) = self;
                $multiply
            }
        }
    )*};
}
jacobians! {
    Identity() for [T: Scalar] |j| for k in 0..j.outputs() { j.copy(k, k) };
    Negation() for [T: Scalar] |j| for k in 0..j.outputs() { j.apply(k, k, |d| -d) };
    /// That of `X op b` in `X`.
    ByScalar<Op, T>(_op: PhantomData<Op>, b: T) for [Op: Partials + Copy, T: Scalar] |j| {
        for k in 0..j.outputs() { j.apply(k, k, |d| Op::left(d, T::one(), b)) }
    };
    /// That of `A op x` in `x`.
    OfScalar<Op, T, V, R, C>(_op: PhantomData<Op>, a: Kept<T, V, R, C>, x: T)
    for [Op: Partials + Copy, T: Scalar, V: Run<T>, R: Dim, C: Dim] |j| {
        j.entries(j.outputs(), #[cfg_attr(not(debug_assertions), inline(always))] move |j, k| j.apply(k, 0, |d| Op::right(d, a[k], x)))
    };
    /// That of `X · B` in `X`.
    Dot<T, V, R, C>(b: Kept<T, V, R, C>) for [T: Scalar, V: Run<T>, R: Dim, C: Dim] |j| {
        j.entries(j.inputs(), #[cfg_attr(not(debug_assertions), inline(always))] move |j, k| j.entry(0, k, b[k]))
    };
    /// That of `x × b` in `x`.
    Cross<T>(b: [T; 3]) for [T: Scalar] |j| for (i, next, last) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        j.entry(i, next, b[last]);
        j.entry(i, last, -b[next]);
    };
    /// That of `X B` in `X`, which has so many rows: `dY = dX B`, `dX = dY Bᵀ`.
    Times<Rows, T, V, R, C>(rows: Rows, b: Kept<T, V, R, C>) for [Rows: Dim, T: Ring, V: Run<T>, R: Dim, C: Dim] |j| {
        let b: Factor<T> = Factor::of(&b).transposed_if(!j.forward);
        Factor::new(j.from, rows.value(), b.rows).add_product(b, j.to);
    };
    /// That of `A X` in `X`, which has so many columns: `dY = A dX`, `dX = Aᵀ dY`.
    MultipliedBy<T, V, R, C, Columns>(a: Kept<T, V, R, C>, columns: Columns) for [T: Ring, V: Run<T>, R: Dim, C: Dim, Columns: Dim] |j| {
        let a: Factor<T> = Factor::of(&a).transposed_if(!j.forward);
        a.add_product(Factor::new(j.from, a.columns, columns.value()), j.to);
    };
}
