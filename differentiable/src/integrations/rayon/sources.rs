//! Where a chain's items come from. A source with a derivative is replaced by std's iterator over
//! the same items, and rustc checks here that the call which was written means just that.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};
use core::{array, ops::Range, slice};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

#[diagnostic::on_unimplemented(
    message = "cannot differentiate this chain: `{Self}` is not a parallel iterator of rayon",
    note = "in differentiated code, `par_iter` and its relatives must give one; rename a method of your own"
)]
pub trait Parallel<T> {
    fn into_vec(self) -> Vec<T>;
}

#[diagnostic::do_not_recommend]
impl<T: Send, P: IntoParallelIterator<Item = T>> Parallel<T> for P {
    fn into_vec(self) -> Vec<T> {
        self.into_par_iter().collect()
    }
}

/// The items of a constant source, which may be of any kind.
pub fn collected<T>(source: impl Parallel<T>) -> vec::IntoIter<T> {
    source.into_vec().into_iter()
}

/// A type of std, which can have no method of the user's own.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate a parallel iterator over a `{Self}`",
    note = "iterate over a slice, an array or a `Vec`, or wrap this in `without_derivative(..)`"
)]
pub trait Standard {}
impl<T> Standard for [T] {}
impl<T> Standard for Vec<T> {}
impl<T, const N: usize> Standard for [T; N] {}
impl<T> Standard for Range<T> {}
impl<T: Standard + ?Sized> Standard for &T {}
impl<T: Standard + ?Sized> Standard for &mut T {}
impl<T: Standard + ?Sized> Standard for Box<T> {}
impl<T: Standard + ?Sized> Standard for Arc<T> {}

pub fn standard<T: Standard + ?Sized>(_: &T) {}

/// Rayon's counterpart of the iterator `I`.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate this call: it is not rayon's own, on a slice, an array or a `Vec`",
    note = "in differentiated code, `par_iter` and its relatives must be rayon's; rename a method of your own"
)]
pub trait Parallels<I> {}

macro_rules! parallels {
    ($($bound:ident: $($name:ident)*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl<T: $bound> Parallels<slice::$name<'_, T>> for rayon::slice::$name<'_, T> {}
    )*)*};
}
parallels! {
    Sync: Iter Windows Chunks ChunksExact;
    Send: IterMut ChunksMut ChunksExactMut;
}
#[diagnostic::do_not_recommend]
impl<T: Send> Parallels<vec::IntoIter<T>> for rayon::vec::IntoIter<T> {}
#[diagnostic::do_not_recommend]
impl<T: Send, const N: usize> Parallels<array::IntoIter<T, N>> for rayon::array::IntoIter<T, N> {}
#[diagnostic::do_not_recommend]
impl<T> Parallels<Range<T>> for rayon::range::Iter<T> {}

pub fn parallels<I>(_: impl Parallels<I>, _: &I) {}
