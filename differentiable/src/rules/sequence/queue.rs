//! The shadow of a `VecDeque`. It is no ring: the cells are adjacent, with room at both ends.

use super::splice::{Resizable, shift};
use crate::engine::{
    Cell, Container, Cursor, Digest, EachMut, EachRef, EachValue, Either, Flag, InSlice, Indexed,
    Inert, Lens, Live, Mirror, Mode, Mut, No, Place, ReadOnly, Ref, Shadow, Slice, Stop, Streams,
    Tags, Tape, Terminal, Walk, Yes, tag_each,
};
use crate::rules::cells::move_cells;
use crate::rules::conversion::from::Varying;
use alloc::collections::{VecDeque, binary_heap, vec_deque};
use core::ops::Range;

/// A queue has either a cell for each element, or none.
#[derive(Clone, Copy)]
pub struct Queue<S: Shadow> {
    front: Cell<S>,
    len: usize,
    /// The spare cells before the front, and after the back.
    room: [usize; 2],
}

impl<S: Shadow> Queue<S> {
    pub fn new(elements: Slice<S>) -> Self {
        Self { front: elements.start(), len: elements.count(), room: [0; 2] }
    }

    pub fn elements(self) -> Slice<S> {
        Slice::new(self.front, self.len, false)
    }

    /// The cells of `len` elements, which may be the sink.
    pub fn readable(self, tape: &Tape, len: usize) -> Slice<S> {
        self.elements().filled(len, tape).part(0, len)
    }

    pub fn writable(&mut self, tape: &Tape, len: usize) -> Slice<S> {
        if self.len != len {
            assert!(
                self.len == 0 || S::INERT,
                "a queue changed its length in code that has no derivative"
            );
            *self = Self::new(Slice::new(tape.cells(len), len, false));
        }
        self.elements()
    }
}

const FRONT: usize = 0;
const BACK: usize = 1;

impl<S: Shadow> Resizable for Queue<S> {
    type Element = S;

    /// Moves the cells on the shorter side.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn splice(
        &mut self,
        tape: &impl Mode,
        len: usize,
        gone: Range<usize>,
        added: usize,
    ) -> Cell<S> {
        let (old, after) = (self.writable(tape, len).start(), len - gone.end);
        let end: usize = if gone.start < after { FRONT } else { BACK };
        if self.room[end] + gone.len() < added {
            let room: usize = len.max(added).max(4);
            (self.front, self.room) = (tape.cells::<S>(len + 2 * room).at(room), [room; 2]);
            move_cells(tape, old, self.front, len);
        }
        let (front, growth) = (self.front, added as isize - gone.len() as isize);
        self.room[end] = self.room[end].wrapping_add_signed(-growth);
        self.len = len.wrapping_add_signed(growth);
        if end == FRONT {
            self.front = front.offset(-growth);
            shift(tape, front, -growth, gone.start);
        } else {
            shift(tape, front.at(gone.end), growth, after);
        }
        self.front.at(gone.start)
    }

    fn truncate(&mut self, len: usize) {
        let dropped = self.len.saturating_sub(len);
        self.len -= dropped;
        self.room[BACK] += dropped;
    }
}

impl<S: Shadow> Shadow for Queue<S> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const OWN_CLONE: bool = S::OWN_CLONE;
    const INERT: bool = S::INERT;
    const CONTENTS: crate::engine::Contents = S::CONTENTS;
    fn zero() -> Self {
        Self::new(Slice::zero())
    }
    fn duplicate(self, tape: &Either) -> Self {
        Self::new(self.elements().duplicate(tape))
    }
}
impl<S: Shadow> Live for Queue<S> {}
impl<S: Shadow> Varying for Queue<S> {}
impl<S: Shadow> Terminal for Queue<S> {}
impl<S: ReadOnly> ReadOnly for Queue<S> {}
impl<S: Inert> Inert for Queue<S> {}

impl<T: Mirror> Mirror for VecDeque<T> {
    type Shadow = Queue<T::Shadow>;
    fn digest_into(this: &Self, digest: &mut Digest) {
        digest.sequence(this.iter());
    }
    fn tag_floats(this: &mut Self, tags: &mut Tags) {
        tag_each(this, tags);
    }
}

impl<T, S: Shadow> Indexed<VecDeque<T>, usize> for Queue<S> {
    type Lens<L: Lens<Target = Self>> = InSlice<L, S, No>;
    #[inline]
    fn index<L: Lens<Target = Self>>(
        tape: &Tape,
        place: Place<L>,
        base: &VecDeque<T>,
        &i: &usize,
    ) -> Place<InSlice<L, S, No>> {
        let _ = &base[i];
        place.at_cell(|cell| {
            let cells = if L::Writable::SET {
                cell.with(|queue| queue.writable(tape, base.len()))
            } else {
                cell.get().readable(tape, base.len())
            };
            cells.start().at(i)
        })
    }
}

#[inline]
pub fn writable<S: Shadow>(tape: &Tape, owner: Mut<Queue<S>>, len: usize) -> Slice<S> {
    owner.cell(tape).with(|queue| queue.writable(tape, len))
}

/// Stops at each of the cells. The values are not adjacent, so a loop cannot reload them.
pub fn scattered<S: Shadow, Each: Stop<S>>(tape: &Tape, cells: Slice<S>) -> Cursor<S, Each, No> {
    let len = cells.count();
    Cursor::<S, Each>::over(tape, cells, &alloc::vec![(); len]).adapted(len, 0, 1, len)
}

macro_rules! containers {
    ($($shadow:ty, $iterator:ty, $each:ty, |$this:ident, $tape:ident, $len:ident| $cells:expr;)*) => {$(
        impl<T, S: Shadow> Container<$iterator> for $shadow {
            type Iterator = Cursor<S, $each, No>;
            #[inline]
            fn start(self, $tape: &Tape, iterator: &$iterator) -> (Self::Iterator, Cell<Self>) {
                let ($this, $len) = (self, iterator.len());
                (scattered($tape, $cells), Cell::NULL)
            }
        }

        impl<T, S: Shadow> Streams<$iterator> for $shadow {
            type Stream = Walk<Self, S, $each, No>;
            #[inline]
            fn stream(self, tape: &impl Mode, iterator: &$iterator) -> Self::Stream {
                Container::start(self, tape, iterator).0.walk(iterator.len())
            }
        }
    )*};
}
containers! {
    Ref<Queue<S>>, vec_deque::Iter<'_, T>, EachRef, |this, tape, len| this.get().readable(tape, len);
    Mut<Queue<S>>, vec_deque::IterMut<'_, T>, EachMut, |this, tape, len| writable(tape, this, len);
    Ref<Queue<S>>, binary_heap::Iter<'_, T>, EachRef, |this, tape, len| this.get().readable(tape, len);
    Queue<S>, binary_heap::IntoIter<T>, EachValue, |this, tape, len| this.readable(tape, len);
    Queue<S>, vec_deque::IntoIter<T>, EachValue, |this, tape, len| this.readable(tape, len);
}
