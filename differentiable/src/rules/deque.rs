//! `VecDeque`. Its shadow is no ring: the cells are adjacent, with room at both ends.

use super::cells::{Outcome, Swapped, Undone, View, effect, move_cells, swap_cells};
use super::convert::Varying;
use super::from_std::{conversions, moved, stored};
use super::slice::{Lookup, lookup, view_if};
use super::vec::{Popping, popped};
use crate::runtime::{
    Buffer, Cell, Container, Cursor, EachMut, EachRef, EachValue, Either, Feeds, Flag, InSlice,
    Indexed, Inert, Lens, Live, Maybe, Mirror, Mode, Mut, Nil, No, Place, ReadOnly, Ref, Shadow,
    ShadowOf, Skip, Slice, Stop, Tape, Terminal, Walk, Yes, erased, nothing,
};
use alloc::collections::{VecDeque, vec_deque};
use alloc::vec::Vec;
use differentiable_macros::rules;

/// The shadow of a `VecDeque`. It has either a cell for each element, or none.
#[derive(Clone, Copy)]
pub struct Queue<S: Shadow> {
    front: Cell<S>,
    len: usize,
    /// The spare cells before the front, and after the back.
    room: [usize; 2],
}

impl<S: Shadow> Queue<S> {
    pub(crate) fn new(elements: Slice<S>) -> Self {
        Self { front: elements.start(), len: elements.count(), room: [0; 2] }
    }

    pub(crate) fn elements(self) -> Slice<S> {
        Slice::new(self.front, self.len, false)
    }

    /// The cells of `len` elements, which may be the sink.
    fn readable(self, tape: &Tape, len: usize) -> Slice<S> {
        self.elements().filled(len, tape).part(0, len)
    }

    fn writable(&mut self, tape: &Tape, len: usize) -> Slice<S> {
        if self.len != len {
            assert!(
                self.len == 0 || S::INERT,
                "a queue changed its length in code that has no derivative"
            );
            *self = Self::new(Slice::new(tape.cells(len), len, false));
        }
        self.elements()
    }

    /// One more cell at an end of `len` elements.
    fn extend(&mut self, tape: &impl Mode, len: usize, end: usize) -> Cell<S> {
        let old = self.writable(tape, len).start();
        if self.room[end] == 0 {
            let room = len.max(4);
            (self.front, self.room) = (tape.cells::<S>(len + 2 * room).at(room), [room; 2]);
            move_cells(tape, old, self.front, len);
        }
        self.room[end] -= 1;
        self.len += 1;
        if end == BACK {
            return self.front.at(len);
        }
        self.front = self.front.offset(-1);
        self.front
    }

    /// Gives up the cell at an end of `len` elements.
    fn release(&mut self, tape: &Tape, len: usize, end: usize) -> Cell<S> {
        let front = self.writable(tape, len).start();
        self.room[end] += 1;
        self.len -= 1;
        if end == BACK {
            return front.at(self.len);
        }
        self.front = front.at(1);
        front
    }
}

const FRONT: usize = 0;
const BACK: usize = 1;

impl<S: Shadow> Shadow for Queue<S> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const INERT: bool = S::INERT;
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
}

impl<T, S: Shadow> Indexed<VecDeque<T>, usize> for Queue<S> {
    type Lens<L: Lens<Target = Self>> = InSlice<L, S, crate::runtime::No>;
    #[inline]
    fn index<L: Lens<Target = Self>>(
        tape: &Tape,
        place: Place<L>,
        base: &VecDeque<T>,
        &i: &usize,
    ) -> Place<InSlice<L, S, crate::runtime::No>> {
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

/// Stops at each of the cells. The values are not adjacent, so a loop cannot reload them.
pub(super) fn scattered<S: Shadow, Each: Stop<S>>(
    tape: &Tape,
    cells: Slice<S>,
) -> Cursor<S, Each, No> {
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

        impl<T, S: Shadow> Feeds<$iterator> for $shadow {
            type Feed = Walk<Self, S, $each, No>;
            #[inline]
            fn feed(self, tape: &impl Mode, iterator: &$iterator) -> Self::Feed {
                Container::start(self, tape, iterator).0.walk(iterator.len())
            }
        }
    )*};
}
containers! {
    Ref<Queue<S>>, vec_deque::Iter<'_, T>, EachRef, |this, tape, len| this.get().readable(tape, len);
    Mut<Queue<S>>, vec_deque::IterMut<'_, T>, EachMut, |this, tape, len| writable(tape, this, len);
    Queue<S>, vec_deque::IntoIter<T>, EachValue, |this, tape, len| this.readable(tape, len);
}

conversions! {
    [T: Mirror] Vec<T> => VecDeque<T>, |_, buffer| moved(Queue::new(buffer.elements()));
    [T: Mirror] VecDeque<T> => Vec<T>, |_, queue| moved(Buffer::new(queue.elements()));
    [T: Mirror, const N: usize] [T; N] => VecDeque<T>, |tape, array| stored(tape, array, Queue::new);
}

type Shared<T> = Ref<Queue<ShadowOf<T>>>;
type Unique<T> = Mut<Queue<ShadowOf<T>>>;
type Pushing<T> = Outcome<(), (), (Unique<T>, ShadowOf<T>)>;
type Lent<'a, T, Back> = View<Option<&'a mut T>, Maybe<Mut<ShadowOf<T>>>, Back>;

#[inline]
fn writable<S: Shadow>(tape: &Tape, owner: Mut<Queue<S>>, len: usize) -> Slice<S> {
    owner.cell(tape).with(|queue| queue.writable(tape, len))
}

#[inline]
fn push<S: Shadow>(
    tape: &impl Mode,
    (owner, shadow): (Mut<Queue<S>>, S),
    len: usize,
    end: usize,
) -> Outcome<(), (), (Mut<Queue<S>>, S)> {
    let (cell, growth) =
        tape.collect(|| owner.cell(tape).with(|queue| queue.extend(tape, len, end)));
    cell.store(tape, shadow);
    let back = move |()| {
        let adjoint = cell.take();
        growth.run();
        (Mut::zero(), adjoint)
    };
    ((), (), erased(tape, back))
}

#[inline]
fn get<'a, T: Mirror, Back>(
    tape: &impl Mode,
    this: Shared<T>,
    values: &'a VecDeque<T>,
    i: usize,
) -> Lookup<&'a T, T::Shadow, Back> {
    lookup(tape, values.get(i), || Mut::new(this.get().readable(tape, values.len()).start().at(i)))
}

#[inline]
fn get_mut<'a, T: Mirror, Back>(
    tape: &Tape,
    this: Unique<T>,
    values: &'a mut VecDeque<T>,
    i: usize,
) -> Lent<'a, T, Back> {
    let len = values.len();
    view_if(values.get_mut(i), || Mut::new(writable(tape, this, len).start().at(i)))
}

#[rules]
impl<T: Mirror> DequeRules<T> for VecDeque<T> {
    fn len<M: Mode>(&self, _: &M, _: (Skip,)) -> View<usize, (), (Skip,)> {
        (self.len(), (), nothing())
    }

    fn is_empty<M: Mode>(&self, _: &M, _: (Skip,)) -> View<bool, (), (Skip,)> {
        (self.is_empty(), (), nothing())
    }

    fn reserve<M: Mode>(
        &mut self,
        _: &M,
        _: (Skip, Nil),
        more: usize,
    ) -> View<(), (), (Skip, Nil)> {
        (self.reserve(more), (), nothing())
    }

    fn push_back<M: Mode>(
        &mut self,
        tape: &M,
        shadows: (Unique<T>, T::Shadow),
        value: T,
    ) -> Pushing<T> {
        self.push_back(value);
        push(tape, shadows, self.len() - 1, BACK)
    }

    fn push_front<M: Mode>(
        &mut self,
        tape: &M,
        shadows: (Unique<T>, T::Shadow),
        value: T,
    ) -> Pushing<T> {
        self.push_front(value);
        push(tape, shadows, self.len() - 1, FRONT)
    }

    fn pop_back<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> Popping<T, (Unique<T>,)> {
        let len = self.len();
        popped(tape, self.pop_back(), || {
            Some(this.cell(tape).with(|queue| queue.release(tape, len, BACK)))
        })
    }

    fn pop_front<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> Popping<T, (Unique<T>,)> {
        let len = self.len();
        popped(tape, self.pop_front(), || {
            Some(this.cell(tape).with(|queue| queue.release(tape, len, FRONT)))
        })
    }

    fn get<M: Mode>(
        &self,
        tape: &M,
        (this, _): (Shared<T>, Nil),
        index: usize,
    ) -> Lookup<&T, T::Shadow, (Shared<T>, Nil)> {
        get(tape, this, self, index)
    }

    fn front<M: Mode>(
        &self,
        tape: &M,
        (this,): (Shared<T>,),
    ) -> Lookup<&T, T::Shadow, (Shared<T>,)> {
        get(tape, this, self, 0)
    }

    fn back<M: Mode>(
        &self,
        tape: &M,
        (this,): (Shared<T>,),
    ) -> Lookup<&T, T::Shadow, (Shared<T>,)> {
        get(tape, this, self, self.len().saturating_sub(1))
    }

    fn get_mut<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Unique<T>, Nil),
        index: usize,
    ) -> Lent<'_, T, (Unique<T>, Nil)> {
        get_mut(tape, this, self, index)
    }

    fn front_mut<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> Lent<'_, T, (Unique<T>,)> {
        get_mut(tape, this, self, 0)
    }

    fn back_mut<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> Lent<'_, T, (Unique<T>,)> {
        get_mut(tape, this, self, self.len().saturating_sub(1))
    }

    fn iter<M: Mode>(
        &self,
        tape: &M,
        (this,): (Shared<T>,),
    ) -> View<vec_deque::Iter<'_, T>, Cursor<T::Shadow, EachRef, No>, (Shared<T>,)> {
        (self.iter(), scattered(tape, this.get().readable(tape, self.len())), nothing())
    }

    fn iter_mut<M: Mode>(
        &mut self,
        tape: &M,
        (this,): (Unique<T>,),
    ) -> View<vec_deque::IterMut<'_, T>, Cursor<T::Shadow, EachMut, No>, (Unique<T>,)> {
        let cursor = scattered(tape, writable(tape, this, self.len()));
        (self.iter_mut(), cursor, nothing())
    }

    fn make_contiguous<M: Mode>(
        &mut self,
        tape: &M,
        (this,): (Unique<T>,),
    ) -> View<&mut [T], Mut<Slice<T::Shadow>>, (Unique<T>,)> {
        let cells = writable(tape, this, self.len());
        (self.make_contiguous(), cells.unique(), nothing())
    }

    fn truncate<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Unique<T>, Nil),
        len: usize,
    ) -> View<(), (), (Unique<T>, Nil)> {
        this.cell(tape).with(|queue| {
            let dropped = queue.len.saturating_sub(len);
            queue.len -= dropped;
            queue.room[BACK] += dropped;
        });
        (self.truncate(len), (), nothing())
    }

    fn clear<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> View<(), (), (Unique<T>,)> {
        self.__rule2_truncate(tape, (this, Nil::zero()), 0);
        ((), (), nothing())
    }

    fn swap<M: Mode>(
        &mut self,
        tape: &M,
        (this, ..): (Unique<T>, Nil, Nil),
        a: usize,
        b: usize,
    ) -> ((), (), Swapped<T::Shadow, (Unique<T>, Nil, Nil)>) {
        self.swap(a, b);
        let front = writable(tape, this, self.len()).start();
        ((), (), swap_cells(tape, front.at(a), front.at(b)))
    }

    fn rotate_left<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Unique<T>, Nil),
        by: usize,
    ) -> Undone<(), (), (Unique<T>, Nil)> {
        self.rotate_left(by);
        effect(tape, || rotate(tape, this, self.len(), by, FRONT))
    }

    fn rotate_right<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Unique<T>, Nil),
        by: usize,
    ) -> Undone<(), (), (Unique<T>, Nil)> {
        self.rotate_right(by);
        effect(tape, || rotate(tape, this, self.len(), by, BACK))
    }
}

/// Moves `by` elements from one end to the other, or the rest the other way if those are fewer.
fn rotate<S: Shadow>(tape: &impl Mode, owner: Mut<Queue<S>>, len: usize, by: usize, from: usize) {
    let (count, from) = if by <= len / 2 { (by, from) } else { (len - by, 1 - from) };
    owner.cell(tape).with(|queue| {
        for _ in 0..count {
            let source = queue.release(tape, len, from);
            move_cells(tape, source, queue.extend(tape, len - 1, 1 - from), 1);
        }
    });
}
