//! `dot`: for `y = a b`, `dy = da b + a db`, and on the way back `da += dy bᵀ` and `db += aᵀ dy`.

use super::grid::{Extent, Grid};
use super::linear::{self, Floats, lasting};
use super::mirror::{AnyArray, Leads, Shared};
use super::reductions::{Total, totalled};
use crate::Scalar;
use crate::engine::{Mode, Real, defer};
use crate::integrations::dense::{needs_guards, total};
use crate::raw::{self, Ptr};
use crate::rules::cells::Outcome;
use crate::rules::scale;
use differentiable_macros::rules;
use ndarray::linalg::{Dot, general_mat_mul};
use ndarray::{ArrayBase, ArrayRef, Axis, Ix2, RawData};

type Factors<T> = (Shared<T>, Shared<T>);
type Product<T, D, B> = <ArrayRef<T, D> as Dot<ArrayRef<T, <B as AnyArray>::Dim>>>::Output;

#[rules]
impl<T: Scalar, D: ndarray::Dimension, A: AnyArray<Element = T, Dim = D> + ?Sized> DotRules<T, D>
    for A
{
    #[track_caller]
    fn dot<B: AnyArray<Element = T> + ?Sized, M: Mode>(
        &self,
        tape: &M,
        (left, right): Factors<T>,
        rhs: &B,
    ) -> Outcome<Product<T, D, B>, <Product<T, D, B> as Total<T>>::Shadow, Factors<T>>
    where
        ArrayRef<T, D>: Dot<ArrayRef<T, B::Dim>, Output: Total<T>>,
    {
        let (a, b) = (self.array(), rhs.array());
        let (da, db) = (left.readable(tape, a), right.readable(tape, b));
        totalled(tape, Dot::dot(a, b), |dy| {
            let (a_values, b_values) = (|| lasting(tape, a, da), || lasting(tape, b, db));
            let column = |vector: Floats<T>| vector.with_axis(tape, 1);
            match (a.ndim(), b.ndim()) {
                (2, 2) => matrices(tape, (da, a_values), (db, b_values), dy),
                (1, 2) => {
                    linear::add_weighted(tape, column(da), dy, b_values);
                    linear::add_weighted(tape, db, dy, || column(a_values()));
                }
                (rank, _) => {
                    let dy = if rank == 2 { column(dy) } else { dy };
                    linear::add_weighted(tape, da, dy, b_values);
                    linear::add_weighted(tape, db, dy, a_values);
                }
            }
        })
    }
}

fn matrices<T: Scalar>(
    tape: &impl Mode,
    (da, a): (Floats<T>, impl FnOnce() -> Floats<T>),
    (db, b): (Floats<T>, impl FnOnce() -> Floats<T>),
    dy: Floats<T>,
) {
    let (da, db) = (separated(tape, da), separated(tape, db));
    let transposed = |it: Floats<T>| Grid::new(tape, it.origin, it.axes().iter().rev().copied());
    if !dy.is_constant() && !da.is_constant() {
        let b = b();
        let b_transposed = transposed(b);
        if tape.is_forward() {
            add_product(da, b, dy);
        }
        defer(tape, move || add_product(dy, b_transposed, da));
    }
    if !dy.is_constant() && !db.is_constant() {
        let a = a();
        let a_transposed = transposed(a);
        if tape.is_forward() {
            add_product(a, db, dy);
        }
        defer(tape, move || add_product(a_transposed, dy, db));
    }
}

/// A copy of `matrix` if it repeats cells, as a broadcast does.
fn separated<T: Scalar>(tape: &impl Mode, matrix: Floats<T>) -> Floats<T> {
    if !matrix.overlaps() {
        return matrix;
    }
    let shape = axes(matrix).map(|axis| axis.len);
    let copy = Grid::row_major(tape, tape.cells(shape[0] * shape[1]), &shape);
    linear::add(tape, matrix, copy);
    copy
}

/// `sum += a b`, where `sum` repeats no cell and shares none with a factor. The product of a zero and
/// any other element is 0.
fn add_product<T: Scalar>(a: Floats<T>, b: Floats<T>, sum: Floats<T>) {
    let [a, b] = [a, b].map(|it| viewed(it, raw::matrix));
    if [a, b].iter().any(|it| it.fold(false, |found, float| found | needs_guards([float]))) {
        let [rows, columns] = axes(sum);
        for (i, j) in ndarray::indices((rows.len, columns.len)) {
            let term = total(a.ncols(), |k| scale(a[[i, k]], b[[k, j]]));
            sum.origin
                .offset(i as isize * rows.stride + j as isize * columns.stride)
                .add(Real(term));
        }
    } else {
        let mut sum = viewed(sum, raw::matrix_mut);
        general_mat_mul(T::one(), &a, &b, T::one(), &mut sum);
    }
}

fn axes<T: Scalar>(matrix: Floats<T>) -> [Extent; 2] {
    [matrix.axes()[0], matrix.axes()[1]]
}

/// `view` takes only strides that are not negative, so the other axes are turned round afterwards.
fn viewed<T: Scalar, S: RawData<Elem = T>>(
    matrix: Floats<T>,
    view: impl FnOnce(Ptr<T>, [usize; 2], [usize; 2]) -> ArrayBase<S, Ix2>,
) -> ArrayBase<S, Ix2> {
    let (axes, lowest) = (axes(matrix), matrix.origin.offset(-(matrix.span().0 as isize)));
    let strides = axes.map(|it| it.stride.unsigned_abs());
    let mut view = view(lowest.part(0), axes.map(|it| it.len), strides);
    (0..2).filter(|&axis| axes[axis].stride < 0).for_each(|axis| view.invert_axis(Axis(axis)));
    view
}
