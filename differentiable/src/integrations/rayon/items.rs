//! Cuts sequential iterators into pieces.

use alloc::{vec, vec::Vec};
use core::{array, mem, ops::Range, slice};
use num_traits::PrimInt;

/// An iterator, or a list `(first, rest)` of iterators that run in lockstep.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate a parallel iterator over these items",
    note = "iterate over a slice, an array, a `Vec` or a range of integers"
)]
pub trait Items {
    type Piece: Send;
    fn count(&self) -> usize;
    /// Takes the next `count` items, which must be there.
    fn cut(&mut self, count: usize) -> Self::Piece;
}

impl Items for () {
    type Piece = ();
    fn count(&self) -> usize {
        usize::MAX
    }
    fn cut(&mut self, _: usize) {}
}

impl<First: Items, Rest: Items> Items for (First, Rest) {
    type Piece = (First::Piece, Rest::Piece);
    fn count(&self) -> usize {
        self.0.count().min(self.1.count())
    }
    fn cut(&mut self, count: usize) -> Self::Piece {
        (self.0.cut(count), self.1.cut(count))
    }
}

/// A signed range may be longer than its own type can count.
impl<T: PrimInt + Send> Items for Range<T>
where
    Self: Iterator<Item = T>,
{
    type Piece = Self;
    fn count(&self) -> usize {
        self.size_hint().0
    }
    fn cut(&mut self, count: usize) -> Self {
        let start = self.start;
        count.checked_sub(1).and_then(|last| self.nth(last));
        start..self.start
    }
}

impl<T: Send> Items for slice::IterMut<'_, T> {
    type Piece = Self;
    fn count(&self) -> usize {
        self.len()
    }
    fn cut(&mut self, count: usize) -> Self {
        let (piece, rest) = mem::take(self).into_slice().split_at_mut(count);
        *self = rest.iter_mut();
        piece.iter_mut()
    }
}

/// Those that can be cloned, and skip items at either end in O(1).
macro_rules! shared {
    ($($name:ident)*) => {$(
        impl<T: Sync> Items for slice::$name<'_, T> {
            type Piece = Self;
            fn count(&self) -> usize {
                self.len()
            }
            fn cut(&mut self, count: usize) -> Self {
                let mut piece = self.clone();
                (self.len() - count).checked_sub(1).and_then(|last| piece.nth_back(last));
                count.checked_sub(1).and_then(|last| self.nth(last));
                piece
            }
        }
    )*};
}
shared!(Iter Windows Chunks ChunksExact);

/// Those whose items have to be moved one by one.
macro_rules! moved {
    ($([$($generics:tt)*] $iterator:ty;)*) => {$(
        impl<T: Send, $($generics)*> Items for $iterator {
            type Piece = vec::IntoIter<<Self as Iterator>::Item>;
            fn count(&self) -> usize {
                self.len()
            }
            fn cut(&mut self, count: usize) -> Self::Piece {
                self.take(count).collect::<Vec<_>>().into_iter()
            }
        }
    )*};
}
moved! {
    [] vec::IntoIter<T>;
    [const N: usize] array::IntoIter<T, N>;
    [] slice::ChunksMut<'_, T>;
    [] slice::ChunksExactMut<'_, T>;
}
