//! The shadows of a piece's items.

use crate::engine::{
    Constant, Cursor, EachMut, EachRef, EachSlice, EachSliceMut, EachValue, Flag, ReadOnly, Shadow,
    Slice, Stop, Tape, defer,
};
use core::ops::Range;

/// The shadow of [`Items`](super::items::Items).
#[diagnostic::on_unimplemented(
    message = "cannot differentiate a parallel iterator over these items",
    note = "iterate over a slice, an array, a `Vec` or a range of integers"
)]
pub trait Shadows: Shadow {
    /// The shadow of these `items`. For a `worker`, it has cells that no other piece reaches, and
    /// the way back to the original ones is [deferred](defer).
    fn piece(self, items: Range<usize>, worker: Option<&Tape>) -> Self;
}

impl Shadows for () {
    fn piece(self, _: Range<usize>, _: Option<&Tape>) {}
}

impl<Why: Copy + 'static> Shadows for Constant<Why> {
    fn piece(self, _: Range<usize>, _: Option<&Tape>) -> Self {
        self
    }
}

impl<First: Shadows, Rest: Shadows> Shadows for (First, Rest) {
    fn piece(self, items: Range<usize>, worker: Option<&Tape>) -> Self {
        (self.0.piece(items.clone(), worker), self.1.piece(items, worker))
    }
}

impl<S: Shadow, Each: Isolates<S>, Adjacent: Flag> Shadows for Cursor<S, Each, Adjacent> {
    fn piece(self, items: Range<usize>, worker: Option<&Tape>) -> Self {
        self.stretch(items, |cells| worker.map_or(cells, |worker| Each::isolated(worker, cells)))
    }
}

/// As [`Tape::isolate`], with the way back deferred.
pub(super) fn isolated<S: Shadow>(worker: &Tape, shadow: S) -> S {
    let (copy, merge) = worker.isolate(shadow);
    defer(worker.either(), move || merge.run());
    copy
}

#[diagnostic::on_unimplemented(
    message = "cannot differentiate a parallel iterator that changes or takes elements which may hold a `&mut`",
    note = "iterate over the values themselves, or sequentially"
)]
pub trait Isolates<S: Shadow>: Stop<S> {
    fn isolated(worker: &Tape, elements: Slice<S>) -> Slice<S>;
}

/// Another piece may read the same elements: through a window, a second source or a capture.
macro_rules! shared {
    ($($each:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S: Shadow> Isolates<S> for $each {
            fn isolated(worker: &Tape, elements: Slice<S>) -> Slice<S> {
                isolated(worker, elements)
            }
        }
    )*};
}
shared!(EachRef EachSlice);

/// The elements' own cells belong to one piece, but what they point at may be shared. A write
/// through a `&mut` among them would miss the original, so there must be none.
macro_rules! unique {
    ($($each:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S: ReadOnly> Isolates<S> for $each {
            fn isolated(worker: &Tape, elements: Slice<S>) -> Slice<S> {
                if S::POINTERS {
                    let cells = (0..elements.count()).map(|i| elements.start().at(i));
                    cells.for_each(|cell| cell.set(isolated(worker, cell.get())));
                }
                elements
            }
        }
    )*};
}
unique!(EachMut EachSliceMut EachValue);
