//! Finds out where an unstable sort or a selection has moved each element.
//!
//! Std picks its algorithm, and so the order of ties, by properties of the elements that generic code
//! cannot ask for. So the values are sorted as they are, and each comparison is noted. Then positions
//! are sorted by the noted answers, with each algorithm in turn, until one asks the same questions.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// A hash of the two places that were compared, and in the lowest bit the answer.
type Comparison = u32;

/// Std's algorithms ask only for `Less`.
#[inline]
pub fn ordering(is_less: bool) -> Ordering {
    if is_less { Ordering::Less } else { Ordering::Greater }
}

/// Sorts `items`, or selects the `nth`. `is_less` is also given its question.
#[inline]
pub fn run<T>(
    items: &mut [T],
    nth: Option<usize>,
    mut is_less: impl FnMut(Comparison, &T, &T) -> bool,
) {
    let (start, len) = (items.as_ptr().addr(), items.len());
    // A copy on the stack counts as one more place.
    let place = |item: &T| {
        (core::ptr::from_ref(item).addr().wrapping_sub(start) / size_of::<T>().max(1)).min(len)
            as u64
    };
    let compare = |a: &T, b: &T| {
        let hash: u64 = (place(a).rotate_left(32) ^ place(b)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ordering(is_less((hash >> 32) as u32 & !1, a, b))
    };
    match nth {
        Some(nth) => _ = items.select_nth_unstable_by(nth, compare),
        None => items.sort_unstable_by(compare),
    }
}

/// The order that elements of `8 + PADDING` bytes end in, if they meet the same `comparisons`.
#[inline]
fn replay<const PADDING: usize>(
    len: usize,
    nth: Option<usize>,
    comparisons: &[Comparison],
) -> Option<Vec<usize>> {
    let mut order: Vec<_> = (0..len as u64).map(|i| (i, [0_u8; PADDING])).collect();
    let mut rest: Option<&[Comparison]> = Some(comparisons);
    run(&mut order, nth, |question, _, _| {
        // After another question all are equal, which ends any algorithm soon.
        let next = rest.and_then(<[_]>::split_first).filter(|(noted, _)| **noted & !1 == question);
        rest = next.map(|(_, rest)| rest);
        next.is_some_and(|(noted, _)| noted & 1 == 1)
    });
    rest?.is_empty().then(|| order.iter().map(|entry| entry.0 as usize).collect())
}

/// Sorts `values`, or selects the `nth`. Returns the position that each had before.
pub fn rearrange<T>(
    values: &mut [T],
    nth: Option<usize>,
    mut is_less: impl FnMut(&T, &T) -> bool,
) -> Vec<usize> {
    let mut comparisons: Vec<Comparison> = Vec::new();
    run(values, nth, |question, a, b| {
        let answer: bool = is_less(a, b);
        comparisons.push(question | u32::from(answer));
        answer
    });
    if comparisons.is_empty() {
        return (0..values.len()).collect();
    }
    let replays = [replay::<0>, replay::<8>, replay::<16>, replay::<88>, replay::<96>];
    let order = replays.iter().find_map(|replay| replay(values.len(), nth, &comparisons));
    order.expect("cannot differentiate an unstable sort with this version of std: use `sort_by`")
}
