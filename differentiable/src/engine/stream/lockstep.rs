//! `zip` of two [`Streamed`] iterators.
//!
//! When the second has ended, std draws once more from the first unless both have random access. A
//! `Streamed` hides that, so the last step is left to std's `zip` of the iterators inside.

use super::{Streamed, Streams};
use crate::engine::Shadow;
use core::{iter::Zip, slice};

#[derive(Clone)]
pub struct Lockstep<A, B, Rest> {
    /// `None` once std has had them.
    iterators: Option<(A, B)>,
    rest: Option<Rest>,
    /// Whether both knew their lengths, without which there is no random access.
    are_exact: bool,
}

/// Std's `zip`, whose second iterator has ended. Each further call may draw from the first again.
#[derive(Clone)]
pub enum Ended<I, J> {
    Both(Zip<I, J>),
    First(Zip<I, slice::Iter<'static, ()>>),
}

impl<I: Iterator, J: Iterator> Ended<I, J> {
    fn draw(&mut self) {
        match self {
            Self::Both(zip) => drop(zip.next()),
            Self::First(zip) => drop(zip.next()),
        }
    }
}

impl<A: Iterator, B: Iterator, Rest> Lockstep<A, B, Rest> {
    #[inline]
    pub fn new(first: A, second: B) -> Self {
        let is_exact = |(least, most)| most == Some(least);
        let are_exact = is_exact(first.size_hint()) && is_exact(second.size_hint());
        Self { iterators: Some((first, second)), rest: None, are_exact }
    }
}

impl<'t, I: Iterator, A: Streams<I>, J: Iterator, B: Streams<J>> Iterator
    for Lockstep<Streamed<'t, I, A>, Streamed<'t, J, B>, Ended<I, J>>
{
    type Item = (<Streamed<'t, I, A> as Iterator>::Item, <Streamed<'t, J, B> as Iterator>::Item);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.rest.iter_mut().for_each(Ended::draw);
        let (first, second) = self.iterators.as_mut()?;
        let may_skip = (<A as Shadow>::INERT || A::IS_FLOW) && self.are_exact;
        if !may_skip || second.size_hint().1 != Some(0) {
            return Some((first.next()?, second.next()?));
        }
        let (mut first, second) = self.iterators.take()?;
        // A flow stands for adaptors of std's that most likely had random access.
        self.rest = match (A::IS_FLOW, B::IS_FLOW) {
            (true, true) => None,
            (true, false) => {
                let is_over = first.size_hint().1 == Some(0);
                let draws = [()][usize::from(is_over)..].iter().map(|()| first.next());
                drop(draws.zip(second.into_inner()).next());
                None
            }
            (false, true) => Some(Ended::First(first.into_inner().zip(&[]))),
            (false, false) => Some(Ended::Both(first.into_inner().zip(second.into_inner()))),
        };
        self.rest.iter_mut().for_each(Ended::draw);
        None
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let Some((first, second)) = &self.iterators else { return (0, Some(0)) };
        let ((a, most_a), (b, most_b)) = (first.size_hint(), second.size_hint());
        (a.min(b), most_a.into_iter().chain(most_b).min())
    }
}

impl<'t, I: ExactSizeIterator, A: Streams<I>, J: ExactSizeIterator, B: Streams<J>>
    DoubleEndedIterator for Lockstep<Streamed<'t, I, A>, Streamed<'t, J, B>, Ended<I, J>>
where
    Streamed<'t, I, A>: DoubleEndedIterator,
    Streamed<'t, J, B>: DoubleEndedIterator,
{
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let (first, second) = self.iterators.as_mut()?;
        first.zip(second).next_back()
    }
}

impl<'t, I: ExactSizeIterator, A: Streams<I>, J: ExactSizeIterator, B: Streams<J>> ExactSizeIterator
    for Lockstep<Streamed<'t, I, A>, Streamed<'t, J, B>, Ended<I, J>>
{
}
