//! Any iterator with a shadow, as an iterator of pairs: an item, and a cell with its shadow.

use super::{ItemOf, PlanOf, Stream, StreamBack, Streams};
use crate::engine::{Cell, Either, Flag, Shadow, confirm_iterator_clone, defer};

/// A new cell that holds `shadow`. On the way back, `back` gets the adjoint that gathered there.
#[inline]
pub fn relay<S: Shadow>(tape: &Either, shadow: S, back: impl Fn(S) + Copy) -> Cell<S> {
    let cell = tape.cell(shadow);
    if S::Floats::SET {
        defer(tape, move || back(cell.take()));
    }
    cell
}

/// The cell for a clone of the item whose shadow is in `cell`.
#[inline]
pub fn duplicated<S: Shadow>(tape: &Either, cell: Cell<S>) -> Cell<S> {
    if !S::POINTERS {
        return cell;
    }
    relay(tape, cell.get().duplicate(tape), move |adjoint| cell.add(adjoint))
}

/// Whether an iterator has been cloned. Both would then hand out the same cells for what their items
/// own, so each duplicates what it yields.
#[derive(Default)]
pub(super) struct Twinned(core::cell::Cell<bool>);

impl Clone for Twinned {
    fn clone(&self) -> Self {
        self.0.set(true);
        Self(self.0.clone())
    }
}

impl Twinned {
    #[inline]
    pub fn own<T, S: Shadow>(&self, tape: &Either, (item, cell): (T, Cell<S>)) -> (T, Cell<S>) {
        (item, if self.0.get() { duplicated(tape, cell) } else { cell })
    }
}

/// Advancing it [defers](defer) reverse steps.
pub struct Streamed<'t, I: Iterator, S: Streams<I>> {
    tape: &'t Either,
    iterator: I,
    stream: S::Stream,
    plan: PlanOf<S, I>,
    drawn: usize,
    twinned: Twinned,
}

impl<'t, I: Iterator, S: Streams<I>> Streamed<'t, I, S> {
    #[inline]
    pub fn new(tape: &'t Either, shadow: S, iterator: I) -> Self {
        Self::of(tape, shadow.stream(tape, &iterator), iterator)
    }

    /// For the shadow of an iterator itself. If that holds floats, their adjoints gather in the cell.
    #[inline]
    pub fn housed(tape: &'t Either, shadow: S, iterator: I) -> (Self, Cell<S>) {
        if !S::Floats::SET {
            return (Self::new(tape, shadow, iterator), Cell::NULL);
        }
        let cell: Cell<S> = tape.cell(shadow);
        (Self::of(tape, S::stream_at(cell, tape, &iterator), iterator), cell)
    }

    #[inline]
    fn of(tape: &'t Either, stream: S::Stream, iterator: I) -> Self {
        let plan = stream.plan(tape, &iterator, false, 0);
        Self { tape, iterator, stream, plan, drawn: 0, twinned: Twinned::default() }
    }

    #[inline]
    pub(super) fn into_inner(self) -> I {
        self.iterator
    }

    #[inline]
    pub fn plan(&self) -> PlanOf<S, I> {
        self.plan
    }
}

impl<I: Iterator, S: Streams<I>> Iterator for Streamed<'_, I, S> {
    type Item = (I::Item, Cell<ItemOf<S, I>>);
    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let pair = self.stream.pull(self.tape, &mut self.iterator, self.plan, self.drawn)?;
        self.drawn += 1;
        Some(self.twinned.own(self.tape, pair))
    }
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.iterator.size_hint()
    }
}

impl<I: Iterator, S: Streams<I, Stream: StreamBack<I>>> DoubleEndedIterator for Streamed<'_, I, S> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let pair = self.stream.pull_back(self.tape, &mut self.iterator)?;
        Some(self.twinned.own(self.tape, pair))
    }
}

impl<I: ExactSizeIterator, S: Streams<I>> ExactSizeIterator for Streamed<'_, I, S> {}

impl<I: Iterator + Clone, S: Streams<I, Stream: Clone>> Clone for Streamed<'_, I, S> {
    fn clone(&self) -> Self {
        confirm_iterator_clone::<S>();
        let (iterator, stream) = (self.iterator.clone(), self.stream.clone());
        Self { iterator, stream, twinned: self.twinned.clone(), ..*self }
    }
}
