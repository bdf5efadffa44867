//! Draws from an iterator whose shadow is a [`Cursor`].

use super::{Cursor, Drawn, Plan, Pulled, Stop, Stream, StreamBack, Streams};
use crate::engine::{And, Cell, Column, Either, Flag, Mode, Not, Shadow, When, defer};
use core::marker::PhantomData;

/// The stream of a [`Cursor`] that was made from a `Source`.
#[derive(Clone)]
pub struct Walk<Source, S: Shadow, Each, Adjacent> {
    cursor: Cursor<S, Each, Adjacent>,
    position: usize,
    source: PhantomData<Source>,
}

/// The plan of a [`Walk`]: it records nothing for an item.
#[derive(Clone, Copy)]
pub struct Walked<Source, S: Shadow, Each: Stop<S>, Adjacent: Flag> {
    first: Cell<S>,
    stride: When<Not<Adjacent>, isize>,
    column: Column<Contiguous<S, Each, Adjacent>>,
    source: PhantomData<Source>,
}

type Contiguous<S, Each, Adjacent> =
    And<And<Adjacent, <Each as Stop<S>>::Reads>, <S as Shadow>::Real>;

impl<S: Shadow, Each, Adjacent> Cursor<S, Each, Adjacent> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn walk<Source>(self, left: usize) -> Walk<Source, S, Each, Adjacent> {
        Walk { position: self.position(left), cursor: self, source: PhantomData }
    }
}

impl<S: Shadow, Each: Stop<S>, Adjacent> Cursor<S, Each, Adjacent> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn item(&self, tape: &impl Mode, at: usize) -> Each::Item {
        let width = self.width.min(self.elements.count().wrapping_sub(at));
        Each::item(tape, self.elements.part(at, width))
    }
}

impl<I, Source: Shadow, S: Shadow, Each: Stop<S>, Adjacent: Flag> StreamBack<I>
    for Walk<Source, S, Each, Adjacent>
where
    I: DoubleEndedIterator + ExactSizeIterator,
{
    #[inline]
    fn pull_back(&mut self, tape: &Either, iterator: &mut I) -> Pulled<I::Item, Self::Plan> {
        let item = iterator.next_back()?;
        let at = self
            .position
            .wrapping_add_signed(self.cursor.stride.wrapping_mul(iterator.len() as isize));
        let (element, cell) =
            (self.cursor.elements.start().at(at), tape.cell(self.cursor.item(tape, at)));
        if <Each::Item as Shadow>::Floats::SET {
            defer(tape, move || Each::give_back(element, cell.take()));
        }
        Some((item, cell))
    }
}

impl<I: Iterator, Source: Shadow, S: Shadow, Each: Stop<S>, Adjacent: Flag> Stream<I>
    for Walk<Source, S, Each, Adjacent>
{
    type Plan = Walked<Source, S, Each, Adjacent>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plan(&self, tape: &impl Mode, _: &I, keep: bool, trips: usize) -> Self::Plan {
        let values = self.cursor.values.skip::<S>(self.position);
        let first = self.cursor.elements.start().at(self.position);
        Walked {
            first,
            stride: When::new(|| self.cursor.stride),
            column: Column::new::<S>(tape, keep, values, trips),
            source: PhantomData,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self, tape: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self::Plan> {
        let item = iterator.next().map(|item| {
            let at = self.position;
            self.position =
                at.wrapping_add_signed(if Adjacent::SET { 1 } else { self.cursor.stride });
            (item, self.cursor.item(tape, at))
        });
        (item, ())
    }
}

impl<Source: Shadow, S: Shadow, Each: Stop<S>, Adjacent: Flag> Plan
    for Walked<Source, S, Each, Adjacent>
{
    type Source = Source;
    type Item = Each::Item;
    type Step = ();
    const EMPTY_STEP: Option<()> = Some(());
    type Contiguous = Contiguous<S, Each, Adjacent>;
    type Pointing = And<Adjacent, Each::Points>;
    type Sliding = And<Adjacent, Each::Slices>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn give_back(self, (): (), k: usize, adjoint: Each::Item) {
        Each::give_back(self.first.offset(self.stride.get().unwrap_or(1) * k as isize), adjoint);
    }

    /// An array or an option holds its elements by value. It was copied to the cells that start at `first`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn source(self) -> Source {
        if Source::Floats::SET { self.first.part::<Source>(0).get() } else { Source::zero() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn column(self) -> Column<Self::Contiguous> {
        self.column
    }
}

impl<I: ExactSizeIterator, S: Shadow, Each: Stop<S>, Adjacent: Flag> Streams<I>
    for Cursor<S, Each, Adjacent>
{
    type Stream = Walk<Self, S, Each, Adjacent>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stream(self, _: &impl Mode, iterator: &I) -> Self::Stream {
        self.walk(iterator.len())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shortened(mut self) -> Self {
        self.stops -= 1;
        self
    }
}
