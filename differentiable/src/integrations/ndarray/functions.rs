//! The companions of the free functions.

use super::constructors::{Borrowed, laid_over};
use super::copies::{cells_of, copied, gather};
use super::mirror::{Element, GridOf, Leads, Shared};
use crate::engine::{Maybe, Mode, Nil, Ref, Shadow, Slice, nothing};
use crate::rules::cells::{Undone, View, readable, undoable};
use alloc::vec::Vec;
use core::iter::zip;
use differentiable_macros::rules;
use ndarray::{
    Array, Array1, Array2, ArrayView, ArrayView1, Axis, Dimension, RemoveAxis, ShapeError,
};

macro_rules! copies {
    ($($copy:ident [$($length:ident)?] $row:ty => $array:ty;)*) => {$(
        #[rules]
        fn $copy<T: Element, $(const $length: usize,)? M: Mode>(
            tape: &M, (from,): (Borrowed<$row>,), rows: &[$row],
        ) -> Undone<$array, GridOf<T>, (Borrowed<$row>,)> {
            let array = ndarray::$copy(rows);
            undoable(tape, || {
                let cells = copied(tape, laid_over(tape, from.get(), &array), &array);
                (array, cells)
            })
        }
    )*};
}
copies! {
    arr1 [] T => Array1<T>;
    arr2 [N] [T; N] => Array2<T>;
}

type Joined<T, D> = Result<Array<T, D>, ShapeError>;
type Parts<T> = (Nil, Ref<Slice<Shared<T>>>);

macro_rules! joins {
    ($($join:ident $bound:path => $dim:ty;)*) => {$(
        #[rules]
        fn $join<T: Element, D, M: Mode>(
            tape: &M, (_, from): Parts<T>, axis: Axis, parts: &[ArrayView<'_, T, D>],
        ) -> Undone<Joined<T, $dim>, Maybe<GridOf<T>>, Parts<T>> where D: $bound, $dim: RemoveAxis {
            let (joined, shadows) = (ndarray::$join(axis, parts), readable(tape, from, parts.len()).start());
            let sources: Vec<_> = zip(0.., parts).map(|(i, part)| cells_of(tape, shadows.at(i).get(), part)).collect();
            let sources: Vec<_> = sources.iter().map(|cells| cells.view()).collect();
            undoable(tape, || {
                let cells = match (&joined, ndarray::$join(axis, &sources)) {
                    (Ok(values), Ok(sources)) => gather(tape, values, &sources),
                    _ => Shadow::zero(),
                };
                (joined, Maybe(cells))
            })
        }
    )*};
}
joins! {
    concatenate RemoveAxis => D;
    stack Dimension => D::Larger;
}

#[rules]
fn aview1<'a, T: Element, M: Mode>(
    tape: &M,
    (from,): (Borrowed<T>,),
    values: &'a [T],
) -> View<ArrayView1<'a, T>, Shared<T>, (Borrowed<T>,)> {
    let view = ndarray::aview1(values);
    (view, Leads::leading_to(tape, laid_over(tape, from.get(), &view)), nothing())
}
