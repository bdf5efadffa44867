//! `zip` and `chain`. Two constants give std's adaptor and a constant; anything else a [`Flow`].

use super::stage::{Pairing, Recasting, Staged};
use crate::engine::{
    Any, Constant, Either, Ended, Erased, Flag, Flow, Flowing, ItemOf, Live, Lockstep, Mirror,
    Mode, Nil, No, Or, Plan, Shadow, Streamed, Streams, Yes, erased,
};
use core::{iter, marker::PhantomData};
use differentiable_macros::rules;

pub trait Liveness {
    type Live: Flag;
}
impl<S: Live> Liveness for S {
    type Live = Yes;
}
impl<Why> Liveness for Constant<Why> {
    type Live = No;
}

type EitherLive<A, B> = Or<<A as Liveness>::Live, <B as Liveness>::Live>;

/// The shadow that two runs of items `T` share, by whether either has a live one.
pub trait Common<T> {
    type Shadow: Shadow;
}
impl<T: Mirror> Common<T> for Yes {
    type Shadow = T::Shadow;
}
impl<T> Common<T> for No {
    type Shadow = Nil;
}

/// Two iterators with their shadows, joined by the adaptor `Self`.
pub trait Join<'t, Live, I, A, J, B> {
    type Iterator;
    type Shadow: Shadow;
    fn join(
        tape: &'t Either,
        first: (I, A),
        second: (J, B),
    ) -> Outcome<Self::Iterator, Self::Shadow, A, B>;
}

pub type Outcome<I, S, A, B> = (I, S, Erased<S, (Any<A>, Any<B>)>);

pub struct Zip;
pub struct Chain;

macro_rules! of_constants {
    ($($name:ident $method:ident $bound:path;)*) => {$(
        impl<I: Iterator, A: Shadow, J: $bound, B: Shadow> Join<'_, No, I, A, J, B> for $name {
            type Iterator = iter::$name<I, J>;
            type Shadow = Nil;
            #[inline]
            fn join(tape: &Either, first: (I, A), second: (J, B)) -> Outcome<Self::Iterator, Nil, A, B> {
                (first.0.$method(second.0), Nil::zero(), erased(tape, |_| Shadow::zero()))
            }
        }
    )*};
}
of_constants! {
    Zip zip Iterator;
    Chain chain Iterator<Item = I::Item>;
}

/// Either operand may be an array or an option, whose adjoint goes back by value.
#[inline]
pub fn flow<'t, I: Iterator, A: Streams<I>, J: Iterator, B: Streams<J>, P, E: Shadow>(
    tape: &'t Either,
    first: (I, A),
    second: (J, B),
    join: impl FnOnce(Streamed<'t, I, A>, Streamed<'t, J, B>) -> P,
) -> Outcome<Flow<'t, P>, Flowing<E>, A, B> {
    let (first, second) =
        (Streamed::new(tape, first.1, first.0), Streamed::new(tape, second.1, second.0));
    let plans = (first.plan(), second.plan());
    let back = move |_| (Any(plans.0.source()), Any(plans.1.source()));
    (Flow::new(tape, join(first, second)), Shadow::zero(), erased(tape, back))
}

impl<'t, I: Iterator, A: Streams<I>, J: Iterator, B: Streams<J>> Join<'t, Yes, I, A, J, B> for Zip {
    type Iterator = Flow<
        't,
        Staged<'t, Lockstep<Streamed<'t, I, A>, Streamed<'t, J, B>, Ended<I, J>>, Pairing>,
    >;
    type Shadow = Flowing<(ItemOf<A, I>, ItemOf<B, J>)>;
    #[inline]
    fn join(
        tape: &'t Either,
        first: (I, A),
        second: (J, B),
    ) -> Outcome<Self::Iterator, Self::Shadow, A, B> {
        flow(tape, first, second, |first, second| {
            Staged::new(tape, Lockstep::new(first, second), Pairing)
        })
    }
}

type Link<'t, I, S, E> = Staged<'t, Streamed<'t, I, S>, Recasting<E>>;

impl<'t, I: Iterator, A: Streams<I>, J: Iterator<Item = I::Item>, B: Streams<J>, E: Shadow>
    Join<'t, Yes, I, A, J, B> for Chain
where
    ItemOf<A, I>: Liveness,
    ItemOf<B, J>: Liveness,
    EitherLive<ItemOf<A, I>, ItemOf<B, J>>: Common<I::Item, Shadow = E>,
{
    type Iterator = Flow<'t, iter::Chain<Link<'t, I, A, E>, Link<'t, J, B, E>>>;
    type Shadow = Flowing<E>;
    #[inline]
    fn join(
        tape: &'t Either,
        first: (I, A),
        second: (J, B),
    ) -> Outcome<Self::Iterator, Self::Shadow, A, B> {
        flow(tape, first, second, |first, second| {
            Staged::new(tape, first, Recasting(PhantomData)).chain(Staged::new(
                tape,
                second,
                Recasting(PhantomData),
            ))
        })
    }
}

/// The shadow `Self` of an iterator `I`, which can be joined with a `J` whose shadow is `B`.
#[diagnostic::on_unimplemented(
    message = "joining these iterators has no derivative",
    note = "collect them into `Vec`s first, or wrap them in `without_derivative(..)`"
)]
pub trait Joins<'t, How, I, J, B>: Shadow {
    type Iterator;
    type Shadow: Shadow;
    fn joined(
        self,
        tape: &'t impl Mode,
        first: I,
        second: (J, B),
    ) -> Joined<'t, How, I, Self, J, B>;
}

pub type Joined<'t, How, I, A, J, B> =
    Outcome<<A as Joins<'t, How, I, J, B>>::Iterator, <A as Joins<'t, How, I, J, B>>::Shadow, A, B>;

impl<'t, How, I, J, A: Shadow + Liveness, B: Liveness> Joins<'t, How, I, J, B> for A
where
    How: Join<'t, EitherLive<A, B>, I, A, J, B>,
{
    type Iterator = How::Iterator;
    type Shadow = How::Shadow;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn joined(self, tape: &'t impl Mode, first: I, second: (J, B)) -> Joined<'t, How, I, A, J, B> {
        How::join(tape.either(), (first, self), second)
    }
}

#[rules]
impl<I: Iterator> Joining<I> for I {
    #[result(SameItems)]
    fn zip<'t, U: IntoIterator, M: Mode, A: Joins<'t, Zip, I, U::IntoIter, B>, B>(
        self,
        tape: &'t M,
        (Any(a), Any(b)): (Any<A>, Any<B>),
        other: U,
    ) -> Joined<'t, Zip, I, A, U::IntoIter, B> {
        a.joined(tape, self, (other.into_iter(), b))
    }

    #[result(SameItems)]
    fn chain<
        't,
        U: IntoIterator<Item = I::Item>,
        M: Mode,
        A: Joins<'t, Chain, I, U::IntoIter, B>,
        B,
    >(
        self,
        tape: &'t M,
        (Any(a), Any(b)): (Any<A>, Any<B>),
        other: U,
    ) -> Joined<'t, Chain, I, A, U::IntoIter, B> {
        a.joined(tape, self, (other.into_iter(), b))
    }
}
