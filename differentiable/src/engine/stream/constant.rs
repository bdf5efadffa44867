//! Iterators whose items are all constants.

use super::{Drawn, Plan, Pulled, Stream, StreamBack, Streams};
use crate::engine::{Constant, Either, Mode, Nil, No, Shadow};
use core::marker::PhantomData;

/// The stream and the plan of constants.
#[derive(Clone, Copy)]
pub struct ConstantItems<Source, Item>(PhantomData<(Source, Item)>);

impl<I: Iterator, Why: Copy + 'static> Streams<I> for Constant<Why> {
    type Stream = ConstantItems<Self, Self>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stream(self, _: &impl Mode, _: &I) -> Self::Stream {
        ConstantItems(PhantomData)
    }
}

impl<I: Iterator> Streams<I> for () {
    type Stream = ConstantItems<(), Nil>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stream(self, _: &impl Mode, _: &I) -> Self::Stream {
        ConstantItems(PhantomData)
    }
}

impl<I: Iterator, Source: Shadow, Item: Shadow> Stream<I> for ConstantItems<Source, Item> {
    type Plan = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plan(&self, _: &impl Mode, _: &I, _: bool, _: usize) -> Self {
        *self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self, _: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self> {
        (iterator.next().map(|item| (item, Item::zero())), ())
    }
}

impl<Source: Shadow, Item: Shadow> Plan for ConstantItems<Source, Item> {
    type Source = Source;
    type Item = Item;
    type Step = ();
    const EMPTY_STEP: Option<()> = Some(());
    type Contiguous = No;
    type Pointing = No;
    type Sliding = No;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn give_back(self, (): (), _: usize, _: Item) {}
}

impl<I: DoubleEndedIterator, Source: Shadow, Item: Shadow> StreamBack<I>
    for ConstantItems<Source, Item>
{
    #[inline]
    fn pull_back(&mut self, tape: &Either, iterator: &mut I) -> Pulled<I::Item, Self> {
        iterator.next_back().map(|item| (item, tape.cell(Item::zero())))
    }
}
