//! Iterators whose items tell where their cells are, by an address or by a key.

use crate::engine::{
    Cell, Container, Drawn, Either, Inert, Live, Mode, No, Plan, Pulled, ReadOnly, Shadow, Stream,
    StreamBack, Streams, Tape, Terminal, Yes,
};
use core::marker::PhantomData;

pub trait Seeker: Copy + 'static {
    type Item: Shadow;
    /// What the reverse needs about an item.
    type Cells: Copy;
    /// A seeker without cells, and the record of no item.
    fn none() -> (Self, Self::Cells);
    fn give_back(cells: Self::Cells, adjoint: Self::Item);
}

pub trait Finds<V>: Seeker {
    fn find(self, tape: &impl Mode, item: &V) -> (Self::Item, Self::Cells);
}

/// The shadow of such an iterator. It stays the same however far that has come.
#[derive(Clone, Copy)]
pub struct Seeking<F>(pub F);

impl<F: Seeker> Shadow for Seeking<F> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const INERT: bool = F::Item::INERT;
    const CONTENTS: crate::engine::Contents = F::Item::CONTENTS;
    const MAY_BE_CONSTANT: bool = false;
    fn zero() -> Self {
        Self(F::none().0)
    }
}
impl<F: Seeker> Live for Seeking<F> {}
impl<F: Seeker> Terminal for Seeking<F> {}
impl<F: Seeker<Item: Inert>> Inert for Seeking<F> {}
impl<F: Seeker<Item: ReadOnly>> ReadOnly for Seeking<F> {}

impl<I, F: Seeker> Container<I> for Seeking<F> {
    type Iterator = Self;
    fn start(self, _: &Tape, _: &I) -> (Self, Cell<Self>) {
        (self, Cell::NULL)
    }
}

impl<I: Iterator, F: Finds<I::Item>> Streams<I> for Seeking<F> {
    type Stream = Sought<Self, F>;
    fn stream(self, _: &impl Mode, _: &I) -> Self::Stream {
        self.sought()
    }
}

/// The stream and the plan of a [`Seeking`] that was made from a `Source`.
#[derive(Clone, Copy)]
pub struct Sought<Source, F>(F, PhantomData<Source>);

impl<F> Seeking<F> {
    pub fn sought<Source>(self) -> Sought<Source, F> {
        Sought(self.0, PhantomData)
    }
}

impl<I: Iterator, Source: Shadow, F: Finds<I::Item>> Stream<I> for Sought<Source, F> {
    type Plan = Self;

    fn plan(&self, _: &impl Mode, _: &I, _: bool, _: usize) -> Self {
        *self
    }

    #[inline]
    fn next(&mut self, tape: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self> {
        let Some(item) = iterator.next() else { return (None, F::none().1) };
        let (shadow, cells) = self.0.find(tape, &item);
        (Some((item, shadow)), cells)
    }
}

impl<I: DoubleEndedIterator, Source: Shadow, F: Finds<I::Item>> StreamBack<I>
    for Sought<Source, F>
{
    fn pull_back(&mut self, tape: &Either, iterator: &mut I) -> Pulled<I::Item, Self> {
        let plan: Self = *self;
        self.pull(tape, &mut iterator.rev(), plan, 0)
    }
}

impl<Source: Shadow, F: Seeker> Plan for Sought<Source, F> {
    type Source = Source;
    type Item = F::Item;
    type Step = F::Cells;
    type Contiguous = No;
    type Pointing = No;
    type Sliding = No;

    #[inline]
    fn give_back(self, cells: F::Cells, _: usize, adjoint: F::Item) {
        F::give_back(cells, adjoint);
    }
}
