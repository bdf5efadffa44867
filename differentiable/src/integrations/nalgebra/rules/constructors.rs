//! The associated functions that make a matrix.

use super::super::direct::Identity;
use super::super::jacobian::{Derived, derived, gather, jacobian, scatter};
use super::super::na::{
    Const, DMatrix, DefaultAllocator, Dim, Dyn, Matrix, OMatrix, SMatrix, U1, VecStorage,
    allocator::Allocator,
};
use super::super::shadow::{Dense, Fixed, Run, Stored};
use super::super::tangent::Owning;
use super::{Single, mapping::Elements, rearrange::transposition};
use crate::Scalar;
use crate::engine::{
    Any, Associated, Buffer, Function, Mode, Real, Ref, Shadow, ShadowOf, Slice, erased,
};
use crate::rules::Operand;
use crate::rules::{Draws, Yields, cells::into_cells};
use alloc::vec::Vec;
use differentiable_macros::rules;

type Floats<T> = Ref<Slice<Real<T>>>;
type Generator<Y> = Function<((), ()), Y>;

/// Each kind of matrix has the sizes that are not in its type, and those of them that a slice's
/// length does not tell.
macro_rules! constructors {
    ($([$($generics:tt)*] $matrix:ty, ($($size:ident),*), ($($given:ident),*), $count:expr;)*) => {$(
        #[rules]
        impl<T: Scalar, $($generics)*> Associated<$matrix> {
            fn from_element<M: Mode>(tape: &M, shadows: ($(constant!($size),)* Real<T>,), $($size: usize,)* element: T)
            -> Derived<$matrix, ($(constant!($size),)* Real<T>,)> {
                derived(tape, <$matrix>::from_element($($size,)* element), shadows, ($(unit!($size),)* gather::<T>(|_| 0),))
            }

            fn repeat<M: Mode>(tape: &M, shadows: ($(constant!($size),)* Real<T>,), $($size: usize,)* element: T)
            -> Derived<$matrix, ($(constant!($size),)* Real<T>,)> {
                derived(tape, <$matrix>::repeat($($size,)* element), shadows, ($(unit!($size),)* gather::<T>(|_| 0),))
            }

            fn from_diagonal_element<M: Mode>(tape: &M, shadows: ($(constant!($size),)* Real<T>,), $($size: usize,)* element: T)
            -> Derived<$matrix, ($(constant!($size),)* Real<T>,)> {
                let value = <$matrix>::from_diagonal_element($($size,)* element);
                let (rows, columns) = value.shape();
                let diagonal = jacobian::<T, _>(move |j| j.entries(rows.min(columns), move |j, i| j.copy(i * (rows + 1), 0)));
                derived(tape, value, shadows, ($(unit!($size),)* diagonal,))
            }

            fn from_partial_diagonal<M: Mode>(tape: &M, shadows: ($(constant!($size),)* Floats<T>,), $($size: usize,)* floats: &[T])
            -> Derived<$matrix, ($(constant!($size),)* Floats<T>,)> {
                let value = <$matrix>::from_partial_diagonal($($size,)* floats);
                let (rows, count) = (value.nrows(), floats.len());
                let diagonal = jacobian::<T, _>(move |j| j.entries(count, move |j, i| j.copy(i * (rows + 1), i)));
                derived(tape, value, shadows, ($(unit!($size),)* diagonal,))
            }

            fn from_column_slice<M: Mode>(tape: &M, shadows: ($(constant!($given),)* Floats<T>,), $($given: usize,)* floats: &[T])
            -> Derived<$matrix, ($(constant!($given),)* Floats<T>,)> {
                derived(tape, <$matrix>::from_column_slice($($given,)* floats), shadows, ($(unit!($given),)* Identity(),))
            }

            fn from_row_slice<M: Mode>(tape: &M, shadows: ($(constant!($given),)* Floats<T>,), $($given: usize,)* floats: &[T])
            -> Derived<$matrix, ($(constant!($given),)* Floats<T>,)> {
                let value = <$matrix>::from_row_slice($($given,)* floats);
                let (rows, columns) = value.shape_generic();
                derived(tape, value, shadows, ($(unit!($given),)* transposition::<T>((columns, rows)),))
            }

            fn from_vec<M: Mode>(tape: &M, shadows: ($(constant!($given),)* Buffer<Real<T>>,), $($given: usize,)* floats: Vec<T>)
            -> Derived<$matrix, ($(constant!($given),)* Buffer<Real<T>>,)> {
                derived(tape, <$matrix>::from_vec($($given,)* floats), shadows, ($(unit!($given),)* Identity(),))
            }

            fn from_iterator<I: IntoIterator<Item = T>, M: Mode, S: Yields<I::IntoIter, E>, E: Operand<T>>(
                tape: &M, shadows: ($(constant!($size),)* Any<S>,), $($size: usize,)* items: I,
            ) -> Derived<$matrix, ($(constant!($size),)* Any<S>,)> {
                let (.., Any(source)) = shadows;
                let (mut draws, count) = (Draws::all(tape, source, items.into_iter()), $count);
                let mut shadow = ShadowOf::<$matrix>::fresh(tape, count);
                let value = <$matrix>::from_iterator($($size,)* draws.by_ref().enumerate().map(|(k, (item, d))| {
                    if let Some(tangent) = shadow.floats_mut().get_mut(k).filter(|_| tape.has_tangents()) {
                        *tangent = d.tangent();
                    }
                    item
                }));
                let drawing = draws.finish();
                (value, shadow, erased(tape, move |seed| {
                    let seed = shadow.adjoint(seed);
                    let source = drawing.reverse(|k| seed.floats().get(k).map(|d| E::from_adjoint(*d)));
                    ($(<constant!($size)>::zero(),)* source,)
                }))
            }

            fn from_fn<F: FnMut(usize, usize) -> T, M: Mode, Y: Operand<T>>(
                tape: &M, shadows: ($(constant!($size),)* Generator<Y>,), $($size: usize,)* mut f: F,
            ) -> Derived<$matrix, ($(constant!($size),)* Generator<Y>,)> {
                let (.., function) = shadows;
                let mut elements = Elements::new::<T>(tape, function, $count);
                let value = <$matrix>::from_fn($($size,)* |i, j| elements.call(|_| ((), ()), || f(i, j)));
                let (shadow, back) = elements.finish::<T>();
                (value, shadow, into_cells(tape, move |seed| back(seed, &mut |_, _| ())))
            }
        }
    )*};
}
constructors! {
    [const R: usize, const C: usize] SMatrix<T, R, C>, (), (), R * C;
    [const R: usize] Matrix<T, Const<R>, Dyn, VecStorage<T, Const<R>, Dyn>>, (columns), (), R * columns;
    [const C: usize] Matrix<T, Dyn, Const<C>, VecStorage<T, Dyn, Const<C>>>, (rows), (), rows * C;
    [] DMatrix<T>, (rows, columns), (rows, columns), rows * columns;
}

#[rules]
impl<T: Scalar, D: Dim, S: Owning<T, D, D>> Associated<Matrix<T, D, D, S>> {
    fn from_diagonal<S2: Stored<T, D, U1>, M: Mode>(
        tape: &M,
        shadows: Single<T, D, U1, S2>,
        diagonal: &Matrix<T, D, U1, S2>,
    ) -> Derived<Matrix<T, D, D, S>, Single<T, D, U1, S2>>
    where
        DefaultAllocator: Allocator<D, D, Buffer<T> = S>,
    {
        let n = diagonal.shape_generic().0;
        derived(
            tape,
            OMatrix::from_diagonal(diagonal),
            shadows,
            (scatter::<T>(move |k| k * (n.value() + 1)),),
        )
    }
}

/// The shadow of a matrix that is made of `parts`. Element `k` of part `p` goes to `position(p, k)`.
fn assembled<T: Scalar, Y: Dense<T>, V: Run<T>>(
    tape: &impl Mode,
    value: Y,
    parts: Ref<Slice<V>>,
    position: impl Fn(usize, usize) -> usize + Copy,
) -> Derived<Y, (Ref<Slice<V>>,)> {
    // The cells of the parts may point elsewhere by the way back, so it works on a copy of them.
    let (cells, count) = (parts.get().start(), parts.get().count());
    let copies = if V::POINTERS { tape.cells::<V>(count) } else { cells };
    let mut result = Y::Shadow::fresh(tape, value.count());
    for p in 0..count {
        let part = cells.at(p).get();
        if V::POINTERS {
            copies.at(p).set(part);
        }
        if tape.has_tangents() {
            part.floats()
                .iter()
                .enumerate()
                .for_each(|(k, d)| result.floats_mut()[position(p, k)] = *d);
        }
    }
    let back = move |seed: Y::Shadow| {
        let seed = result.adjoint(seed);
        for p in 0..count {
            copies.at(p).with(|part| {
                let adjoints = part.floats_mut().iter_mut().enumerate();
                adjoints.for_each(|(k, sum)| *sum = *sum + seed.floats()[position(p, k)]);
            });
        }
    };
    (value, result, into_cells(tape, back))
}

#[rules]
impl<T: Scalar, R: Dim, C: Dim, S: Owning<T, R, C>> Associated<Matrix<T, R, C, S>> {
    fn from_columns<S2: Stored<T, R, U1>, M: Mode>(
        tape: &M,
        (parts,): (Ref<Slice<S2::Run>>,),
        columns: &[Matrix<T, R, U1, S2>],
    ) -> Derived<Matrix<T, R, C, S>, (Ref<Slice<S2::Run>>,)>
    where
        DefaultAllocator: Allocator<R, C, Buffer<T> = S>,
    {
        let value = OMatrix::<T, R, C>::from_columns(columns);
        let rows = value.nrows();
        assembled(tape, value, parts, move |column, row| row + column * rows)
    }

    fn from_rows<S2: Stored<T, U1, C>, M: Mode>(
        tape: &M,
        (parts,): (Ref<Slice<S2::Run>>,),
        rows: &[Matrix<T, U1, C, S2>],
    ) -> Derived<Matrix<T, R, C, S>, (Ref<Slice<S2::Run>>,)>
    where
        DefaultAllocator: Allocator<R, C, Buffer<T> = S>,
    {
        let value = OMatrix::<T, R, C>::from_rows(rows);
        let rows = value.nrows();
        assembled(tape, value, parts, move |row, column| row + column * rows)
    }
}

/// The shadow of an element.
macro_rules! real {
    (($($element:tt,)*)) => { ($(real!($element),)*) };
    ($element:ident) => { Real<T> };
}

/// `new`, which takes the elements in row-major order.
macro_rules! from_elements {
    ($($elements:tt: $($rows:literal x $columns:literal),*;)*) => {$($(
        from_elements!(@one $elements $rows $columns);
    )*)*};
    (@one [$($element:ident)*] $rows:literal $columns:literal) => {
        from_elements!(@one [$($element)*] ($($element,)*) $rows $columns);
    };
    (@one [$($element:ident)*] $tuple:tt $rows:literal $columns:literal) => {
        #[rules]
        impl<T: Scalar> Associated<SMatrix<T, $rows, $columns>> {
            fn new<M: Mode>(tape: &M, shadows: real!($tuple), $($element: T),*)
            -> Derived<SMatrix<T, $rows, $columns>, real!($tuple)> {
                let value = SMatrix::<T, $rows, $columns>::new($($element),*);
                let $tuple = shadows;
                let shadow = Fixed::from_row_major([$($element),*]);
                (value, shadow, erased(tape, |seed: Fixed<T, $rows, $columns>| {
                    let [$($element),*] = seed.row_major();
                    $tuple
                }))
            }
        }
    };
}
from_elements! {
[a]: 1 x 1;
[a b]: 2 x 1, 1 x 2;
[a b c]: 3 x 1, 1 x 3;
[a b c d]: 4 x 1, 1 x 4, 2 x 2;
[a b c d e]: 5 x 1, 1 x 5;
[a b c d e f]: 6 x 1, 1 x 6, 2 x 3, 3 x 2;
[a b c d e f g h]: 2 x 4, 4 x 2;
[a b c d e f g h i]: 3 x 3;
[a b c d e f g h i j k l]: 3 x 4, 4 x 3;
}
// The shadows of more than twelve arguments nest.
from_elements!(@one [a b c d e f g h i j k l m n o p] (a, b, c, d, e, f, g, h, i, j, k, (l, m, n, o, p,),) 4 4);
