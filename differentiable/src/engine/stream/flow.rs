//! The iterator that stands in for std's adaptors, and carries its items' shadows itself.

use super::{Drawn, Plan, Pulled, Stream, StreamBack, Streams, streamed::Twinned};
use crate::engine::{Cell, Deferred, Either, Live, Mode, No, Shadow, Terminal, Yes};
use alloc::boxed::Box;
use core::{iter::Peekable, marker::PhantomData};

/// `P` yields pairs of an item and a cell with its shadow, and defers the
/// reverse of making them. Whoever advances it collects those steps.
#[derive(Clone)]
pub struct Flow<'t, P> {
    tape: &'t Either,
    pairs: P,
    twinned: Twinned,
}

impl<'t, P> Flow<'t, P> {
    #[inline]
    pub fn new(tape: &'t Either, pairs: P) -> Self {
        Self { tape, pairs, twinned: Twinned::default() }
    }
}

impl<'t, P: Iterator> Flow<'t, P> {
    /// A function that hands its `&mut impl Iterator` to itself would get a new type at each depth.
    pub fn boxed<'p>(self) -> Flow<'t, Box<dyn Iterator<Item = P::Item> + 'p>>
    where
        P: 'p,
    {
        Flow { tape: self.tape, pairs: Box::new(self.pairs), twinned: self.twinned }
    }
}

/// Plain code sees only the items. Its steps are dropped, so that no other collector gets them.
impl<T, S: Shadow, P: Iterator<Item = (T, Cell<S>)>> Iterator for Flow<'_, P> {
    type Item = T;
    #[inline]
    fn next(&mut self) -> Option<T> {
        Some(self.tape.collect(|| self.pairs.next()).0?.0)
    }
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.pairs.size_hint()
    }
}

impl<T, S: Shadow, P: DoubleEndedIterator<Item = (T, Cell<S>)>> DoubleEndedIterator
    for Flow<'_, P>
{
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        Some(self.tape.collect(|| self.pairs.next_back()).0?.0)
    }
}

impl<T, S: Shadow, P: ExactSizeIterator<Item = (T, Cell<S>)>> ExactSizeIterator for Flow<'_, P> {}

impl<T, S: Shadow, P: Iterator<Item = (T, Cell<S>)>> Flow<'_, Peekable<P>> {
    pub fn peek(&mut self) -> Option<&T> {
        Some(&self.tape.collect(|| self.pairs.peek()).0?.0)
    }

    pub fn next_if(&mut self, accept: impl FnOnce(&T) -> bool) -> Option<T> {
        Some(self.tape.collect(|| self.pull_if(accept)).0?.0)
    }

    pub(crate) fn peek_pair(&mut self) -> Option<&(T, Cell<S>)> {
        self.pairs.peek()
    }

    pub(crate) fn pull_if(&mut self, accept: impl FnOnce(&T) -> bool) -> Option<(T, Cell<S>)> {
        Some(self.twinned.own(self.tape, self.pairs.next_if(|pair| accept(&pair.0))?))
    }
}

/// A [`Flow`], or a `&mut` to one.
pub trait Carries<S>: Iterator {
    fn pull(&mut self) -> Option<(Self::Item, Cell<S>)>;
}

pub trait CarriesBack<S>: Carries<S> {
    fn pull_back(&mut self) -> Option<(Self::Item, Cell<S>)>;
}

impl<T, S: Shadow, P: Iterator<Item = (T, Cell<S>)>> Carries<S> for Flow<'_, P> {
    #[inline]
    fn pull(&mut self) -> Option<(T, Cell<S>)> {
        Some(self.twinned.own(self.tape, self.pairs.next()?))
    }
}

impl<T, S: Shadow, P: DoubleEndedIterator<Item = (T, Cell<S>)>> CarriesBack<S> for Flow<'_, P> {
    #[inline]
    fn pull_back(&mut self) -> Option<(T, Cell<S>)> {
        Some(self.twinned.own(self.tape, self.pairs.next_back()?))
    }
}

impl<S, I: Carries<S>> Carries<S> for &mut I {
    #[inline]
    fn pull(&mut self) -> Option<(I::Item, Cell<S>)> {
        I::pull(self)
    }
}

/// The shadow of a [`Flow`] whose items have the shadow `S`, and also its stream and its plan.
#[derive(Clone, Copy)]
pub struct Flowing<S>(PhantomData<S>);

impl<S: Shadow> Shadow for Flowing<S> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = false;
    const CONTENTS: crate::engine::Contents = S::CONTENTS.shared();
    const MAY_BE_CONSTANT: bool = false;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self(PhantomData)
    }
}
impl<S: Shadow> Live for Flowing<S> {}
impl<S: Shadow> Terminal for Flowing<S> {}

impl<S: Shadow, I: Carries<S>> Streams<I> for Flowing<S> {
    const IS_FLOW: bool = true;
    type Stream = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stream(self, _: &impl Mode, _: &I) -> Self {
        self
    }
}

impl<S: Shadow, I: Carries<S>> Stream<I> for Flowing<S> {
    type Plan = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plan(&self, _: &impl Mode, _: &I, _: bool, _: usize) -> Self {
        *self
    }
    #[inline]
    fn next(&mut self, tape: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self> {
        let (pair, steps) = tape.collect(|| iterator.pull());
        let cell = pair.as_ref().map_or(Cell::NULL, |pair| pair.1);
        (pair.map(|(item, cell)| (item, cell.load(tape))), (cell, steps))
    }
    #[inline]
    fn pull(&mut self, _: &Either, iterator: &mut I, _: Self, _: usize) -> Pulled<I::Item, Self> {
        iterator.pull()
    }
}

impl<S: Shadow, I: CarriesBack<S>> StreamBack<I> for Flowing<S> {
    #[inline]
    fn pull_back(&mut self, _: &Either, iterator: &mut I) -> Pulled<I::Item, Self> {
        iterator.pull_back()
    }
}

impl<S: Shadow> Plan for Flowing<S> {
    type Source = Self;
    type Item = S;
    type Step = (Cell<S>, Deferred);
    type Contiguous = No;
    type Pointing = No;
    type Sliding = No;
    #[inline]
    fn give_back(self, (cell, steps): Self::Step, _: usize, adjoint: S) {
        cell.add(adjoint);
        steps.run();
    }
    #[inline]
    fn abandon(self, (_, steps): Self::Step) {
        steps.run();
    }
}
