//! The containers that iterate with a [`Cursor`].

use super::Flowing;
use super::{Cursor, EachMut, EachRef, EachValue, Stop, Streams, Walk};
use crate::engine::{
    Boxed, Buffer, Cell, Constant, Flag, Maybe, Mode, Mut, No, Pointer, Ref, Shadow, Slice, Tape,
    Yes,
};
use alloc::vec;
use core::{array, option, result, slice};

/// The shadow of something whose `into_iter` gives an `I`.
#[diagnostic::on_unimplemented(
    message = "iterating over this has no derivative",
    note = "collect it into a `Vec` first, or wrap it in `without_derivative(..)`"
)]
pub trait Container<I>: Shadow {
    type Iterator: Shadow;
    /// The shadow of `iterator`, which has not been advanced yet. If this shadow holds floats by
    /// value, the cell is where their adjoints gather.
    fn start(self, tape: &Tape, iterator: &I) -> (Self::Iterator, Cell<Self>);
}

macro_rules! containers {
    ($([$($generics:tt)*] $shadow:ty, $iterator:ty, $each:ty, $adjacent:ty, |$this:ident, $tape:ident, $it:ident| $cursor:expr;)*) => {$(
        impl<T, S: Shadow, $($generics)*> Container<$iterator> for $shadow {
            type Iterator = Cursor<S, $each, $adjacent>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn start(self, $tape: &Tape, $it: &$iterator) -> (Self::Iterator, Cell<Self>) {
                let $this = self;
                let cursor = $cursor;
                (cursor, cursor.elements().start().part(0))
            }
        }

        impl<T, S: Shadow, $($generics)*> Streams<$iterator> for $shadow {
            type Stream = Walk<Self, S, $each, $adjacent>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn stream(self, tape: &impl Mode, iterator: &$iterator) -> Self::Stream {
                Container::start(self, tape, iterator).0.walk(iterator.len())
            }
        }
    )*};
}

macro_rules! sequences {
    ($($generics:tt $shadow:ty, $iterator:ty, $each:ty, |$this:ident, $tape:ident, $it:ident| $elements:expr;)*) => {
        containers! {$(
            $generics $shadow, $iterator, $each, Yes, |$this, $tape, $it| Cursor::over($tape, $elements, $it.as_slice());
        )*}
    };
}
sequences! {
    [] Ref<Slice<S>>, slice::Iter<'_, T>, EachRef, |this, tape, it| this.get();
    [] Ref<Buffer<S>>, slice::Iter<'_, T>, EachRef, |this, tape, it| this.get().elements();
    [Shared: Flag] Ref<Boxed<Slice<S>, Shared>>, slice::Iter<'_, T>, EachRef, |this, tape, it| this.get().get().current();
    [const N: usize] Ref<[S; N]>, slice::Iter<'_, T>, EachRef, |this, tape, it| this.elements();
    [] Mut<Slice<S>>, slice::IterMut<'_, T>, EachMut, |this, tape, it| Slice::fetch(this.address(tape));
    [] Mut<Buffer<S>>, slice::IterMut<'_, T>, EachMut, |this, tape, it| Buffer::lend(this.cell(tape));
    [] Mut<Boxed<Slice<S>>>, slice::IterMut<'_, T>, EachMut, |this, tape, it| Slice::fetch(Pointer::follow(this.cell(tape), true, tape.either()));
    [const N: usize] Mut<[S; N]>, slice::IterMut<'_, T>, EachMut, |this, tape, it| Slice::new(this.address(tape).cell(), N, false);
    [] Buffer<S>, vec::IntoIter<T>, EachValue, |this, tape, it| { this }.filled(it.len(), tape);
    [] Boxed<Slice<S>>, vec::IntoIter<T>, EachValue, |this, tape, it| this.get();
    [const N: usize] [S; N], array::IntoIter<T, N>, EachValue, |this, tape, it| Slice::new(this.settle(tape).cell(), N, false);
}

macro_rules! options {
    ($($module:ident)*) => {containers! {$(
        [] Maybe<S>, $module::IntoIter<T>, EachValue, No, |this, tape, it| Cursor::single(tape.cell(this.0), it.len());
        [] Ref<Maybe<S>>, $module::Iter<'_, T>, EachRef, No, |this, tape, it| Cursor::single(Pointer::follow(tape.cell(this), false, tape.either()).cell(), it.len());
        [] Mut<Maybe<S>>, $module::IterMut<'_, T>, EachMut, No, |this, tape, it| Cursor::single(this.address(tape).cell(), it.len());
    )*}};
}
options!(option result);

/// An iterator's `into_iter` gives the iterator itself.
macro_rules! iterators {
    ($([$($generics:tt)*] $shadow:ty, $iterator:ty;)*) => {$(
        impl<I, $($generics)*> Container<$iterator> for $shadow {
            type Iterator = Self;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn start(self, _: &Tape, _: &$iterator) -> (Self, Cell<Self>) {
                (self, Cell::NULL)
            }
        }
    )*};
}
iterators! {
    [Why: Copy + 'static] Constant<Why>, I;
    [] (), I;
    [S: Shadow, Each: Stop<S>, Adjacent: Flag] Cursor<S, Each, Adjacent>, I;
    [S: Shadow] Flowing<S>, I;
    [S: Shadow] Mut<S>, &mut I;
}

impl<S: Shadow, const N: usize> Ref<[S; N]> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn elements(self) -> Slice<S> {
        match self.address.get().filter(|address| !address.is_null()) {
            Some(address) => Slice::new(address.cell(), N, false),
            None => Slice::zero(),
        }
    }
}
