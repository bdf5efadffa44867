//! The adaptors without a derivative of their own, on each of the [routes](super::route).

use super::filters::{Filtering, Skipping, Taking};
use super::route::{Lifted, OnCursor, Plain, Strided};
use super::stage::{Cloning, Copying, Inspecting, Numbering, Opening, Refers, Stage, Staged};
use crate::engine::{
    And, Cell, Cursor, EachCopy, Either, Flag, ItemOf, No, Shadow, Stop, Streams, Yes,
};
use core::iter;

pub struct Rev;
pub struct Skip(pub usize);
pub struct Take(pub usize);
pub struct StepBy(pub usize);
pub struct Cycle;
pub struct Fuse;
pub struct Peekable;
pub struct Copied;
pub struct Cloned;
pub struct Enumerate;
pub struct Flatten;
pub struct Filter<F>(pub F);
pub struct SkipWhile<F>(pub F);
pub struct TakeWhile<F>(pub F);
pub struct Inspect<F>(pub F);

macro_rules! plain {
    ($($name:ident $(<$closure:ident>)?: [$($generics:tt)*] $method:ident($($field:tt)?);)*) => {$(
        impl<$($generics)*> Plain<I> for $name $(<$closure>)? {
            type Output = iter::$name<I $(, $closure)?>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn plain(self, iterator: I) -> Self::Output {
                iterator.$method($(self.$field)?)
            }
        }
    )*};
}
plain! {
    Rev: [I: DoubleEndedIterator] rev();
    Skip: [I: Iterator] skip(0);
    Take: [I: Iterator] take(0);
    StepBy: [I: Iterator] step_by(0);
    Cycle: [I: Iterator + Clone] cycle();
    Fuse: [I: Iterator] fuse();
    Peekable: [I: Iterator] peekable();
    Copied: ['a, T: Copy + 'a, I: Iterator<Item = &'a T>] copied();
    Cloned: ['a, T: Clone + 'a, I: Iterator<Item = &'a T>] cloned();
    Enumerate: [I: Iterator] enumerate();
    Flatten: [I: Iterator<Item: IntoIterator>] flatten();
    Filter<F>: [I: Iterator, F: FnMut(&I::Item) -> bool] filter(0);
    SkipWhile<F>: [I: Iterator, F: FnMut(&I::Item) -> bool] skip_while(0);
    TakeWhile<F>: [I: Iterator, F: FnMut(&I::Item) -> bool] take_while(0);
    Inspect<F>: [I: Iterator, F: FnMut(&I::Item)] inspect(0);
}

/// Adaptors that never look at an item work on the pairs as they are.
macro_rules! blind {
    ($($name:ident)*) => {$(
        impl<P, E: Shadow> Lifted<'_, P, E> for $name
        where
            Self: Plain<P>,
        {
            type Item = E;
            type Pairs = <Self as Plain<P>>::Output;
            #[inline]
            fn lifted(self, _: &Either, pairs: P) -> Self::Pairs {
                self.plain(pairs)
            }
        }
    )*};
}
blind!(Rev Skip Take StepBy Cycle Fuse Peekable);

macro_rules! staged {
    ($([$($generics:tt)*] $adaptor:ty => $item:ty, $stage:ty, |$this:pat_param| $make:expr;)*) => {$(
        impl<'t, P: Iterator, $($generics)*> Lifted<'t, P, E> for $adaptor
        where
            $stage: Stage<P::Item>,
        {
            type Item = $item;
            type Pairs = Staged<'t, P, $stage>;
            #[inline]
            fn lifted(self, tape: &'t Either, pairs: P) -> Self::Pairs {
                let $this = self;
                Staged::new(tape, pairs, $make)
            }
        }
    )*};
}
staged! {
    [E: Refers] Copied => E::Referent, Copying, |_| Copying;
    [E: Refers] Cloned => E::Referent, Cloning, |_| Cloning;
    [E: Shadow, F] Filter<F> => E, Filtering<F>, |this| Filtering(this.0);
    [E: Shadow, F] SkipWhile<F> => E, Skipping<F>, |this| Skipping(Some(this.0));
    [E: Shadow, F] TakeWhile<F> => E, Taking<F>, |this| Taking(Some(this.0));
    [E: Shadow, F] Inspect<F> => E, Inspecting<F>, |this| Inspecting(this.0);
}

impl<'t, T, E: Shadow, P: Iterator<Item = (T, Cell<E>)>> Lifted<'t, P, E> for Enumerate {
    type Item = ((), E);
    type Pairs = Staged<'t, iter::Enumerate<P>, Numbering>;
    #[inline]
    fn lifted(self, tape: &'t Either, pairs: P) -> Self::Pairs {
        Staged::new(tape, pairs.enumerate(), Numbering)
    }
}

impl<'t, T: IntoIterator, E: Streams<T::IntoIter>, P: Iterator<Item = (T, Cell<E>)>>
    Lifted<'t, P, E> for Flatten
{
    type Item = ItemOf<E, T::IntoIter>;
    type Pairs = iter::Flatten<Staged<'t, P, Opening<'t>>>;
    #[inline]
    fn lifted(self, tape: &'t Either, pairs: P) -> Self::Pairs {
        Staged::new(tape, pairs, Opening(tape)).flatten()
    }
}

macro_rules! on_cursor {
    ($($strided:ty: $($name:ident $(<$closure:ident>)?)*;)*) => {$($(
        impl<S: Shadow, Each: Stop<S> $(, $closure)?> OnCursor<S, Each> for $name $(<$closure>)? {
            type Strided = $strided;
        }
    )*)*};
}
on_cursor! {
    Yes: Rev Skip Take StepBy Fuse;
    Each::Shares: Copied;
    And<Each::Shares, S::Real>: Cloned;
    No: Cycle Peekable Enumerate Flatten Filter<F> SkipWhile<F> TakeWhile<F> Inspect<F>;
}

/// Each line gives the first stop, the step and the number of stops.
macro_rules! strided {
    ($($name:ident => $each:ty, $adjacent:ty, |$this:pat_param, $left:ident| $skip:expr, $step:expr, $stops:expr;)*) => {$(
        impl<S: Shadow, Each: Stop<S>, A: Flag> Strided<S, Each, A> for $name {
            type Cursor = Cursor<S, $each, $adjacent>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn strided(&self, cursor: Cursor<S, Each, A>, $left: usize) -> Self::Cursor {
                let $this = self;
                cursor.adapted($left, $skip, $step, $stops)
            }
        }
    )*};
}
strided! {
    Rev => Each, No, |_, left| left.saturating_sub(1), -1, left;
    Skip => Each, A, |&Self(n), left| n.min(left), 1, left.saturating_sub(n);
    Take => Each, A, |&Self(n), left| 0, 1, n.min(left);
    StepBy => Each, No, |&Self(step), left| 0, step as isize, left.div_ceil(step.max(1));
    Fuse => Each, A, |_, left| 0, 1, left;
    Copied => EachCopy, A, |_, left| 0, 1, left;
    Cloned => EachCopy, A, |_, left| 0, 1, left;
}
