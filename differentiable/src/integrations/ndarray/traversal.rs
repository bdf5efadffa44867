//! Visits the cells of grids that broadcast against each other, as arrays do.

use super::grid::{Extent, Grid};
use crate::engine::{Cell, Shadow};
use crate::integrations::dense::{BLOCK, Summand, add_pairwise, total};
use alloc::{vec, vec::Vec};
use core::{array::from_fn, cell::RefCell, iter::zip};

/// An axis of the shape that `N` grids broadcast to.
#[derive(Clone, Copy)]
struct Axis<const N: usize> {
    len: usize,
    strides: [isize; N],
}

impl<const N: usize> Axis<N> {
    /// Axes count from the last, where broadcasting aligns them.
    #[inline]
    fn of<S: Shadow>(grids: &[Grid<S>; N], back: usize) -> Self {
        let all: [Extent; N] =
            from_fn(|k| grids[k].axes().iter().nth_back(back).map_or(Extent::UNIT, |it| *it));
        Self {
            len: all.iter().map(|it| it.len).max().unwrap_or(1),
            strides: all.map(|it| it.stride),
        }
    }

    /// The cells `index` steps on from `starts`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<S: Shadow>(self, starts: [Cell<S>; N], index: usize) -> [Cell<S>; N] {
        from_fn(|k| starts[k].offset(index as isize * self.strides[k]))
    }

    /// Visits the cells of each index, with one of `items`. Only the first grid's cells may change. The usual
    /// broadcasts have loops of their own, which LLVM vectorises.
    #[inline]
    fn each_term<S: Shadow, I: Iterator>(
        self,
        starts: [Cell<S>; N],
        items: I,
        mut visit: impl FnMut(I::Item, [Cell<S>; N]),
    ) {
        // A comparison of whole arrays would wait for the stores that fill one.
        let repeats_only = |k: usize| (0..N).all(|j| self.strides[j] == isize::from(j != k));
        if self.strides.iter().all(|&stride| stride == 1) {
            items.enumerate().for_each(|(i, item)| visit(item, starts.map(|start| start.at(i))));
        } else if N > 1 && repeats_only(N - 1) {
            repeating(N - 1, starts, items, visit);
        } else if N > 2 && repeats_only(N - 2) {
            repeating(N - 2, starts, items, visit);
        } else {
            items.enumerate().for_each(|(i, item)| visit(item, self.step(starts, i)));
        }
    }

    /// Whether the first grid has one cell for all its indices.
    fn is_summed(&self) -> bool {
        self.strides[0] == 0
    }
}

/// Visits adjacent cells of all grids but grid `k`, which has one. A copy of that stays in a register.
#[cfg_attr(not(debug_assertions), inline(always))]
fn repeating<S: Shadow, I: Iterator, const N: usize>(
    k: usize,
    starts: [Cell<S>; N],
    items: I,
    mut visit: impl FnMut(I::Item, [Cell<S>; N]),
) {
    let copy: [S; 1] = [starts[k].get()];
    let repeated: Cell<S> = Cell::of(&copy);
    for (i, item) in items.enumerate() {
        visit(item, from_fn(|j| if j == k { repeated } else { starts[j].at(i) }));
    }
}

fn rank<S: Shadow>(grids: &[Grid<S>]) -> usize {
    grids.iter().map(|grid| grid.axes().len()).max().unwrap_or(0)
}

/// The axis with the shortest steps.
#[inline]
fn innermost<S: Shadow, const N: usize>(grids: &[Grid<S>; N]) -> usize {
    let cost = |&back: &usize| match Axis::of(grids, back) {
        Axis { len: 1, .. } => usize::MAX,
        Axis { strides, .. } => strides.iter().map(|stride| stride.unsigned_abs()).sum(),
    };
    (0..rank(grids)).min_by_key(cost).unwrap_or(0)
}

/// Calls `visit` with the cells at each index.
#[inline]
pub(super) fn each<S: Shadow, const N: usize>(
    grids: [Grid<S>; N],
    mut visit: impl FnMut([Cell<S>; N]),
) {
    each_line(grids, |line, starts| {
        if line.strides == [1; N] {
            (0..line.len).for_each(|i| visit(starts.map(|start| start.at(i))));
        } else {
            (0..line.len).for_each(|i| visit(line.step(starts, i)));
        }
    });
}

/// Calls `visit` with the innermost axis, and each set of cells that it starts from.
#[inline]
fn each_line<S: Shadow, const N: usize>(
    grids: [Grid<S>; N],
    mut visit: impl FnMut(Axis<N>, [Cell<S>; N]),
) {
    let inner = innermost(&grids);
    let line = Axis::of(&grids, inner);
    let outer = |back| if back == inner { Axis { len: 1, ..line } } else { Axis::of(&grids, back) };
    lanes(grids.map(|grid| grid.origin), rank(&grids), &outer, &mut |starts| visit(line, starts));
}

fn lanes<S: Shadow, const N: usize>(
    starts: [Cell<S>; N],
    rank: usize,
    axis: &dyn Fn(usize) -> Axis<N>,
    lane: &mut dyn FnMut([Cell<S>; N]),
) {
    let Some(outermost) = rank.checked_sub(1) else { return lane(starts) };
    let outer = axis(outermost);
    (0..outer.len).for_each(|i| lanes(outer.step(starts, i), outermost, axis, lane));
}

#[derive(Clone, Copy)]
struct Term<S>(S);

impl<S: Shadow> Summand for Term<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nothing() -> Self {
        Self(S::zero())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plus(mut self, other: Self) -> Self {
        self.0.accumulate(other.0);
        self
    }
}

/// Adds the `term` of the cells at each index to the first of them. Where many indices lead to one
/// cell, their terms are summed pairwise.
#[inline]
pub(super) fn add_terms<S: Shadow, const N: usize>(
    grids: [Grid<S>; N],
    term: impl Fn([Cell<S>; N]) -> S + Copy,
) {
    let summed = (0..rank(&grids)).map(|back| Axis::of(&grids, back)).filter(Axis::is_summed);
    if summed.map(|axis| axis.len).product::<usize>() <= BLOCK {
        return each_line(grids, |line, starts| {
            line.each_term(starts, 0..line.len, |_, cells| cells[0].add(term(cells)));
        });
    }
    add_lanes(grids, &mut |line, starts, sums| {
        if let [sum] = sums {
            let terms: Term<S> = if line.strides[1..].iter().all(|&stride| stride == 1) {
                total(line.len, |i| Term(term(starts.map(|it| it.at(i)))))
            } else {
                total(line.len, |i| Term(term(line.step(starts, i))))
            };
            *sum = sum.plus(terms);
        } else {
            line.each_term(starts, sums.iter_mut(), |sum, cells| sum.0.accumulate(term(cells)));
        }
    });
}

/// Adds the terms along an axis from some cells on: all to one sum, or each to its own.
type AddLane<'a, S, const N: usize> = &'a mut dyn FnMut(Axis<N>, [Cell<S>; N], &mut [Term<S>]);

fn add_lanes<S: Shadow, const N: usize>(grids: [Grid<S>; N], add_lane: AddLane<S, N>) {
    let (inner, origins) = (innermost(&grids), grids.map(|grid| grid.origin));
    let outer = (0..rank(&grids)).filter(|&back| back != inner).map(|back| Axis::of(&grids, back));
    let (summed, kept): (Vec<_>, Vec<_>) = outer.filter(|it| it.len > 1).partition(Axis::is_summed);
    let line = Axis::of(&grids, inner);
    let width = if line.is_summed() { 1 } else { line.len };
    let mut sums = vec![Term::nothing(); size(&kept) * width];
    let add_lane = RefCell::new(add_lane);
    add_pairwise(&mut sums, size(&summed), BLOCK, |terms, sums| {
        for starts in terms.map(|index| nth(origins, &summed, index)) {
            for (lane, sums) in sums.chunks_mut(width).enumerate() {
                add_lane.borrow_mut()(line, nth(starts, &kept, lane), sums);
            }
        }
    });
    for (lane, sums) in sums.chunks(width).enumerate() {
        let starts = nth(origins, &kept, lane);
        zip(0.., sums).for_each(|(i, sum)| line.step(starts, i)[0].add(sum.0));
    }
}

fn size<const N: usize>(axes: &[Axis<N>]) -> usize {
    axes.iter().map(|axis| axis.len).product()
}

/// The cells at one of the [`size`] positions along `axes`.
#[inline]
fn nth<S: Shadow, const N: usize>(
    mut cells: [Cell<S>; N],
    axes: &[Axis<N>],
    mut position: usize,
) -> [Cell<S>; N] {
    let Some((last, others)) = axes.split_last() else { return cells };
    for axis in others {
        (cells, position) = (axis.step(cells, position % axis.len), position / axis.len);
    }
    last.step(cells, position)
}
