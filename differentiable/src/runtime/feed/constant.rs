//! Iterators whose items are all constants.

use super::{Drawn, Feed, FeedBack, Feeds, Plan, Pulled};
use crate::runtime::{Constant, Either, Keep, Mode, Nil, No, Shadow};
use core::marker::PhantomData;

/// The feed and the plan of constants.
#[derive(Clone, Copy)]
pub struct ConstantItems<Source, Item>(PhantomData<(Source, Item)>);

impl<I: Iterator, Why: Copy + 'static> Feeds<I> for Constant<Why> {
    type Feed = ConstantItems<Self, Self>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn feed(self, _: &impl Mode, _: &I) -> Self::Feed {
        ConstantItems(PhantomData)
    }
}

impl<I: Iterator> Feeds<I> for () {
    type Feed = ConstantItems<(), Nil>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn feed(self, _: &impl Mode, _: &I) -> Self::Feed {
        ConstantItems(PhantomData)
    }
}

impl<I: Iterator, Source: Shadow, Item: Shadow> Feed<I> for ConstantItems<Source, Item> {
    type Plan = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plan(&self, _: &impl Mode, _: &I, _: Keep, _: usize) -> Self {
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
    type Contiguous = No;
    type Pointing = No;
    type Sliding = No;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn give_back(self, (): (), _: usize, _: Item) {}
}

impl<I: DoubleEndedIterator, Source: Shadow, Item: Shadow> FeedBack<I>
    for ConstantItems<Source, Item>
{
    #[inline]
    fn pull_back(&mut self, tape: &Either, iterator: &mut I) -> Pulled<I::Item, Self> {
        iterator.next_back().map(|item| (item, tape.cell(Item::zero())))
    }
}
