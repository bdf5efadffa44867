//! The free functions. They are generic, so the macro cannot ask which function a name means and
//! go on either way. It hands the function to [`Functions`], and [`both`] proves that it is this one.

use super::constructors::{Borrowed, laid_over};
use super::copies::{cells_of, copied, gather};
use super::mirror::{Element, GridOf, Leads, Shared};
use crate::rules::cells::{Undone, View, readable, undoable};
use crate::runtime::{Associated, Maybe, Mode, Nil, Ref, Shadow, Slice, nothing};
use alloc::vec::Vec;
use core::iter::zip;
use differentiable_macros::rules;
use ndarray::{
    Array, Array1, Array2, ArrayView, ArrayView1, Axis, Dimension, RemoveAxis, ShapeError,
};

pub fn both<F>(function: F, _: F) -> F {
    function
}

pub struct Functions;

type Joined<T, D> = Result<Array<T, D>, ShapeError>;
type Parts<T> = (Nil, Nil, Ref<Slice<Shared<T>>>);

macro_rules! functions {
    (
        copies { $($copy:ident [$($length:ident)?] $row:ty => $array:ty;)* }
        joins { $($join:ident $bound:path => $dim:ty;)* }
    ) => {
        impl Functions {
            $(pub fn $copy<T $(, const $length: usize)?>(function: impl Fn(&[$row]) -> $array, rows: &[$row]) -> $array {
                function(rows)
            })*

            $(pub fn $join<T, D: $bound>(function: impl Fn(Axis, &[ArrayView<'_, T, D>]) -> Joined<T, $dim>, axis: Axis, parts: &[ArrayView<'_, T, D>]) -> Joined<T, $dim> {
                function(axis, parts)
            })*

            pub fn aview1<T>(function: impl Fn(&[T]) -> ArrayView1<'_, T>, values: &[T]) -> ArrayView1<'_, T> {
                function(values)
            }
        }

        #[rules]
        #[allow(clippy::multiple_bound_locations)]
        impl Associated<Functions> {
            $(fn $copy<T: Element, $(const $length: usize,)? M: Mode>(
                tape: &M, (_, from): (Nil, Borrowed<$row>), function: impl Fn(&[$row]) -> $array, rows: &[$row],
            ) -> Undone<$array, GridOf<T>, (Nil, Borrowed<$row>)> {
                let array = function(rows);
                undoable(tape, || {
                    let cells = copied(tape, laid_over(tape, from.get(), &array), &array);
                    (array, cells)
                })
            })*

            $(fn $join<T: Element, D: $bound, M: Mode>(
                tape: &M, (.., from): Parts<T>, function: impl Fn(Axis, &[ArrayView<'_, T, D>]) -> Joined<T, $dim>, axis: Axis, parts: &[ArrayView<'_, T, D>],
            ) -> Undone<Joined<T, $dim>, Maybe<GridOf<T>>, Parts<T>> where $dim: RemoveAxis {
                let (joined, shadows) = (function(axis, parts), readable(tape, from, parts.len()).start());
                let sources: Vec<_> = zip(0.., parts).map(|(i, part)| cells_of(tape, shadows.at(i).get(), part)).collect();
                let sources: Vec<_> = sources.iter().map(|cells| cells.view()).collect();
                undoable(tape, || {
                    let cells = match (&joined, ndarray::$join(axis, &sources)) {
                        (Ok(values), Ok(sources)) => gather(tape, values, &sources),
                        _ => Shadow::zero(),
                    };
                    (joined, Maybe(cells))
                })
            })*

            fn aview1<'a, T: Element, M: Mode>(
                tape: &M, (_, from): (Nil, Borrowed<T>), function: impl Fn(&[T]) -> ArrayView1<'_, T>, values: &'a [T],
            ) -> View<ArrayView1<'a, T>, Shared<T>, (Nil, Borrowed<T>)> {
                let view = function(values);
                (view, Leads::leading_to(tape, laid_over(tape, from.get(), &view)), nothing())
            }
        }
    };
}
functions! {
    copies {
        arr1 [] T => Array1<T>;
        arr2 [N] [T; N] => Array2<T>;
    }
    joins {
        concatenate RemoveAxis => D;
        stack Dimension => D::Larger;
    }
}
