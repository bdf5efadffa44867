//! The methods that start an iteration. Each returns std's own iterator, with a [`Cursor`].

use super::draws::Leading;
use super::receiver::{AsSlice, AsSliceMut, Borrow};
use super::seeking::Seeking;
use crate::engine::{
    Any, ByValue, Cell, Constant, Container, Cursor, EachMut, EachRef, EachSlice, EachSliceMut,
    Erased, Flag, Found, Maybe, Mirror, Mode, Mut, Nil, No, Nothing, Pullback, Ref, Shadow, Slice,
    Stop, Tape, When, Yes, erased, nothing,
};
use crate::rules::sequence::region::Within;
use core::slice::{Chunks, ChunksExact, ChunksExactMut, ChunksMut, Iter, IterMut, Windows};
use core::{option, result, slice};
use differentiable_macros::rules;

/// The shadow of a borrowed slice.
pub trait Elements<Each, Adjacent>: Shadow {
    type Cursor: Shadow;
    /// Makes `stops` stops, `step` elements apart, for items of up to `width` elements.
    fn cursor<T>(
        self,
        tape: &Tape,
        values: &[T],
        step: usize,
        width: usize,
        stops: usize,
    ) -> Self::Cursor;
}

impl<Why: Copy + 'static, Each, Adjacent> Elements<Each, Adjacent> for Constant<Why> {
    type Cursor = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cursor<T>(self, _: &Tape, _: &[T], _: usize, _: usize, _: usize) -> Self {
        self
    }
}

macro_rules! elements {
    ($($pointer:ident: |$this:ident, $tape:ident| $slice:expr;)*) => {$(
        impl<S: Shadow, Each: Stop<S>, Adjacent: Flag> Elements<Each, Adjacent> for $pointer<Slice<S>> {
            type Cursor = Cursor<S, Each, Adjacent>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn cursor<T>(self, $tape: &Tape, values: &[T], step: usize, width: usize, stops: usize) -> Self::Cursor {
                let $this = self;
                let all = Cursor::<S, Each>::over($tape, $slice, values);
                all.adapted(values.len(), 0, step as isize, stops).with_width(width)
            }
        }
    )*};
}
elements! {
    Ref: |this, tape| this.get();
    Mut: |this, tape| Slice::fetch(this.address(tape));
}

/// The outcome of a rule that only rearranges pointers.
type Started<I, S, Back> = (I, S, Nothing<S, Back>);

/// The number of chunks. A size of 0 is left for std to refuse.
#[cfg_attr(not(debug_assertions), inline(always))]
fn chunks(len: usize, size: usize, exact: bool) -> usize {
    if exact { len / size.max(1) } else { len.div_ceil(size.max(1)) }
}

macro_rules! slice_sources {
    ($($name:ident(&$($mut:ident)?, $as:ty) -> $iterator:ident of $each:ty, $adjacent:ty, |$len:ident, $size:ident| $step:expr, $stops:expr;)*) => {
        #[rules]
        impl<T> SliceSources<T> for [T] {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn iter<'a, M: Mode, S: Elements<EachRef, Yes>>(&'a self, tape: &M, shadows: (Borrow<S, AsSlice>,))
            -> Started<Iter<'a, T>, S::Cursor, (Borrow<S, AsSlice>,)> {
                (self.iter(), shadows.0.0.cursor(tape, self, 1, 1, self.len()), nothing())
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn iter_mut<'a, M: Mode, S: Elements<EachMut, Yes>>(&'a mut self, tape: &M, shadows: (Borrow<S, AsSliceMut>,))
            -> Started<IterMut<'a, T>, S::Cursor, (Borrow<S, AsSliceMut>,)> {
                let cursor = shadows.0.0.cursor(tape, self, 1, 1, self.len());
                (self.iter_mut(), cursor, nothing())
            }

            $(#[cfg_attr(not(debug_assertions), inline(always))]
            fn $name<'a, M: Mode, S: Elements<$each, $adjacent>>(&'a $($mut)? self, tape: &M, shadows: (Borrow<S, $as>, Nil), $size: usize)
            -> Started<$iterator<'a, T>, S::Cursor, (Borrow<S, $as>, Nil)> {
                let $len = self.len();
                let cursor = shadows.0.0.cursor(tape, self, $step, $size, $stops);
                (self.$name($size), cursor, nothing())
            })*
        }
    };
}
slice_sources! {
    windows(&, AsSlice) -> Windows of EachSlice, Yes, |len, size| 1, len.saturating_sub(size.wrapping_sub(1));
    chunks(&, AsSlice) -> Chunks of EachSlice, No, |len, size| size, chunks(len, size, false);
    chunks_exact(&, AsSlice) -> ChunksExact of EachSlice, No, |len, size| size, chunks(len, size, true);
    chunks_mut(&mut, AsSliceMut) -> ChunksMut of EachSliceMut, No, |len, size| size, chunks(len, size, false);
    chunks_exact_mut(&mut, AsSliceMut) -> ChunksExactMut of EachSliceMut, No, |len, size| size, chunks(len, size, true);
}

/// The shadow of an iterator over exact chunks.
pub trait Chunked: Shadow {
    type Remainder: Shadow;
    fn remainder(self, len: usize) -> Self::Remainder;
}

impl<Why: Copy + 'static> Chunked for Constant<Why> {
    type Remainder = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn remainder(self, _: usize) -> Self {
        self
    }
}

macro_rules! chunked {
    ($($each:ident $pointer:ident $borrow:ident),*) => {$(
        impl<S: Shadow> Chunked for Cursor<S, $each, No> {
            type Remainder = $pointer<Slice<S>>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn remainder(self, len: usize) -> Self::Remainder {
                self.elements().part(self.elements().count() - len, len).$borrow()
            }
        }

        /// These chunks begin at the back.
        impl<S: Shadow> Chunked for Seeking<Within<S, $pointer<Slice<S>>>> {
            type Remainder = $pointer<Slice<S>>;
            fn remainder(self, len: usize) -> Self::Remainder {
                self.0.elements().part(0, len).$borrow()
            }
        }
    )*};
}
chunked!(EachSlice Ref shared, EachSliceMut Mut unique);

macro_rules! remainders {
    ($($rules:ident $chunks:ident $name:ident($($borrow:tt)?) -> $slice:ty;)*) => {$(
        #[rules]
        impl<'a, T: 'a> $rules<'a, T> for slice::$chunks<'a, T> {
            fn $name<M: Mode, S: Chunked>($($borrow)? self, _: &M, (Any(chunks),): (Any<S>,)) -> Started<$slice, S::Remainder, (Any<S>,)> {
                let remainder: $slice = self.$name();
                let shadow = chunks.remainder(remainder.len());
                (remainder, shadow, nothing())
            }
        }
    )*};
}
remainders! {
    Remainder ChunksExact remainder(&) -> &'a [T];
    IntoRemainder ChunksExactMut into_remainder() -> &'a mut [T];
    FrontRemainder RChunksExact remainder(&) -> &'a [T];
    IntoFrontRemainder RChunksExactMut into_remainder() -> &'a mut [T];
}

/// The pullback of a rule that has moved the floats of its receiver to cells.
pub struct Gathered<S: Shadow, Seed, Back = (Any<S>,)>(
    When<S::Floats, Cell<S>>,
    Nothing<Seed, Back>,
);
crate::engine::always_copy!([S: Shadow, Seed, Back] Gathered<S, Seed, Back>);

impl<S: Shadow, Seed, Back> Gathered<S, Seed, Back> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(cell: Cell<S>) -> Self {
        Self(When::new(|| cell), nothing())
    }
}

impl<S: Shadow, Seed, Back: Leading<Any<S>>> Pullback for Gathered<S, Seed, Back> {
    type Seed = Seed;
    type Back = Back;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, _: Seed) -> Back {
        Back::led_by(Any(self.0.get().map_or_else(S::zero, Cell::get)))
    }
}

/// The shadow of a `C` whose `into_iter` has a derivative. `How` says whose that is.
#[diagnostic::on_unimplemented(
    message = "iterating over this has no derivative",
    note = "add `#[differentiable]` to its `IntoIterator` impl, or wrap it in `without_derivative(..)`"
)]
pub trait Starts<C: IntoIterator, How>: Shadow {
    type Iterator: Shadow;
    type Pullback: Pullback<Seed = Self::Iterator, Back = (Any<Self>,)>;
    fn started(
        self,
        tape: &impl Mode,
        container: C,
    ) -> (C::IntoIter, Self::Iterator, Self::Pullback);
}

#[diagnostic::do_not_recommend]
impl<C: IntoIterator, S: Container<C::IntoIter>> Starts<C, ()> for S {
    type Iterator = S::Iterator;
    type Pullback = Gathered<S, S::Iterator>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn started(self, tape: &impl Mode, container: C) -> (C::IntoIter, S::Iterator, Self::Pullback) {
        let iterator = container.into_iter();
        let (shadow, cell) = self.start(tape, &iterator);
        (iterator, shadow, Gathered::new(cell))
    }
}

#[rules]
impl<C: IntoIterator> IntoIter<C> for C {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_iter<M: Mode, S: Starts<C, How>, How>(
        self,
        tape: &M,
        (Any(shadow),): (Any<S>,),
    ) -> (C::IntoIter, S::Iterator, S::Pullback) {
        shadow.started(tape, self)
    }
}

/// Markers are looked up behind references, and a slice is `IntoIterator` only in front of one.
pub trait SliceIntoIter {
    fn __has1_into_iter(&self) -> Found<ByValue> {
        Found::NEW
    }
}
impl<T> SliceIntoIter for [T] {}

macro_rules! optional_sources {
    ($($name:ident $module:ident $type:ty, [$($generics:tt)*];)*) => {$(
        #[rules]
        impl<T: Mirror, $($generics)*> $name<T> for $type {
            fn iter<'a, M: Mode>(&'a self, tape: &M, (shadow,): (Ref<Maybe<T::Shadow>>,)) -> Single<$module::Iter<'a, T>, T::Shadow, EachRef, Ref<Maybe<T::Shadow>>> {
                single(tape, shadow, self.iter())
            }

            fn iter_mut<'a, M: Mode>(&'a mut self, tape: &M, (shadow,): (Mut<Maybe<T::Shadow>>,)) -> Single<$module::IterMut<'a, T>, T::Shadow, EachMut, Mut<Maybe<T::Shadow>>> {
                single(tape, shadow, self.iter_mut())
            }
        }
    )*};
}
optional_sources! {
    OptionSources option Option<T>, [];
    ResultSources result Result<T, E>, [E];
}

type Single<I, S, Each, From> = (I, Cursor<S, Each, No>, Erased<Cursor<S, Each, No>, (From,)>);

#[inline]
fn single<I, S: Shadow, Each, From>(
    tape: &impl Mode,
    shadow: From,
    iterator: I,
) -> Single<I, S, Each, From>
where
    From: Container<I, Iterator = Cursor<S, Each, No>>,
{
    let (cursor, cell) = shadow.start(tape, &iterator);
    (
        iterator,
        cursor,
        erased(tape, move |_| (if From::Floats::SET { cell.get() } else { From::zero() },)),
    )
}
