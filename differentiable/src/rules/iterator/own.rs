//! The derivatives of a user's `IntoIterator`, `Sum`, `Product`, `FromIterator` and `Extend`.

use super::sources::Starts;
use crate::engine::{
    Any, AsRule, ByMut, Cursor, EachMut, EachRef, EachValue, Either, Erased, Found, ItemOf, Mirror,
    Mode, Mut, OfTrait, Probe, Pullback, SameResult, Shadow, Streams, Tied, erased,
};
use crate::rules::cells::Outcome;
use crate::rules::{Varying, functions};
use core::marker::PhantomData;
use core::{array, slice};
use differentiable_macros::rules;

/// Stands in a signature for one of std's iterators. They have no shadow of their own accord, because that
/// of a constant would not do.
pub struct Iterating<I>(PhantomData<I>);

macro_rules! iterators {
    ($([$($generics:tt)*] $iterator:ty: $each:ty;)*) => {$(
        impl<T: Mirror, $($generics)*> Mirror for Iterating<$iterator> {
            type Shadow = Cursor<T::Shadow, $each>;
        }
    )*};
}
iterators! {
    [] slice::Iter<'_, T>: EachRef;
    [] slice::IterMut<'_, T>: EachMut;
    [] alloc::vec::IntoIter<T>: EachValue;
    [const N: usize] array::IntoIter<T, N>: EachValue;
}

pub trait IntoIteratorRule: IntoIterator + Sized {
    type From: Shadow;
    type Shadow: Shadow;
    fn rule<M: Mode>(
        self,
        tape: &M,
        shadows: (Self::From,),
    ) -> Outcome<Self::IntoIter, Self::Shadow, (Self::From,)>;
}

/// The `How` of a user's impl.
pub struct Own;

#[diagnostic::do_not_recommend]
impl<C: IntoIteratorRule<From = S>, S: Varying> Starts<C, Own> for S {
    type Iterator = C::Shadow;
    type Pullback = Erased<C::Shadow, (Any<S>,)>;
    #[inline]
    fn started(self, tape: &impl Mode, container: C) -> (C::IntoIter, C::Shadow, Self::Pullback) {
        let (iterator, shadow, pullback) = container.rule(tape, (self,));
        (iterator, shadow, erased(tape, move |seed| (Any(pullback.run(seed).0),)))
    }
}

/// What a loop does first with what may be a user's collection.
#[rules]
fn iterated<C: IntoIterator, M: Mode, S: Starts<C, How>, How>(
    tape: &M,
    (Any(shadow),): (Any<S>,),
    container: C,
) -> (C::IntoIter, S::Iterator, S::Pullback) {
    shadow.started(tape, container)
}

/// `probe(&value).iterating(iterated)` is the rule for the value's type. The loop itself opens any other.
impl<C: IntoIteratorRule> Probe<C, 0> {
    #[inline]
    pub fn iterating(&self, rule: iterated) -> iterated {
        rule
    }
}
impl<C> Probe<C, 1> {
    #[inline]
    pub fn iterating(&self, _: iterated) -> functions::identity {
        functions::identity
    }
}

/// The traits of std that make a value from items, as types.
pub mod consumer {
    pub struct Sum;
    pub struct Product;
    pub struct FromIterator;
}

/// The derivative of a user's impl of the [`consumer`] `Trait`, for items `A`.
pub trait ConsumerRule<Trait, A>: Mirror + Sized {
    fn consume<I: Iterator<Item = A>, S: Streams<I>, M: Mode>(
        tape: &M,
        shadows: (Any<S>,),
        items: I,
    ) -> Outcome<Self, Self::Shadow, (Any<S>,)>;
}

/// The shadow of an iterator `I`, of which the [`consumer`] `Trait` can make a `B`. `How` says whose rule that is.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate making a `{B}` from these items",
    note = "add `#[differentiable]` to its impl of `Sum`, `Product` or `FromIterator`, or write a loop"
)]
pub trait Consumable<Trait, I, B, How>: Shadow {
    type Shadow: Shadow;
    fn consumed(self, tape: &impl Mode, items: I) -> Outcome<B, Self::Shadow, (Any<Self>,)>;
}

#[diagnostic::do_not_recommend]
impl<Trait, I: Iterator, B: ConsumerRule<Trait, I::Item>, S: Streams<I>>
    Consumable<Trait, I, B, Own> for S
where
    ItemOf<S, I>: Varying,
{
    type Shadow = B::Shadow;
    #[inline]
    fn consumed(self, tape: &impl Mode, items: I) -> Outcome<B, B::Shadow, (Any<S>,)> {
        B::consume(tape, (Any(self),), items)
    }
}

/// The derivative of a user's `Extend<A>`.
#[expect(clippy::type_complexity, reason = "the form of every rule")]
pub trait ExtendRule<A>: Mirror {
    fn rule<I: IntoIterator<Item = A>, S: Streams<I::IntoIter>, M: Mode>(
        &mut self,
        tape: &M,
        shadows: (Mut<Self::Shadow>, Any<S>),
        items: I,
    ) -> Outcome<(), (), (Mut<Self::Shadow>, Any<S>)>;
}

#[expect(clippy::type_complexity, reason = "the form of every rule")]
pub trait ExtendMethod<A>: ExtendRule<A> {
    fn __has2_extend(&self) -> Found<ByMut, OfTrait<SameResult, PhantomData<A>>, AsRule> {
        Found::NEW
    }

    #[inline]
    fn __rule2_extend<I: IntoIterator<Item = A>, S: Streams<I::IntoIter>>(
        &mut self,
        tape: Tied<Either, PhantomData<A>>,
        shadows: (Mut<Self::Shadow>, Any<S>),
        items: I,
    ) -> Outcome<(), (), (Mut<Self::Shadow>, Any<S>)> {
        self.rule(tape.0, shadows, items)
    }
}
impl<T: ExtendRule<A>, A> ExtendMethod<A> for T {}
