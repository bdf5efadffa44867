//! `zip` of two [`Fed`] iterators.
//!
//! When the second has ended, std draws once more from the first unless both have random access. A
//! `Fed` hides that, so the last step is left to std's `zip` of the iterators inside.

use super::{Fed, Feeds};
use crate::runtime::Shadow;

/// Empty once it has ended in that way.
#[derive(Clone)]
pub struct Lockstep<A, B>(Option<(A, B)>);

impl<A, B> Lockstep<A, B> {
    #[inline]
    pub fn new(first: A, second: B) -> Self {
        Self(Some((first, second)))
    }
}

impl<'t, I: Iterator, A: Feeds<I>, J: Iterator, B: Feeds<J>> Iterator
    for Lockstep<Fed<'t, I, A>, Fed<'t, J, B>>
{
    type Item = (<Fed<'t, I, A> as Iterator>::Item, <Fed<'t, J, B> as Iterator>::Item);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (first, second) = self.0.as_mut()?;
        let is_exact = |(least, most)| most == Some(least);
        let may_skip = (<A as Shadow>::INERT || A::IS_FLOW) && is_exact(first.size_hint());
        if !may_skip || second.size_hint().1 != Some(0) {
            return Some((first.next()?, second.next()?));
        }
        let (first, second) = self.0.take()?;
        // A flow stands for adaptors of std's that most likely had random access.
        match (A::IS_FLOW, B::IS_FLOW) {
            (true, _) => {}
            (false, true) => drop(first.into_inner().zip(&[(); 0]).next()),
            (false, false) => drop(first.into_inner().zip(second.into_inner()).next()),
        }
        None
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let Some((first, second)) = &self.0 else { return (0, Some(0)) };
        let ((a, most_a), (b, most_b)) = (first.size_hint(), second.size_hint());
        (a.min(b), most_a.into_iter().chain(most_b).min())
    }
}

impl<'t, I: ExactSizeIterator, A: Feeds<I>, J: ExactSizeIterator, B: Feeds<J>> DoubleEndedIterator
    for Lockstep<Fed<'t, I, A>, Fed<'t, J, B>>
where
    Fed<'t, I, A>: DoubleEndedIterator,
    Fed<'t, J, B>: DoubleEndedIterator,
{
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let (first, second) = self.0.as_mut()?;
        first.zip(second).next_back()
    }
}

impl<'t, I: ExactSizeIterator, A: Feeds<I>, J: ExactSizeIterator, B: Feeds<J>> ExactSizeIterator
    for Lockstep<Fed<'t, I, A>, Fed<'t, J, B>>
{
}
