//! Picks the cheapest shadow that an adaptor without a derivative of its own can have.
//!
//! A constant stays a constant, and a cursor stays a cursor if it can describe the new stops. Both
//! keep std's adaptor. Anything else becomes a [`Flow`].

use super::draws::Yields;
use super::seeking::{Seeker, Seeking};
use super::sources::Gathered;
use crate::engine::{
    Cell, Constant, Cursor, Derived, Either, Flag, Flow, Flowing, ItemOf, Mode, Mut, No, Shadow,
    Stop, StreamBack, Streamed, Streams, Yes,
};
use core::iter::Rev;

/// An adaptor as std has it.
pub trait Plain<I> {
    type Output;
    fn plain(self, iterator: I) -> Self::Output;
}

/// An adaptor over pairs of an item and a cell with the shadow `E`.
pub trait Lifted<'t, P, E> {
    type Item: Shadow;
    type Pairs;
    fn lifted(self, tape: &'t Either, pairs: P) -> Self::Pairs;
}

/// Whether an adaptor is [`Strided`] on a cursor of this kind.
pub trait OnCursor<S: Shadow, Each: Stop<S>> {
    type Strided: Flag;
}

pub trait Strided<S: Shadow, Each, Adjacent> {
    type Cursor: Shadow;
    /// `left` is the number of stops that `cursor` has yet to make.
    fn strided(&self, cursor: Cursor<S, Each, Adjacent>, left: usize) -> Self::Cursor;
}

/// The shadow of an iterator, and the [`Way`] in which it takes an adaptor.
pub trait Routed<Adaptor>: Shadow {
    type Way;
}
impl<Adaptor, Why: Copy + 'static> Routed<Adaptor> for Constant<Why> {
    type Way = Constantly;
}
impl<Adaptor> Routed<Adaptor> for () {
    type Way = Constantly;
}
impl<Adaptor: OnCursor<S, Each>, S: Shadow, Each: Stop<S>, A: Flag> Routed<Adaptor>
    for Cursor<S, Each, A>
{
    type Way = Adaptor::Strided;
}
impl<Adaptor, S: Shadow> Routed<Adaptor> for Flowing<S> {
    type Way = No;
}
impl<Adaptor, S: Shadow> Routed<Adaptor> for Mut<S> {
    type Way = No;
}
impl<Adaptor, F: Seeker> Routed<Adaptor> for Seeking<F> {
    type Way = No;
}

impl<Adaptor, S: Derived> Routed<Adaptor> for S {
    type Way = No;
}

pub struct Constantly;

/// [`Constantly`], or a flag that says whether the result has a cursor.
pub trait Way<'t, Adaptor, I, S> {
    type Iterator;
    type Shadow: Shadow;
    fn adapt(
        tape: &'t Either,
        shadow: S,
        iterator: I,
        adaptor: Adaptor,
    ) -> (Self::Iterator, Self::Shadow, Cell<S>);
}

impl<Adaptor: Plain<I>, I, S: Shadow> Way<'_, Adaptor, I, S> for Constantly {
    type Iterator = Adaptor::Output;
    type Shadow = S;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adapt(_: &Either, shadow: S, iterator: I, adaptor: Adaptor) -> (Self::Iterator, S, Cell<S>) {
        (adaptor.plain(iterator), shadow, Cell::NULL)
    }
}

impl<Adaptor, I: ExactSizeIterator, S: Shadow, Each, A> Way<'_, Adaptor, I, Cursor<S, Each, A>>
    for Yes
where
    Adaptor: Plain<I> + Strided<S, Each, A>,
{
    type Iterator = Adaptor::Output;
    type Shadow = Adaptor::Cursor;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adapt(
        _: &Either,
        cursor: Cursor<S, Each, A>,
        iterator: I,
        adaptor: Adaptor,
    ) -> (Self::Iterator, Self::Shadow, Cell<Cursor<S, Each, A>>) {
        let cursor = adaptor.strided(cursor, iterator.len());
        (adaptor.plain(iterator), cursor, Cell::NULL)
    }
}

impl<'t, Adaptor, I: Iterator, S: Streams<I>> Way<'t, Adaptor, I, S> for No
where
    Adaptor: Lifted<'t, Streamed<'t, I, S>, ItemOf<S, I>>,
{
    type Iterator = Flow<'t, Adaptor::Pairs>;
    type Shadow = Flowing<Adaptor::Item>;
    #[inline]
    fn adapt(
        tape: &'t Either,
        shadow: S,
        iterator: I,
        adaptor: Adaptor,
    ) -> (Self::Iterator, Self::Shadow, Cell<S>) {
        let (pairs, home) = Streamed::housed(tape, shadow, iterator);
        (Flow::new(tape, adaptor.lifted(tape, pairs)), Shadow::zero(), home)
    }
}

#[diagnostic::on_unimplemented(
    message = "this iterator has no derivative through this adaptor",
    note = "collect it into a `Vec` first, or wrap it in `without_derivative(..)`"
)]
pub trait Adapts<'t, Adaptor, I>: Shadow {
    type Iterator;
    type Shadow: Shadow;
    fn adapt<Back>(
        self,
        tape: &'t impl Mode,
        iterator: I,
        adaptor: Adaptor,
    ) -> Adapted<'t, Adaptor, I, Self, Back>;
}

pub type Adapted<'t, Adaptor, I, S, Back> = (
    <S as Adapts<'t, Adaptor, I>>::Iterator,
    <S as Adapts<'t, Adaptor, I>>::Shadow,
    Gathered<S, <S as Adapts<'t, Adaptor, I>>::Shadow, Back>,
);

impl<'t, Adaptor, I, S: Routed<Adaptor, Way: Way<'t, Adaptor, I, S>>> Adapts<'t, Adaptor, I> for S {
    type Iterator = <S::Way as Way<'t, Adaptor, I, S>>::Iterator;
    type Shadow = <S::Way as Way<'t, Adaptor, I, S>>::Shadow;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adapt<Back>(
        self,
        tape: &'t impl Mode,
        iterator: I,
        adaptor: Adaptor,
    ) -> Adapted<'t, Adaptor, I, S, Back> {
        let (iterator, shadow, home) = S::Way::adapt(tape.either(), self, iterator, adaptor);
        (iterator, shadow, Gathered::new(home))
    }
}

/// The items from last to first, for the consumers that begin at the back.
#[inline]
pub fn backwards<I: Iterator, S: Yields<I, E> + Streams<I, Stream: StreamBack<I>>, E: Shadow>(
    tape: &Either,
    shadow: S,
    iterator: I,
) -> (Flow<'_, Rev<Streamed<'_, I, S>>>, Flowing<E>) {
    (Flow::new(tape, Streamed::new(tape, shadow, iterator).rev()), Shadow::zero())
}
