//! Pairwise summation, whose error grows with the logarithm of the number of terms. Added one by
//! one, a million equal terms in `f32` are wrong by a percent.

use crate::Scalar;
use alloc::vec;
use core::ops::Range;

/// Up to this many terms are added one by one.
pub const BLOCK: usize = 64;
/// The number of independent sums in a run, so that it can be vectorised.
const LANES: usize = 8;

/// What can be summed.
pub trait Summand: Copy {
    fn nothing() -> Self;
    fn plus(self, other: Self) -> Self;
}

impl<T: Scalar> Summand for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nothing() -> T {
        T::zero()
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plus(self, other: T) -> T {
        self + other
    }
}

/// `Σ term(k)` for `k` in `0..count`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn total<S: Summand>(count: usize, term: impl Fn(usize) -> S + Copy) -> S {
    if count > 2 * LANES {
        return halved(0..count, term);
    }
    (0..count).fold(S::nothing(), |sum, k| sum.plus(term(k)))
}

fn halved<S: Summand>(Range { start, end }: Range<usize>, term: impl Fn(usize) -> S + Copy) -> S {
    let count = end - start;
    if count > BLOCK * LANES {
        let middle = start + count / 2;
        return halved(start..middle, term).plus(halved(middle..end, term));
    }
    let mut lanes = [S::nothing(); LANES];
    for first in (0..count / LANES).map(|round| start + round * LANES) {
        lanes.iter_mut().enumerate().for_each(|(k, lane)| *lane = lane.plus(term(first + k)));
    }
    lanes.into_iter().chain((end - count % LANES..end).map(term)).fold(S::nothing(), S::plus)
}

/// Adds the terms `0..count` to several `sums` at once. `add_terms` does so for at most `block` terms.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn add_pairwise<S: Summand>(
    sums: &mut [S],
    count: usize,
    block: usize,
    add_terms: impl Fn(Range<usize>, &mut [S]),
) {
    if count <= block {
        return add_terms(0..count, sums);
    }
    let depth = count.div_ceil(block).next_power_of_two().ilog2() as usize;
    add_halves(sums, &mut vec![S::nothing(); sums.len() * depth], 0..count, block, &add_terms);
}

/// `spare` has room for the sums of the second half, at each depth.
fn add_halves<S: Summand>(
    sums: &mut [S],
    spare: &mut [S],
    terms: Range<usize>,
    block: usize,
    add_terms: &impl Fn(Range<usize>, &mut [S]),
) {
    if terms.len() <= block {
        return add_terms(terms, sums);
    }
    let middle = terms.start + terms.len() / 2;
    add_halves(sums, spare, terms.start..middle, block, add_terms);
    let (rest, spare) = spare.split_at_mut(sums.len());
    rest.fill(S::nothing());
    add_halves(rest, spare, middle..terms.end, block, add_terms);
    sums.iter_mut().zip(rest).for_each(|(sum, term)| *sum = sum.plus(*term));
}

/// The mean of some elements, as its difference from the first. So a large offset costs no digits,
/// and equal elements deviate from it by exactly 0.
#[derive(Clone, Copy)]
pub struct Mean<T> {
    first: T,
    excess: T,
}

impl<T: Scalar> Mean<T> {
    #[inline]
    pub fn of(count: usize, element: impl Fn(usize) -> T + Copy) -> Self {
        let first = if count == 0 { T::zero() } else { element(0) };
        let sum = total(count, move |k| element(k) - first);
        Self { first, excess: sum / T::from(count).unwrap_or_else(T::nan) }
    }

    /// `x - mean`
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn deviation(self, x: T) -> T {
        (x - self.first) - self.excess
    }
}
