//! How a consumer draws its items: as a `for` loop does, so that a cursor records nothing.

use crate::engine::{Any, ItemOf, Mode, Plan, PlanOf, Run, Shadow, Stream, Streams, Trace};

/// More records than this get no room before they are made, as a hint may be endless.
const EAGER_RECORDS: usize = 1 << 20;

/// [`Streams`], with a name for the items' shadow.
pub trait Yields<I: Iterator, E>: Streams<I, Stream: Stream<I, Plan: Plan<Item = E>>> {}
impl<I: Iterator, S: Streams<I>> Yields<I, ItemOf<S, I>> for S {}

/// Yields each item with its shadow.
pub struct Draws<'t, M, I: Iterator, S: Streams<I>> {
    tape: &'t M,
    iterator: I,
    stream: S::Stream,
    plan: PlanOf<S, I>,
    steps: Trace<<PlanOf<S, I> as Plan>::Step>,
    /// The draw that found no item.
    end: Option<<PlanOf<S, I> as Plan>::Step>,
}

/// How many records to make room for, when all of `iterator` will be drawn.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn expected(iterator: &impl Iterator) -> usize {
    iterator.size_hint().0.min(EAGER_RECORDS)
}

impl<'t, M: Mode, I: Iterator, S: Streams<I>> Draws<'t, M, I, S> {
    /// For a consumer that means to draw every item.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn all(tape: &'t M, shadow: S, iterator: I) -> Self {
        Self::new(tape, shadow, expected(&iterator), iterator)
    }

    /// For a consumer that may stop at the first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn some(tape: &'t M, shadow: S, iterator: I) -> Self {
        Self::new(tape, shadow, 1, iterator)
    }

    /// With room for the records of so many `trips`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(tape: &'t M, shadow: S, trips: usize, iterator: I) -> Self {
        let stream = shadow.stream(tape, &iterator);
        let plan = stream.plan(tape, &iterator, false, 0);
        Self { tape, iterator, stream, plan, steps: Trace::new(tape, trips), end: None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(self) -> Drawing<PlanOf<S, I>> {
        Drawing { plan: self.plan, steps: self.steps.finish(), end: self.end }
    }
}

impl<M: Mode, I: Iterator, S: Streams<I>> Iterator for Draws<'_, M, I, S> {
    type Item = (I::Item, ItemOf<S, I>);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        if self.end.is_some() {
            return None;
        }
        let (item, step) = self.stream.next(self.tape, &mut self.iterator);
        match item {
            Some(_) => self.steps.push(self.tape, step),
            None => self.end = Some(step),
        }
        item
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.end.is_some() { (0, Some(0)) } else { self.iterator.size_hint() }
    }
}

/// The record of [`Draws`].
#[derive(Clone, Copy)]
pub struct Drawing<P: Plan> {
    plan: P,
    steps: Run<P::Step>,
    end: Option<P::Step>,
}

impl<P: Plan> Drawing<P> {
    /// Gives back each item, last first. `adjoint` has the item's number, and says `None` if it was
    /// not used. Returns the adjoint of what was iterated over.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reverse(self, mut adjoint: impl FnMut(usize) -> Option<P::Item>) -> Any<P::Source> {
        if let Some(step) = self.end {
            self.plan.abandon(step);
        }
        for (k, step) in self.steps.backwards() {
            match adjoint(k) {
                Some(adjoint) => self.plan.give_back(step, k, adjoint),
                None => self.plan.abandon(step),
            }
        }
        Any(self.plan.source())
    }
}

/// A rule's tuple of shadows, in which only the receiver's has an adjoint.
pub trait Leading<First> {
    fn led_by(first: First) -> Self;
}

impl<First> Leading<First> for (First,) {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn led_by(first: First) -> Self {
        (first,)
    }
}

impl<First, Second: Shadow> Leading<First> for (First, Second) {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn led_by(first: First) -> Self {
        (first, Second::zero())
    }
}

/// Declares the markers of rules that `#[rules]` cannot write. Users call those with a turbofish,
/// so their shadows' types are parameters of the trait, which a marker would leave unknown.
macro_rules! markers {
    ($name:ident: $($marker:ident),*) => {
        pub trait $name {
            $(fn $marker(&self) -> $crate::engine::Found<$crate::engine::ByValue> {
                $crate::engine::Found::NEW
            })*
        }
        impl<I: Iterator> $name for I {}
    };
}
pub(super) use markers;
