//! The shadows of the items that a loop draws from an iterator.

mod borrowed;
mod constant;
mod container;
mod cursor;
mod fed;
mod flow;
mod lockstep;
mod walk;

pub use constant::*;
pub use container::*;
pub use cursor::*;
pub use fed::*;
pub use flow::*;
pub use lockstep::*;
pub use walk::*;

use super::{Cell, Column, Either, Flag, Keep, Mode, Shadow, WithItem, defer};

/// The shadow of something that iterates as `I`.
#[diagnostic::on_unimplemented(
    message = "iterating over this has no derivative",
    note = "collect it into a `Vec` first, or wrap it in `without_derivative(..)`"
)]
pub trait Feeds<I: Iterator>: Shadow {
    /// Whether the iterator is a [`Flow`], in place of the one that the function has.
    const IS_FLOW: bool = false;
    type Feed: Feed<I, Plan: Plan<Source = Self>>;
    fn feed(self, tape: &impl Mode, iterator: &I) -> Self::Feed;

    /// The shadow of the iterator once an item has been taken from its back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shortened(self) -> Self {
        self
    }
}

pub type PlanOf<S, I> = <<S as Feeds<I>>::Feed as Feed<I>>::Plan;
/// The shadow of the items of an iterator `I` whose shadow is `S`.
pub type ItemOf<S, I> = <PlanOf<S, I> as Plan>::Item;

/// An item, and a cell with its shadow. Whoever uses the item adds its adjoint to that cell.
pub type Pulled<T, P> = Option<(T, Cell<<P as Plan>::Item>)>;

pub trait Feed<I: Iterator> {
    type Plan: Plan;
    /// What the reverse needs about the whole loop. That may include up to `trips` values.
    fn plan(&self, tape: &impl Mode, iterator: &I, keep: Keep, trips: usize) -> Self::Plan;
    fn next(&mut self, tape: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self::Plan>;

    /// Draws item `k` for a [`Flow`], and [defers](defer) the reverse.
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

/// A feed that can also be drawn from at the back.
pub trait FeedBack<I: Iterator>: Feed<I> {
    fn pull_back(&mut self, tape: &Either, iterator: &mut I) -> Pulled<I::Item, Self::Plan>;
}

/// An item with its shadow, and the record of drawing it, or of finding that there is none.
pub type Drawn<T, P> = (Option<(T, <P as Plan>::Item)>, <P as Plan>::Step);

pub trait Plan: Copy {
    type Source: Shadow;
    type Item: Shadow;
    type Step: Copy;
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

/// [`Feed::next`], with the item's type known before the shadow's is.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn draw<I: Iterator, F: Feed<I>>(
    tape: &impl Mode,
    feed: &mut F,
    iterator: &mut I,
) -> Drawn<I::Item, F::Plan> {
    feed.next(tape, iterator)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn abandon<P: Plan>(plan: P, last: Option<P::Step>) {
    if let Some(step) = last {
        plan.abandon(step);
    }
}
