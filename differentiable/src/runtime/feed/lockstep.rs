//! `zip` of two [`Fed`] iterators.
//!
//! When the second has ended, std draws once more from the first unless both have random access. A
//! `Fed` hides that, so the last step is left to std's `zip` of the iterators inside.

use super::{Fed, Feeds};
use crate::runtime::Shadow;

#[derive(Clone)]
pub struct Lockstep<A, B> {
    /// `None` once std has had them.
    iterators: Option<(A, B)>,
    /// Whether both knew their lengths, without which there is no random access.
    are_exact: bool,
}

impl<A: Iterator, B: Iterator> Lockstep<A, B> {
    #[inline]
    pub fn new(first: A, second: B) -> Self {
        let is_exact = |(least, most)| most == Some(least);
        let are_exact = is_exact(first.size_hint()) && is_exact(second.size_hint());
        Self { iterators: Some((first, second)), are_exact }
    }
}

impl<'t, I: Iterator, A: Feeds<I>, J: Iterator, B: Feeds<J>> Iterator
    for Lockstep<Fed<'t, I, A>, Fed<'t, J, B>>
{
    type Item = (<Fed<'t, I, A> as Iterator>::Item, <Fed<'t, J, B> as Iterator>::Item);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (first, second) = self.iterators.as_mut()?;
        let may_skip = (<A as Shadow>::INERT || A::IS_FLOW) && self.are_exact;
        if !may_skip || second.size_hint().1 != Some(0) {
            return Some((first.next()?, second.next()?));
        }
        let (first, second) = self.iterators.take()?;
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
        let Some((first, second)) = &self.iterators else { return (0, Some(0)) };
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
        let (first, second) = self.iterators.as_mut()?;
        first.zip(second).next_back()
    }
}

impl<'t, I: ExactSizeIterator, A: Feeds<I>, J: ExactSizeIterator, B: Feeds<J>> ExactSizeIterator
    for Lockstep<Fed<'t, I, A>, Fed<'t, J, B>>
{
}
