//! `ndarray`'s views of cells.

use super::Ptr;
use ndarray::{ArrayView2, ArrayViewMut2, ShapeBuilder};

/// How many elements lie from the first of a matrix to its last.
fn span(shape: [usize; 2], strides: [usize; 2]) -> usize {
    match shape {
        [0, _] | [_, 0] => 0,
        [rows, columns] => (rows - 1) * strides[0] + (columns - 1) * strides[1] + 1,
    }
}

/// An access, as [`Ptr::slice`] is. `first` must not be null.
pub(crate) fn matrix<'a, T>(
    first: Ptr<T>,
    shape: [usize; 2],
    strides: [usize; 2],
) -> ArrayView2<'a, T> {
    let first = first.for_access(span(shape, strides));
    // SAFETY: the contract of `Ptr`.
    unsafe { ArrayView2::from_shape_ptr(shape.strides(strides), first) }
}

/// As [`matrix`]. No two indices may lead to one element.
pub(crate) fn matrix_mut<'a, T>(
    first: Ptr<T>,
    shape: [usize; 2],
    strides: [usize; 2],
) -> ArrayViewMut2<'a, T> {
    let first = first.for_access(span(shape, strides));
    // SAFETY: the contract of `Ptr`.
    unsafe { ArrayViewMut2::from_shape_ptr(shape.strides(strides), first) }
}
