//! Draws from an iterator through a `&mut`.

use super::{Drawn, Plan, PlanOf, Pulled, Stream, StreamBack, Streams};
use crate::engine::{Cell, Column, Either, Mode, Mut};

/// The stream of the borrowed iterator, and the cell of its shadow.
pub struct BorrowedStream<S, F>(Cell<S>, F);

#[derive(Clone, Copy)]
pub struct BorrowedPlan<P>(P);

impl<I: Iterator, S: Streams<I>> Streams<&mut I> for Mut<S> {
    type Stream = BorrowedStream<S, S::Stream>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stream(self, tape: &impl Mode, iterator: &&mut I) -> Self::Stream {
        let cell = self.cell(tape);
        BorrowedStream(cell, S::stream_at(cell, tape, iterator))
    }
}

impl<I: Iterator, S: Streams<I, Stream = F>, F: Stream<I>> Stream<&mut I> for BorrowedStream<S, F> {
    type Plan = BorrowedPlan<PlanOf<S, I>>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plan(&self, tape: &impl Mode, iterator: &&mut I, keep: bool, trips: usize) -> Self::Plan {
        BorrowedPlan(self.1.plan(tape, iterator, keep, trips))
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self, tape: &impl Mode, iterator: &mut &mut I) -> Drawn<I::Item, Self::Plan> {
        self.1.next(tape, iterator)
    }
    #[inline]
    fn pull(
        &mut self,
        tape: &Either,
        iterator: &mut &mut I,
        plan: Self::Plan,
        k: usize,
    ) -> Pulled<I::Item, Self::Plan> {
        self.1.pull(tape, iterator, plan.0, k)
    }
}

impl<I: Iterator, S: Streams<I, Stream = F>, F: StreamBack<I>> StreamBack<&mut I>
    for BorrowedStream<S, F>
{
    #[inline]
    fn pull_back(&mut self, tape: &Either, iterator: &mut &mut I) -> Pulled<I::Item, Self::Plan> {
        let item = self.1.pull_back(tape, iterator)?;
        self.0.set(self.0.get().shortened());
        Some(item)
    }
}

impl<P: Plan> Plan for BorrowedPlan<P> {
    type Source = Mut<P::Source>;
    type Item = P::Item;
    type Step = P::Step;
    type Contiguous = P::Contiguous;
    type Pointing = P::Pointing;
    type Sliding = P::Sliding;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn give_back(self, step: P::Step, k: usize, adjoint: P::Item) {
        self.0.give_back(step, k, adjoint);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn abandon(self, step: P::Step) {
        self.0.abandon(step);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn column(self) -> Column<P::Contiguous> {
        self.0.column()
    }
}
