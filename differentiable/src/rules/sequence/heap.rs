//! `BinaryHeap`, whose shadow is a queue with a cell for each element of `as_slice`.
//!
//! Std does not tell where it moves an element. So each rule first makes std's comparisons itself, and then
//! confirms the outcome.

use super::queue::{Queue, scattered, writable};
use super::region::{Borrowed, lookup};
use super::sort::arrange;
use crate::engine::{
    Buffer, Cell, Cursor, Digest, EachRef, Erased, Maybe, Mirror, Mode, Mut, No, Nothing, Pullback,
    Shadow, Slice, compare_plainly, erased, nothing,
};
use crate::rules::cells::{Outcome, Undo, carried, defer_floats, exchange, undoable};
use crate::rules::conversion::from::FromRule;
use crate::rules::conversion::from_std::{conversions, moved};
use alloc::collections::{BinaryHeap, binary_heap};
use alloc::vec::Vec;
use core::cmp::Ordering;
use differentiable_macros::rules;

const UNFORESEEN: &str =
    "cannot differentiate a `BinaryHeap` whose comparisons do not always give the same answer";

impl<T: Mirror> Mirror for BinaryHeap<T> {
    type Shadow = Queue<T::Shadow>;
    fn digest_into(this: &Self, digest: &mut Digest) {
        digest.sequence(this.iter());
    }
}

fn parent(child: usize) -> usize {
    (child - 1) / 2
}

/// Where a new element ends up.
fn place_of_new<T: Ord>(heap: &[T], new: &T) -> usize {
    let mut at: usize = heap.len();
    while at > 0 && !T::le(new, &heap[parent(at)]) {
        at = parent(at);
    }
    at
}

/// Where the last element ends up once the first is gone. It sinks to a leaf, and rises again.
fn place_of_last<T: Ord>(heap: &[T], last: &T) -> usize {
    let mut at: usize = 0;
    while let [left, right @ ..] = heap.get(2 * at + 1..).unwrap_or_default() {
        at = 2 * at + 1 + usize::from(right.first().is_some_and(|right| left.le(right)));
    }
    while at > 0 && !T::le(last, &heap[at]) {
        at = parent(at);
    }
    at
}

/// Each node from `low` up to just below its ancestor `high`, with its parent.
fn edges(low: usize, high: usize) -> impl DoubleEndedIterator<Item = (usize, usize)> + Clone {
    let levels: u32 = (low + 1).ilog2() - (high + 1).ilog2();
    (0..levels).map(move |up| ((low + 1) >> up) - 1).map(|child| (child, parent(child)))
}

/// Exchanges each of the `pairs` of cells.
fn exchange_all<S: Shadow, Pairs: DoubleEndedIterator<Item = (usize, usize)>>(
    tape: &impl Mode,
    start: Cell<S>,
    pairs: impl Fn() -> Pairs + Copy,
) {
    let swap = move |(a, b): (usize, usize)| exchange(start.at(a), start.at(b));
    if carried::<S>(tape) {
        pairs().for_each(swap);
    }
    defer_floats::<S>(tape, move || pairs().rev().for_each(swap));
}

/// An element with its position, which compares as the element does.
struct Placed<'a, T>(usize, &'a T);

impl<T: Ord> PartialEq for Placed<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.1 == other.1
    }
}
impl<T: Ord> Eq for Placed<'_, T> {}
#[expect(clippy::non_canonical_partial_ord_impl, reason = "an element's two orders may differ")]
impl<T: Ord> PartialOrd for Placed<'_, T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.1.partial_cmp(other.1)
    }
}
impl<T: Ord> Ord for Placed<'_, T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.1.cmp(other.1)
    }
}

/// Where each element comes from, with its digest, if `values` become a heap and that is `opened`.
fn foreseen<'a, T: Mirror + Ord>(
    values: &'a [T],
    opened: impl FnOnce(BinaryHeap<Placed<'a, T>>) -> Vec<Placed<'a, T>>,
) -> Vec<(usize, Digest)> {
    compare_plainly::<T::Shadow>();
    let placed: Vec<Placed<T>> = values.iter().enumerate().map(|(at, it)| Placed(at, it)).collect();
    opened(placed.into()).into_iter().map(|Placed(at, it)| (at, Digest::of(it))).collect()
}

/// Moves the cells as the `values` were foreseen to move.
fn follow<T: Mirror>(
    tape: &impl Mode,
    mut cells: Queue<T::Shadow>,
    values: &[T],
    foreseen: Vec<(usize, Digest)>,
) -> Slice<T::Shadow> {
    assert!(values.iter().map(Digest::of).eq(foreseen.iter().map(|it| it.1)), "{UNFORESEEN}");
    let cells: Slice<T::Shadow> = cells.writable(tape, values.len());
    arrange(tape, cells.unique(), foreseen.iter().map(|it| it.0).collect(), |_, _| {});
    cells
}

impl<T: Mirror + Ord> FromRule<Vec<T>> for BinaryHeap<T> {
    type From = Buffer<T::Shadow>;
    type Shadow = Queue<T::Shadow>;
    fn from_rule(
        tape: &impl Mode,
        mut buffer: Buffer<T::Shadow>,
        values: Vec<T>,
    ) -> Outcome<Self, Queue<T::Shadow>, (Buffer<T::Shadow>,)> {
        let (order, heap) = (foreseen(&values, BinaryHeap::into_vec), Self::from(values));
        let cells: Queue<T::Shadow> = Queue::new(buffer.filled(heap.len(), tape));
        let (heap, shadow, undo) = undoable(tape, || {
            let cells: Slice<T::Shadow> = follow(tape, cells, heap.as_slice(), order);
            (heap, Queue::new(cells))
        });
        (heap, shadow, erased(tape, move |seed| Undo::run(undo, seed)))
    }
}

conversions! {
    [T: Mirror] BinaryHeap<T> => Vec<T>, |_, queue| moved(Buffer::new(queue.elements()));
}

#[rules]
impl<T: Mirror> HeapRules<T> for BinaryHeap<T> {
    #[primitive(this, shadow => Erased)]
    fn push(&mut self, value: T)
    where
        T: Ord,
    {
        compare_plainly::<T::Shadow>();
        let (len, at, digest) =
            (self.len(), place_of_new(self.as_slice(), &value), Digest::of(&value));
        self.push(value);
        assert!(Digest::of(&self.as_slice()[at]) == digest, "{UNFORESEEN}");
        let insertion = this.insert(tape, (len, len), shadow, |adjoint| (Mut::zero(), adjoint));
        let ((), rise) = tape.collect(|| {
            if !T::Shadow::INERT {
                exchange_all(tape, writable(tape, this, len + 1).start(), move || edges(len, at));
            }
        });
        let back = move |()| {
            rise.run();
            insertion.run(())
        };
        ((), (), erased(tape, back))
    }

    #[primitive(this => Erased)]
    fn pop(&mut self) -> Option<T>
    where
        T: Ord,
    {
        compare_plainly::<T::Shadow>();
        let len: usize = self.len();
        let last = self.as_slice().split_last().filter(|_| len > 1 && !T::Shadow::INERT);
        let last = last.map(|(last, rest)| (place_of_last(rest, last), Digest::of(last)));
        let value: Option<T> = self.pop();
        let ((), fall) = tape.collect(|| {
            let Some((at, digest)) = last else { return };
            assert!(Digest::of(&self.as_slice()[at]) == digest, "{UNFORESEEN}");
            let pairs = move || [(0, len - 1)].into_iter().chain(edges(at, 0).rev());
            exchange_all(tape, writable(tape, this, len).start(), pairs);
        });
        let (value, shadow, removal) = this.pop(tape, (len, len.wrapping_sub(1)), value);
        let back = move |seed: Maybe<T::Shadow>| {
            let adjoints = removal.run(seed);
            fall.run();
            adjoints
        };
        (value, shadow, erased(tape, back))
    }

    #[primitive(this => Borrowed)]
    fn peek(&self) -> Option<&T> {
        lookup(tape, self.peek().zip(Some(this.get().readable(tape, self.len()).start())))
    }

    #[primitive(this => Nothing as Cursor<T::Shadow, EachRef, No>)]
    fn iter(&self) -> binary_heap::Iter<'_, T> {
        (self.iter(), scattered(tape, this.get().readable(tape, self.len())), nothing())
    }

    #[primitive(this => Nothing)]
    fn as_slice(&self) -> &[T] {
        (self.as_slice(), this.get().readable(tape, self.len()).shared(), nothing())
    }

    #[primitive(this => Nothing)]
    fn clear(&mut self) {
        this.cell(tape).set(Queue::zero());
        (self.clear(), (), nothing())
    }

    #[primitive(this => Nothing)]
    fn into_vec(self) -> Vec<T> {
        (self.into_vec(), Buffer::new(this.elements()), nothing())
    }

    #[primitive(this => Undo)]
    fn into_sorted_vec(self) -> Vec<T>
    where
        T: Ord,
    {
        let (order, values) =
            (foreseen(self.as_slice(), BinaryHeap::into_sorted_vec), self.into_sorted_vec());
        undoable(tape, || {
            let cells: Slice<T::Shadow> = follow(tape, this, &values, order);
            (values, Buffer::new(cells))
        })
    }
}
