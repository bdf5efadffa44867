//! Linear steps between grids. Each runs now in forward mode, and otherwise
//! [defers](defer) its transpose. Grids broadcast against each other as arrays do, so a step from
//! a larger grid to a smaller one sums.

use super::grid::{Extent, Grid};
use crate::Scalar;
use crate::runtime::{Cell, Mode, Real, Shadow, Tape, defer, scale};
use core::array::from_fn;
use ndarray::{ArrayRef, Dimension};

/// Tangents or adjoints, or values that a step reads.
pub(super) type Floats<T> = Grid<Real<T>>;

/// Calls `visit` with the cells at each index of the shape that the grids broadcast to.
#[inline]
pub(super) fn each<S: Shadow, const N: usize>(
    grids: [Grid<S>; N],
    mut visit: impl FnMut([Cell<S>; N]),
) {
    let rank = grids.iter().map(|grid| grid.axes().len()).max().unwrap_or(0);
    // Axes count from the last, where broadcasting aligns them.
    let axis = |back: usize| {
        let all = grids.map(|it| it.axes().iter().nth_back(back).map_or(Extent::UNIT, |it| *it));
        (all.iter().map(|it| it.len).max().unwrap_or(1), all.map(|it| it.stride))
    };
    let cost = |&back: &usize| match axis(back) {
        (1, _) => usize::MAX,
        (_, strides) => strides.iter().map(|stride| stride.unsigned_abs()).sum(),
    };
    let inner = (0..rank).min_by_key(cost).unwrap_or(0);
    let (len, strides) = axis(inner);
    let outer = |back| if back == inner { (1, strides) } else { axis(back) };
    lanes(grids.map(|grid| grid.origin), rank, &outer, &mut |starts| {
        if strides == [1; N] {
            (0..len).for_each(|i| visit(starts.map(|start| start.at(i))));
        } else {
            (0..len as isize).for_each(|i| visit(from_fn(|k| starts[k].offset(i * strides[k]))));
        }
    });
}

fn lanes<S: Shadow, const N: usize>(
    starts: [Cell<S>; N],
    rank: usize,
    axis: &dyn Fn(usize) -> (usize, [isize; N]),
    lane: &mut dyn FnMut([Cell<S>; N]),
) {
    let Some(outermost) = rank.checked_sub(1) else { return lane(starts) };
    let (len, strides) = axis(outermost);
    for i in 0..len as isize {
        lanes(from_fn(|k| starts[k].offset(i * strides[k])), outermost, axis, lane);
    }
}

/// Runs `step(from, to)` in forward mode, and `step(to, from)` on the way back.
#[inline]
fn both_ways<S: Shadow>(
    tape: &impl Mode,
    from: Grid<S>,
    to: Grid<S>,
    step: impl Fn(Grid<S>, Grid<S>) + Copy,
) {
    if from.is_constant() || to.is_constant() {
        return;
    }
    if tape.is_forward() { step(from, to) } else { defer(tape, move || step(to, from)) }
}

/// `to += from`
pub(super) fn add<S: Shadow>(tape: &impl Mode, from: Grid<S>, to: Grid<S>) {
    both_ways(tape, from, to, |from, to| each([from, to], |[from, to]| to.add(from.get())));
}

/// `to += partial(from, a, b)`, where `partial` is linear in its first argument.
pub(super) fn add_with<T: Scalar>(
    tape: &impl Mode,
    from: Floats<T>,
    to: Floats<T>,
    [a, b]: [Floats<T>; 2],
    partial: impl Fn(T, T, T) -> T + Copy,
) {
    both_ways(tape, from, to, move |from, to| {
        each([from, to, a, b], |[from, to, a, b]| {
            to.add(Real(partial(from.get().0, a.get().0, b.get().0)));
        });
    });
}

/// `to += from * weights`, where a product is 0 if either factor is.
pub(super) fn add_weighted<T: Scalar>(
    tape: &impl Mode,
    from: Floats<T>,
    to: Floats<T>,
    weights: impl FnOnce() -> Floats<T>,
) {
    if from.is_constant() || to.is_constant() {
        return;
    }
    let weights = weights();
    both_ways(tape, from, to, move |from, to| {
        each([from, to, weights], |[from, to, weight]| {
            let weight = weight.get().0;
            to.add(Real(if T::vanishes(weight) { weight } else { scale(from.get().0, weight) }));
        });
    });
}

/// `cells = partial(cells, a, b)`, which is its own transpose.
pub(super) fn update<T: Scalar>(
    tape: &impl Mode,
    cells: Floats<T>,
    [a, b]: [Floats<T>; 2],
    partial: impl Fn(T, T, T) -> T + Copy,
) {
    both_ways(tape, cells, cells, move |cells, _| {
        each([cells, a, b], |[cell, a, b]| {
            cell.set(Real::watched(partial(cell.get().0, a.get().0, b.get().0)));
        });
    });
}

/// `to = from`
pub(super) fn overwrite<S: Shadow>(tape: &impl Mode, from: Grid<S>, to: Grid<S>) {
    both_ways(tape, to, to, |to, _| each([to], |[cell]| cell.set(S::zero())));
    add(tape, from, to);
}

/// A grid over the values themselves, which is only to be read while they are borrowed.
pub(super) fn borrowed<T: Scalar, D: Dimension>(tape: &Tape, array: &ArrayRef<T, D>) -> Floats<T> {
    let mut values = Grid::like(tape, Cell::DANGLING, array);
    if !values.is_constant() {
        let (before, count) = values.span();
        let lowest = Cell::spanning(array.as_ptr().wrapping_sub(before), count);
        values.origin = lowest.during(tape.life()).at(before).part(0);
    }
    values
}

/// The values of `array` as they are now, for as long as the tape lasts.
pub(super) fn kept<T: Scalar, D: Dimension>(tape: &Tape, array: &ArrayRef<T, D>) -> Floats<T> {
    if array.is_empty() {
        return Grid::zero();
    }
    let values = borrowed(tape, array);
    if let Some(all) = array.as_slice_memory_order() {
        let copy = tape.snapshot(Cell::of(all), all.len());
        return Grid::like(tape, copy.at(values.span().0).part(0), array);
    }
    let copy = Grid::row_major(tape, tape.records(array.len()), array.shape());
    each([values, copy], |[value, copy]| copy.set(value.get()));
    copy
}

/// As [`kept`], without a copy if the `cells` of `array` show that it cannot change.
pub(super) fn lasting<T: Scalar, D: Dimension>(
    tape: &Tape,
    array: &ArrayRef<T, D>,
    cells: Floats<T>,
) -> Floats<T> {
    if cells.frozen { borrowed(tape, array) } else { kept(tape, array) }
}

/// One value, which broadcasts to any shape.
pub(super) fn number<T: Scalar>(tape: &Tape, value: T) -> Floats<T> {
    Grid::single(tape.cell(Real(value)))
}
