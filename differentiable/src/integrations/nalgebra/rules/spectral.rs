//! Symmetric eigendecompositions and singular value decompositions. Their fields are public, so their shadows
//! have the same.

use super::super::argument::Dense;
use super::super::call::{Slots, Visit};
use super::super::matrices::{Symbols, product};
use super::super::na::allocator::Allocator;
use super::super::na::constraint::{SameNumberOfRows, ShapeConstraint};
use super::super::na::{
    DMatrix, DefaultAllocator, Dim, DimDiff, DimMin, DimMinimum, DimSub, Matrix, OMatrix, OVector,
    Owned, RawStorage, SVD, SymmetricEigen, U1,
};
use super::super::pair::Pair;
use super::super::repeated::{inverted, seal};
use super::super::shadow::{Dynamic, Stored};
use super::super::spectrum::{Found, eigen, matched, pseudo_inverse_like, singular};
use super::factors::Factors;
use super::table::*;
use crate::engine::{Maybe, Mirror, Ref, Tape};
use crate::rules::elementary::wide;
use alloc::vec::Vec;
use num_traits::Float;

type RunOf<T, R, C> = <Owned<T, R, C> as Stored<T, R, C>>::Run;
type Least<R, C> = DimMinimum<R, C>;

fn widened<T: Factorable, R: Dim, C: Dim>(
    matrix: &Matrix<T, R, C, impl RawStorage<T, R, C>>,
) -> DMatrix<f64> {
    DMatrix::from_iterator(matrix.nrows(), matrix.ncols(), matrix.iter().copied().map(wide))
}

fn found<T: Factorable>(values: &[T]) -> Found {
    Found { values: values.iter().copied().map(wide).collect(), epsilon: epsilon::<T>() }
}

fn epsilon<T: Factorable>() -> f64 {
    wide(<T as Float>::epsilon())
}

/// Each line gives a decomposition's shadow, and how it makes one.
macro_rules! with_fields {
    ($([$($generics:tt)*] $type:ty where [$($bounds:tt)*] => $shadow:ty, $symbols:ty,
        |$this:ident, $tape:ident, $slots:ident| $returned:expr, |$own:ident, $call:ident| $entered:expr;)*) => {$(
        impl<T: Factorable, $($generics)*> Mirror for $type where $($bounds)* {
            type Shadow = $shadow;
        }

        impl<T: Factorable, $($generics)*> Returned for $type where $($bounds)* {
            fn shadow(&self, $tape: &Tape, $slots: &mut Slots) -> $shadow {
                let $this = self;
                $returned
            }
        }

        impl<T: Factorable, $($generics)*> Argument<T, Dense> for $type where $($bounds)* {
            type Shadow = $shadow;
            type Symbols = $symbols;
            fn enter(&self, $own: $shadow, $call: &mut Call<T>) -> $symbols {
                let $this = self;
                $entered
            }
        }

        impl<T: Factorable, $($generics)*> Argument<T, Dense> for &$type where $($bounds)* {
            type Shadow = Ref<$shadow>;
            type Symbols = $symbols;
            fn enter(&self, shadow: Ref<$shadow>, call: &mut Call<T>) -> $symbols {
                <$type as Argument<T, Dense>>::enter(self, shadow.get(), call)
            }
        }
    )*};
}
with_fields! {
    [D: Dim] SymmetricEigen<T, D>
    where [DefaultAllocator: Allocator<D, D> + Allocator<D>, Owned<T, D, D>: Stored<T, D, D>, Owned<T, D>: Stored<T, D, U1>]
    => Pair<RunOf<T, D, D>, RunOf<T, D, U1>>, (Symbols, Symbols),
    |this, tape, slots| Pair(this.eigenvectors.shadow(tape, slots), this.eigenvalues.shadow(tape, slots)),
    |shadow, call| (entered(Some(&this.eigenvectors), shadow.0, call), entered(Some(&this.eigenvalues), shadow.1, call));

    [R: DimMin<C>, C: Dim] SVD<T, R, C>
    where [
        DefaultAllocator: Factors<R, C>, Owned<T, R, Least<R, C>>: Stored<T, R, Least<R, C>>,
        Owned<T, Least<R, C>, C>: Stored<T, Least<R, C>, C>, Owned<T, Least<R, C>>: Stored<T, Least<R, C>, U1>
    ]
    => Pair<Pair<Pair<Maybe<RunOf<T, R, Least<R, C>>>, Maybe<RunOf<T, Least<R, C>, C>>>, Dynamic<T>>, RunOf<T, Least<R, C>, U1>>, [Symbols; 4],
    |this, tape, slots| {
        let vectors = Pair(this.u.shadow(tape, slots), this.v_t.shadow(tape, slots));
        let hidden: usize = slots.pending().len() - this.singular_values.len();
        Pair(Pair(vectors, slots.run(tape, hidden)), this.singular_values.shadow(tape, slots))
    },
    |shadow, call| {
        let Pair(Pair(Pair(u, v_t), hidden), values) = shadow;
        let (u, v_t) = (entered(this.u.as_ref(), u, call), entered(this.v_t.as_ref(), v_t, call));
        let hidden: Symbols = entered(None::<&DMatrix<T>>, hidden, call);
        [u, v_t, entered(Some(&this.singular_values), values, call), hidden]
    };
}

/// The symbols of a field. Those of one that is missing have the value 0.
fn entered<T: Factorable, R: Dim, C: Dim>(
    field: Option<&Matrix<T, R, C, impl RawStorage<T, R, C>>>,
    shadow: impl Visit,
    call: &mut Call<T>,
) -> Symbols {
    let Some(matrix) = field else {
        let mut zeros: Vec<T> = Vec::new();
        shadow.read(&mut |_| zeros.push(T::zero()));
        return Symbols::from_vec(zeros.len(), 1, call.symbols(shadow, zeros));
    };
    Symbols::from_vec(matrix.nrows(), matrix.ncols(), call.symbols(shadow, matrix.iter().copied()))
}

fn eigen_like<T: Factorable, D: Dim>(
    a: &Symbols,
    value: &SymmetricEigen<T, D>,
) -> (Symbols, Symbols)
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    let found: Found = found(value.eigenvalues.as_slice());
    let (vectors, values): (Symbols, Symbols) = eigen(a, &found);
    (matched(vectors, &widened(&value.eigenvectors), a, &found), values)
}

/// `U`, `Vᵀ`, the hidden part and the values.
fn svd_like<T: Factorable, R: DimMin<C>, C: Dim>(
    a: &Symbols,
    value: &SVD<T, R, C>,
) -> (Option<Symbols>, Option<Symbols>, (Symbols, Symbols))
where
    DefaultAllocator: Factors<R, C>,
{
    let found: Found = found(value.singular_values.as_slice());
    let (u, v, mut values, repeated) = singular(a, &found);
    let (their_u, their_v) =
        (value.u.as_ref().map(widened), value.v_t.as_ref().map(|v_t| widened(v_t).transpose()));
    let mut u: Option<Symbols> = their_u.as_ref().map(|theirs| matched(u, theirs, a, &found));
    let mut v: Option<Symbols> = their_v.as_ref().map(|theirs| matched(v, theirs, a, &found));
    let hidden: Symbols = match (&mut u, &mut v, &their_u, &their_v) {
        (Some(u), Some(v), Some(their_u), Some(their_v)) => {
            seal([u, v, &mut values], [their_u, their_v], repeated, found.epsilon)
        }
        _ => Symbols::zeros(0, 1),
    };
    (u, v.map(|v| v.transpose()), (hidden, values))
}

/// `left diag(weights) right`
fn weighted(mut left: Symbols, weights: &Symbols, right: &Symbols) -> Symbols {
    left.column_iter_mut().zip(weights).for_each(|(mut column, weight)| column *= *weight);
    product(&left, right)
}

methods! {
    [impl<T: Factorable, D: DimSub<U1>, S: Held<T, D, D>> SymmetricRules<T, D, S>] for Matrix<T, D, D, S>
    where [DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>], Dense, |this|
    symmetric_eigen(self) -> SymmetricEigen<T, D> as value = eigen_like(&this, value);
    try_symmetric_eigen(self, precision: T, rounds: usize) -> Option<SymmetricEigen<T, D>> as value
        = value.as_ref().map(|value| eigen_like(&this, value));
    symmetric_eigenvalues(&'a self) -> OVector<T, D> as values = eigen(&this, &found(values.as_slice())).1;
}

functions! {
    [impl<T: Factorable, D: DimSub<U1>>] for SymmetricEigen<T, D>
    where [DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>, Owned<T, D, D>: Held<T, D, D>], Dense,
    new(matrix: OMatrix<T, D, D>) -> SymmetricEigen<T, D> as value = eigen_like(&matrix, value);
}

methods! {
    [impl<T: Factorable, D: Dim> EigenRules<T, D>] for SymmetricEigen<T, D>
    where [DefaultAllocator: Allocator<D, D> + Allocator<D>, Owned<T, D, D>: Stored<T, D, D>, Owned<T, D>: Stored<T, D, U1>], Dense, |this|
    recompose(&'a self) -> OMatrix<T, D, D> = weighted(this.0.clone(), &this.1, &this.0.transpose());
}

methods! {
    [impl<T: Factorable, R: DimMin<C, Output: DimSub<U1>>, C: Dim, S: Held<T, R, C>> SingularRules<T, R, C, S>] for Matrix<T, R, C, S>
    where [DefaultAllocator: Factors<R, C> + Allocator<DimDiff<Least<R, C>, U1>>], Dense, |this|
    svd(self, has_u: bool, has_v: bool) -> SVD<T, R, C> as value = svd_like(&this, value);
    svd_unordered(self, has_u: bool, has_v: bool) -> SVD<T, R, C> as value = svd_like(&this, value);
    try_svd(self, has_u: bool, has_v: bool, precision: T, rounds: usize) -> Option<SVD<T, R, C>> as value
        = value.as_ref().map(|value| svd_like(&this, value));
    singular_values(&'a self) -> OVector<T, Least<R, C>> as values = singular(&this, &found(values.as_slice())).2;
    singular_values_unordered(&'a self) -> OVector<T, Least<R, C>> as values = singular(&this, &found(values.as_slice())).2;
    pseudo_inverse(self, least: T) -> Result<OMatrix<T, C, R>, &'static str> as value where [DefaultAllocator: Allocator<C, R>]
        = value.as_ref().ok().map(|it| pseudo_inverse_like(&this, least.value(), &widened(it), epsilon::<T>()));
}

functions! {
    [impl<T: Factorable, R: DimMin<C, Output: DimSub<U1>>, C: Dim>] for SVD<T, R, C>
    where [DefaultAllocator: Factors<R, C> + Allocator<DimDiff<Least<R, C>, U1>>, Owned<T, R, C>: Held<T, R, C>], Dense,
    new(matrix: OMatrix<T, R, C>, has_u: bool, has_v: bool) -> SVD<T, R, C> as value = svd_like(&matrix, value);
}

methods! {
    [impl<T: Factorable, R: DimMin<C, Output: DimSub<U1>>, C: Dim> SvdRules<T, R, C>] for SVD<T, R, C>
    where [
        DefaultAllocator: Factors<R, C> + Allocator<DimDiff<Least<R, C>, U1>>, Owned<T, R, Least<R, C>>: Stored<T, R, Least<R, C>>,
        Owned<T, Least<R, C>, C>: Stored<T, Least<R, C>, C>, Owned<T, Least<R, C>>: Stored<T, Least<R, C>, U1>
    ], Dense, |this|
    recompose(self) -> Result<OMatrix<T, R, C>, &'static str> = weighted(this[0].clone(), &this[2], &this[1]);
    pseudo_inverse(self, least: T) -> Result<OMatrix<T, C, R>, &'static str> where [DefaultAllocator: Allocator<C, R>]
        = inverted(&this, None, least, epsilon::<T>());
    solve[R2: Dim, C2: Dim, S2: Held<T, R2, C2>](&'a self, b: &'a Matrix<T, R2, C2, S2>, least: T) -> Result<OMatrix<T, C, C2>, &'static str>
        where [DefaultAllocator: Allocator<C, C2> + Allocator<Least<R, C>, C2>, ShapeConstraint: SameNumberOfRows<R, R2>]
        = inverted(&this, Some(&b), least, epsilon::<T>());
}
