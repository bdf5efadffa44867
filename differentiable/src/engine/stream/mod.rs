//! The shadows of the items that a loop draws from an iterator.

mod borrowed;
mod constant;
mod container;
mod cursor;
mod flow;
mod lockstep;
mod own;
mod streamed;
mod walk;

pub use container::*;
pub use cursor::*;
pub use flow::*;
pub use lockstep::*;
pub use own::IteratorRule;
pub use streamed::*;
pub use walk::*;

use super::{Cell, Column, Either, Flag, Mode, Outlook, Probe, Shadow, WithItem, defer};

/// The shadow of something that iterates as `I`.
#[diagnostic::on_unimplemented(
    message = "iterating over this has no derivative",
    note = "collect it into a `Vec` first, or wrap it in `without_derivative(..)`"
)]
pub trait Streams<I: Iterator>: Shadow {
    /// Whether the iterator is a [`Flow`], in place of the one that the function has.
    const IS_FLOW: bool = false;
    type Stream: Stream<I, Plan: Plan<Source = Self>>;
    fn stream(self, tape: &impl Mode, iterator: &I) -> Self::Stream;

    /// The same for a shadow that stays in `cell`, where a user's iterator keeps its state.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stream_at(cell: Cell<Self>, tape: &impl Mode, iterator: &I) -> Self::Stream {
        cell.get().stream(tape, iterator)
    }

    /// The shadow of the iterator once an item has been taken from its back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shortened(self) -> Self {
        self
    }
}

pub type PlanOf<S, I> = <<S as Streams<I>>::Stream as Stream<I>>::Plan;
/// The shadow of the items of an iterator `I` whose shadow is `S`.
pub type ItemOf<S, I> = <PlanOf<S, I> as Plan>::Item;

/// An item, and a cell with its shadow. Whoever uses the item adds its adjoint to that cell.
pub type Pulled<T, P> = Option<(T, Cell<<P as Plan>::Item>)>;

pub trait Stream<I: Iterator> {
    type Plan: Plan;
    /// What the reverse needs about the whole loop. That may include up to `trips` values.
    fn plan(&self, tape: &impl Mode, iterator: &I, keep: bool, trips: usize) -> Self::Plan;
    fn next(&mut self, tape: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self::Plan>;

    /// Draws item `k` for a [`Flow`], and defers the reverse.
    #[inline]
    fn pull(
        &mut self,
        tape: &Either,
        iterator: &mut I,
        plan: Self::Plan,
        k: usize,
    ) -> Pulled<I::Item, Self::Plan> {
        let (item, step) = self.next(tape, iterator);
        let item = item.map(|(value, shadow)| (value, tape.cell(shadow)));
        let recorded = size_of_val(&step) != 0;
        match item {
            Some((_, cell)) if recorded || <<Self::Plan as Plan>::Item as Shadow>::Floats::SET => {
                defer(tape, move || plan.give_back(step, k, cell.take()));
            }
            None if recorded => defer(tape, move || plan.abandon(step)),
            _ => {}
        }
        item
    }
}

/// A stream that can also be drawn from at the back.
pub trait StreamBack<I: Iterator>: Stream<I> {
    fn pull_back(&mut self, tape: &Either, iterator: &mut I) -> Pulled<I::Item, Self::Plan>;
}

/// An item with its shadow, and the record of drawing it, or of finding that there is none.
pub type Drawn<T, P> = (Option<(T, <P as Plan>::Item)>, <P as Plan>::Step);

pub trait Plan: Copy {
    type Source: Shadow;
    type Item: Shadow;
    type Step: Copy;
    /// The step, if it never holds anything.
    const EMPTY_STEP: Option<Self::Step> = None;
    /// Whether [`Plan::column`] holds the items' values.
    type Contiguous: Flag;
    /// Whether each item points one cell further than the last.
    type Pointing: Flag;
    /// Whether each item is a slice that starts one cell further than the last.
    type Sliding: Flag;

    /// The reverse of drawing item `k`.
    fn give_back(self, step: Self::Step, k: usize, adjoint: Self::Item);

    /// The reverse of a draw that gave no item, or one that the loop did not use.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn abandon(self, _step: Self::Step) {}

    /// The adjoint of what was iterated over, once every item has been given back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn source(self) -> Self::Source {
        Shadow::zero()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn column(self) -> Column<Self::Contiguous> {
        Column::EMPTY
    }

    /// How an element of an item moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element_motion(self) -> WithItem<Self::Sliding> {
        WithItem::NEW
    }

    /// How a place behind an item moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn motion(self) -> WithItem<Self::Pointing> {
        WithItem::NEW
    }
}

/// [`Stream::next`], with the item's type known before the shadow's is.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn draw<I: Iterator, F: Stream<I>>(
    tape: &impl Mode,
    stream: &mut F,
    iterator: &mut I,
    outlook: Outlook,
) -> Drawn<I::Item, F::Plan> {
    if let (Outlook::End, Some(step)) = (outlook, F::Plan::EMPTY_STEP) {
        return (None, step);
    }
    let drawn: Drawn<I::Item, F::Plan> = stream.next(tape, iterator);
    outlook.confirm(drawn.0.is_some());
    drawn
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn abandon<P: Plan>(plan: P, last: Option<P::Step>) {
    if let Some(step) = last {
        plan.abandon(step);
    }
}

/// An iterator of std's whose `size_hint` is its length, and whose end has no effect.
pub trait CertainLength {}
impl<T> CertainLength for core::slice::Iter<'_, T> {}
impl<T> CertainLength for core::slice::IterMut<'_, T> {}
impl<T> CertainLength for core::ops::Range<T> {}
impl<T> CertainLength for core::ops::RangeFrom<T> {}
impl<I: CertainLength> CertainLength for core::iter::Copied<I> {}

impl<I: CertainLength> Probe<I, 0> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has_certain_length(&self) -> bool {
        true
    }
}

impl<I> Probe<I, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has_certain_length(&self) -> bool {
        false
    }
}
