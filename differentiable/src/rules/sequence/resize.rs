//! The methods that a `Vec` shares with a `VecDeque`, and with other crates' vectors.

use super::queue::Queue;
use super::splice::Filter;
use crate::engine::Buffer;
use crate::rules::calls::call_on_cells;
use crate::rules::cells::{effect, move_cells};
use alloc::collections::{VecDeque, vec_deque};
use alloc::vec::{self, Vec};
use needed::*;

/// What the macros name.
pub(crate) mod needed {
    pub use super::super::queue::scattered;
    pub use super::super::splice::{Resizable, Shift, span};
    pub use crate::engine::{
        Any, Cursor, EachValue, Mirror, Mode, Mut, NIL, No, Nothing, Shadow, Slice, erased, nothing,
    };
    pub use crate::rules::cells::{Outcome, Undo, undoable};
    pub use crate::rules::iterator::collection::{Collection, Filling};
    pub use crate::rules::iterator::draws::{Draws, Yields};
    pub use core::ops::{Range, RangeBounds};
    pub use differentiable_macros::rules;
}

/// Those of every sequence, and then its `own`.
macro_rules! resizing {
    ($rules:ident<T $(, $length:ident)?> for $sequence:ty, $shadow:ident, $drain:ty; $($own:tt)*) => {
        #[rules]
        impl<T: Mirror $(, const $length: usize)?> $rules<T $(, $length)?> for $sequence {
            #[primitive(this, _ => Nothing)]
            fn truncate(&mut self, len: usize) {
                this.cell(tape).with(|run| run.truncate(len));
                (self.truncate(len), (), nothing())
            }

            #[primitive(this => Nothing)]
            fn clear(&mut self) {
                this.cell(tape).with(|run| run.truncate(0));
                (self.clear(), (), nothing())
            }

            #[primitive(this, _, shadow => Shift<T::Shadow, Seed, Back>)]
            #[track_caller]
            fn insert(&mut self, index: usize, value: T) {
                self.insert(index, value);
                ((), (), this.insert(tape, (self.len() - 1, index), shadow, |adjoint| (Mut::zero(), NIL, adjoint)))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn extend<J: IntoIterator, M: Mode, S: Yields<J::IntoIter, E>, E: Shadow>(
                &mut self, tape: &M, (this, Any(shadow)): (Mut<$shadow<T::Shadow>>, Any<S>), items: J,
            ) -> Outcome<(), (), (Mut<$shadow<T::Shadow>>, Any<S>)>
            where
                $sequence: Extend<J::Item> + Collection<J::Item, E, Element = T::Shadow>,
            {
                let (len, mut filling) = (self.len(), Filling::<Self, _, _>::new(tape));
                let mut draws = Draws::all(tape, shadow, items.into_iter());
                Reserves::make_room(self, draws.size_hint().0);
                for (item, shadow) in &mut draws {
                    filling.push(tape, &item, shadow);
                    self.extend(Some(item));
                }
                let count: usize = self.len() - len;
                let (added, growth) = tape.in_hindsight(move || tape.collect(move || this.splice(tape, len, len..len, count)));
                let (drawing, filled) = (draws.finish(), filling.write(tape, added));
                let back = move |()| {
                    growth.run();
                    let mut adjoints = filled.adjoints();
                    (Mut::zero(), drawing.reverse(|_| adjoints.next()))
                };
                ((), (), erased(tape, back))
            }

            #[primitive(this, _ => Undo as Cursor<T::Shadow, EachValue, No>)]
            #[track_caller]
            fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> $drain {
                let (len, gone): (usize, Range<usize>) = (self.len(), span(&range, self.len()));
                let (count, drain) = (gone.len(), self.drain(range));
                undoable(tape, || (drain, scattered(tape, Slice::new(this.cut(tape, len, gone), count, false))))
            }

            $($own)*
        }
    };
}
#[cfg(any(feature = "arrayvec", feature = "smallvec"))]
pub(crate) use resizing;

pub trait Reserves {
    fn make_room(&mut self, _more: usize) {}
}

macro_rules! of_std {
    ($($rules:ident for $sequence:ident in $module:ident with $shadow:ident, $push:ident;)*) => {$(
        impl<T> Reserves for $sequence<T> {
            #[inline]
            fn make_room(&mut self, more: usize) {
                self.reserve(more);
            }
        }

        resizing! {
            $rules<T> for $sequence<T>, $shadow, $module::Drain<'_, T>;

            fn insert_mut(&mut self, index: usize, value: T) -> &mut T {
                self.insert(index, value);
                &mut self[index]
            }

            fn resize_with(&mut self, len: usize, mut make: impl FnMut() -> T) {
                let added: usize = len.saturating_sub(self.len());
                self.truncate(len);
                self.reserve(added);
                for _ in 0..added {
                    self.$push(make());
                }
            }

            #[primitive(this, _ => Undo)]
            fn retain(&mut self, #[no_derivative] mut keep: impl FnMut(&T) -> bool) {
                let mut filter = Filter::new(tape, this, self.len());
                self.retain(|value| filter.note(keep(value)));
                effect(tape, || filter.finish(tape))
            }

            #[primitive(this, function => Undo)]
            fn retain_mut(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
                effect(tape, || {
                    let mut filter = Filter::new(tape, this, self.len());
                    self.retain_mut(|value| filter.note(call_on_cells(tape, function, (filter.current(),), || keep(value))));
                    filter.finish(tape);
                })
            }

            #[primitive(this, that => Undo)]
            fn append(&mut self, other: &mut $sequence<T>) {
                let (len, count) = (self.len(), other.len());
                self.append(other);
                effect(tape, || {
                    move_cells(tape, that.element_at(tape, count, 0), this.splice(tape, len, len..len, count), count);
                    that.cell(tape).with(|run| run.truncate(0));
                })
            }

            #[primitive(this, _ => Undo)]
            #[track_caller]
            fn split_off(&mut self, at: usize) -> $sequence<T> {
                let (len, tail) = (self.len(), self.split_off(at));
                undoable(tape, || (tail, $shadow::new(Slice::new(this.cut(tape, len, at..len), len - at, false))))
            }
        }
    )*};
}
of_std! {
    VecResizing for Vec in vec with Buffer, push;
    DequeResizing for VecDeque in vec_deque with Queue, push_back;
}
