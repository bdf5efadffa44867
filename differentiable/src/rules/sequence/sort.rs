//! Sorting and selecting.

use super::replay::{ordering, rearrange, run};
use crate::engine::{
    Cell, Flag, Mirror, Mode, Mut, Shadow, ShadowOf, Slice, Trace, compare_plainly,
};
use crate::rules::cells::{Undo, carried, defer_floats, effect, exchange, undoable, writable};
use alloc::vec::Vec;
use core::cmp::Ordering;
use differentiable_macros::rules;

type Unique<T> = Mut<Slice<ShadowOf<T>>>;

/// Moves the cell at `order[i]` to `i`, and shows each exchange to `swap`.
pub(super) fn arrange<S: Shadow>(
    tape: &impl Mode,
    this: Mut<Slice<S>>,
    mut order: Vec<usize>,
    mut swap: impl FnMut(usize, usize),
) {
    let start: Cell<S> = writable(tape, this, order.len()).start();
    let mut swaps = Trace::new(tape, 0);
    for first in 0..order.len() {
        let mut at = first;
        loop {
            let from = core::mem::replace(&mut order[at], at);
            if from == first {
                break;
            }
            swap(at, from);
            if carried::<S>(tape) {
                exchange(start.at(at), start.at(from));
            }
            swaps.push(tape, (at, from));
            at = from;
        }
    }
    let swaps = swaps.finish();
    let undo = move || swaps.backwards().for_each(|(_, (a, b))| exchange(start.at(a), start.at(b)));
    defer_floats::<S>(tape, undo);
}

/// Std sorts the positions, as a stable order does not depend on the algorithm.
fn stable<T: Mirror>(
    tape: &impl Mode,
    this: Unique<T>,
    values: &mut [T],
    mut is_less: impl FnMut(&T, &T) -> bool,
) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| ordering(is_less(&values[a], &values[b])));
    arrange(tape, this, order, |a, b| values.swap(a, b));
}

/// Sorts `values`, or selects the `nth`.
fn reorder<T: Mirror>(
    tape: &impl Mode,
    this: Unique<T>,
    (values, nth): (&mut [T], Option<usize>),
    mut is_less: impl FnMut(&T, &T) -> bool,
) {
    // Std treats floats as it does their positions, which saves a replay.
    if <T::Shadow as Shadow>::Real::SET && size_of::<T>() <= size_of::<usize>() {
        let mut order: Vec<usize> = (0..values.len()).collect();
        run(&mut order, nth, |_, &a, &b| is_less(&values[a], &values[b]));
        arrange(tape, this, order, |a, b| values.swap(a, b));
    } else {
        arrange(tape, this, rearrange(values, nth, is_less), |_, _| {});
    }
}

fn unstable<T: Mirror>(
    tape: &impl Mode,
    this: Unique<T>,
    values: &mut [T],
    is_less: impl FnMut(&T, &T) -> bool,
) {
    reorder(tape, this, (values, None), is_less);
}

type Selected<'a, T> = (&'a mut [T], &'a mut T, &'a mut [T]);

fn select<'a, T: Mirror>(
    tape: &impl Mode,
    this: Unique<T>,
    (values, nth): (&'a mut [T], usize),
    is_less: impl FnMut(&T, &T) -> bool,
) -> (Selected<'a, T>, ShadowOf<Selected<'a, T>>) {
    reorder(tape, this, (values, Some(nth)), is_less);
    let cells: Slice<T::Shadow> = writable(tape, this, values.len());
    let (lesser, rest) = values.split_at_mut(nth);
    let (element, greater) = rest.split_at_mut(1);
    let (before, after) = (cells.part(0, nth), cells.part(nth + 1, greater.len()));
    let shadows = (before.unique(), Mut::new(cells.start().at(nth)), after.unique());
    ((lesser, &mut element[0], greater), shadows)
}

/// Each line gives the three ways to name an order, and the function that does the work.
macro_rules! sorts {
    ($($plain:ident $by:ident $by_key:ident($($nth:ident)?) -> $result:ty, $outcome:ident, $sort:ident;)*) => {
        #[rules]
        impl<T: Mirror> SortRules<T> for [T] {
            $(#[primitive(this, .. => Undo)]
            fn $plain(&mut self $(, $nth: usize)?) -> $result where T: Ord {
                compare_plainly::<T::Shadow>();
                // A hand-written `lt` need not be in line with `cmp`.
                $outcome(tape, || $sort(tape, this, (self $(, $nth)?), T::lt))
            }

            #[primitive(this, .. => Undo)]
            fn $by(&mut self, $($nth: usize,)? #[no_derivative] mut compare: impl FnMut(&T, &T) -> Ordering) -> $result {
                $outcome(tape, || $sort(tape, this, (self $(, $nth)?), |a, b| compare(a, b).is_lt()))
            }

            #[primitive(this, .. => Undo)]
            fn $by_key<K: Ord>(&mut self, $($nth: usize,)? #[no_derivative] mut key: impl FnMut(&T) -> K) -> $result {
                $outcome(tape, || $sort(tape, this, (self $(, $nth)?), |a, b| key(a).lt(&key(b))))
            })*

            #[primitive(this, _ => Undo)]
            fn sort_by_cached_key<K: Ord>(&mut self, #[no_derivative] mut key: impl FnMut(&T) -> K) {
                let mut order: Vec<usize> = (0..self.len()).collect();
                order.sort_by_cached_key(|&i| key(&self[i]));
                effect(tape, || arrange(tape, this, order, |a, b| self.swap(a, b)))
            }
        }
    };
}
sorts! {
    sort sort_by sort_by_key() -> (), effect, stable;
    sort_unstable sort_unstable_by sort_unstable_by_key() -> (), effect, unstable;
    select_nth_unstable select_nth_unstable_by select_nth_unstable_by_key(nth) -> Selected<'_, T>, undoable, select;
}
