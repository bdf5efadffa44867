//! Sorting and searching. Std sorts the positions; values and cells are then permuted alike.

use super::slice::Unique;
use crate::engine::{Mirror, Mode, NIL, Nil, Skip, Trace, nothing};
use crate::rules::cells::{Undone, View, carried, defer_floats, effect, exchange, writable};
use alloc::vec::Vec;
use core::cmp::Ordering;
use differentiable_macros::rules;

/// Moves the element at `order[i]` to `i`.
fn arrange<T: Mirror, Back>(
    tape: &impl Mode,
    this: Unique<T>,
    values: &mut [T],
    mut order: Vec<usize>,
) -> Undone<(), (), Back> {
    let start = writable(tape, this, values.len()).start();
    let mut swaps = Trace::new(tape, 0);
    for first in 0..order.len() {
        let mut at = first;
        loop {
            let from = core::mem::replace(&mut order[at], at);
            if from == first {
                break;
            }
            values.swap(at, from);
            if carried::<T::Shadow>(tape) {
                exchange(start.at(at), start.at(from));
            }
            swaps.push(tape, (at, from));
            at = from;
        }
    }
    let swaps = swaps.finish();
    let undo = move || swaps.backwards().for_each(|(_, (a, b))| exchange(start.at(a), start.at(b)));
    effect(tape, || defer_floats::<T::Shadow>(tape, undo))
}

/// Std sorts by `lt`, which a hand-written impl need not keep in line with `cmp`, and asks only for `Less`.
fn by_less<T: Ord>(a: &T, b: &T) -> Ordering {
    if a.lt(b) { Ordering::Less } else { Ordering::Greater }
}

fn stable_order<T>(values: &[T], mut compare: impl FnMut(&T, &T) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|&a, &b| compare(&values[a], &values[b]));
    order
}

/// Std picks its unstable algorithm, and so the order of ties, by the size of an element and whether
/// it is `Copy`. The positions are padded to a size that gets the same one, as far as that can be told.
fn unstable_order<T>(values: &[T], compare: impl FnMut(&T, &T) -> Ordering) -> Vec<usize> {
    fn padded<T, const BYTES: usize>(
        values: &[T],
        mut compare: impl FnMut(&T, &T) -> Ordering,
    ) -> Vec<usize> {
        let mut order: Vec<_> = (0..values.len() as u64).map(|i| (i, [0_u8; BYTES])).collect();
        order.sort_unstable_by(|a, b| compare(&values[a.0 as usize], &values[b.0 as usize]));
        order.iter().map(|entry| entry.0 as usize).collect()
    }
    match size_of::<T>() {
        ..=8 if !core::mem::needs_drop::<T>() => padded::<T, 0>(values, compare),
        ..=85 => padded::<T, 8>(values, compare),
        86..=96 => padded::<T, 88>(values, compare),
        _ => padded::<T, 96>(values, compare),
    }
}

type Searched<V, Back = (Skip, Nil)> = View<V, Nil, Back>;

/// These have no derivative. The rules give their closures a type.
#[rules]
impl<T> SearchRules<T> for [T] {
    fn partition_point<M: Mode>(
        &self,
        _: &M,
        _: (Skip, Nil),
        before: impl FnMut(&T) -> bool,
    ) -> Searched<usize> {
        (self.partition_point(before), NIL, nothing())
    }

    fn binary_search_by<'a, M: Mode>(
        &'a self,
        _: &M,
        _: (Skip, Nil),
        compare: impl FnMut(&'a T) -> Ordering,
    ) -> Searched<Result<usize, usize>>
    where
        T: 'a,
    {
        (self.binary_search_by(compare), NIL, nothing())
    }

    fn binary_search_by_key<'a, K: Ord, M: Mode>(
        &'a self,
        _: &M,
        _: (Skip, Nil, Nil),
        wanted: &K,
        key: impl FnMut(&'a T) -> K,
    ) -> Searched<Result<usize, usize>, (Skip, Nil, Nil)>
    where
        T: 'a,
    {
        (self.binary_search_by_key(wanted, key), NIL, nothing())
    }
}

type Sorted<T> = Undone<(), (), (Unique<T>, Nil)>;

macro_rules! sorts {
    ($($order:ident: $plain:ident $by:ident $by_key:ident),*) => {
        #[rules]
        impl<T: Mirror> SortRules<T> for [T] {
            $(fn $plain<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> Undone<(), (), (Unique<T>,)> where T: Ord {
                let order = $order(self, by_less);
                arrange(tape, this, self, order)
            }

            fn $by<M: Mode>(&mut self, tape: &M, (this, _): (Unique<T>, Nil), compare: impl FnMut(&T, &T) -> Ordering) -> Sorted<T> {
                let order = $order(self, compare);
                arrange(tape, this, self, order)
            }

            fn $by_key<K: Ord, M: Mode>(&mut self, tape: &M, (this, _): (Unique<T>, Nil), mut key: impl FnMut(&T) -> K) -> Sorted<T> {
                let order = $order(self, |a, b| by_less(&key(a), &key(b)));
                arrange(tape, this, self, order)
            })*

            fn sort_by_cached_key<K: Ord, M: Mode>(&mut self, tape: &M, (this, _): (Unique<T>, Nil), mut key: impl FnMut(&T) -> K) -> Sorted<T> {
                let mut order: Vec<_> = (0..self.len()).collect();
                order.sort_by_cached_key(|&i| key(&self[i]));
                arrange(tape, this, self, order)
            }
        }
    };
}
sorts!(stable_order: sort sort_by sort_by_key, unstable_order: sort_unstable sort_unstable_by sort_unstable_by_key);
