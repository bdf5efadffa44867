//! Draws from a user's `Iterator`, by the derivative of its `next`.

use super::{Drawn, Plan, Stream, Streams};
use crate::engine::{
    Cell, Derived, Erased, Maybe, Mirror, Mode, Mut, No, Pullback, Shadow, ShadowOf,
};
use core::marker::PhantomData;

/// The derivative of a user's `Iterator`.
pub trait IteratorRule: Iterator + Mirror {
    type ItemShadow: Shadow;
    #[expect(clippy::type_complexity, reason = "the form of every rule")]
    fn rule<M: Mode>(
        &mut self,
        tape: &M,
        shadows: (Mut<Self::Shadow>,),
    ) -> (Option<Self::Item>, Maybe<Self::ItemShadow>, Step<Self::Shadow, Self::ItemShadow>);
}

type Step<S, Item> = Erased<Maybe<Item>, (Mut<S>,)>;

/// The stream and the plan: the cell of the iterator's shadow.
#[derive(Clone, Copy)]
pub struct Stepping<S, Item>(Cell<S>, PhantomData<Item>);

/// It is not `Clone`, as a clone would need a cell of its own.
pub struct OwnStream<S, Item>(Stepping<S, Item>);

impl<S: Derived, I: IteratorRule<Shadow = S>> Streams<I> for S {
    type Stream = OwnStream<S, I::ItemShadow>;
    #[inline]
    fn stream(self, tape: &impl Mode, iterator: &I) -> Self::Stream {
        Self::stream_at(tape.cell(self), tape, iterator)
    }
    #[inline]
    fn stream_at(cell: Cell<S>, _: &impl Mode, _: &I) -> Self::Stream {
        OwnStream(Stepping(cell, PhantomData))
    }
}

impl<I: IteratorRule> Stream<I> for OwnStream<ShadowOf<I>, I::ItemShadow> {
    type Plan = Stepping<ShadowOf<I>, I::ItemShadow>;
    #[inline]
    fn plan(&self, _: &impl Mode, _: &I, _: bool, _: usize) -> Self::Plan {
        self.0
    }
    #[inline]
    fn next(&mut self, tape: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self::Plan> {
        let (item, Maybe(shadow), step) = iterator.rule(tape, (Mut::new(self.0.0),));
        (item.map(|item| (item, shadow)), step)
    }
}

impl<S: Shadow, Item: Shadow> Plan for Stepping<S, Item> {
    type Source = S;
    type Item = Item;
    type Step = Step<S, Item>;
    type Contiguous = No;
    type Pointing = No;
    type Sliding = No;
    #[inline]
    fn give_back(self, step: Self::Step, _: usize, adjoint: Item) {
        step.run(Maybe(adjoint));
    }
    #[inline]
    fn abandon(self, step: Self::Step) {
        step.run(Shadow::zero());
    }
    #[inline]
    fn source(self) -> S {
        self.0.take()
    }
}
