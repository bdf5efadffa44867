//! The methods and conversions of `VecDeque`.

use super::queue::{BACK, FRONT, Queue, scattered, writable};
use super::slice::{Lookup, lookup, view_if};
use super::vec::{Popping, popped};
use crate::engine::{
    Buffer, Cursor, EachMut, EachRef, Maybe, Mirror, Mode, Mut, Nil, No, Ref, Shadow, ShadowOf,
    Skip, Slice, Tape, erased, nothing,
};
use crate::rules::cells::{Outcome, Swapped, Undone, View, effect, move_cells, swap_cells};
use crate::rules::conversion::from_std::{conversions, moved, stored};
use alloc::collections::{VecDeque, vec_deque};
use alloc::vec::Vec;
use differentiable_macros::rules;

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
    fn reserve<M: Mode>(
        &mut self,
        _: &M,
        _: (Skip, Nil),
        more: usize,
    ) -> View<(), (), (Skip, Nil)> {
        (self.reserve(more), (), nothing())
    }

    fn get<M: Mode>(
        &self,
        tape: &M,
        (this, _): (Shared<T>, Nil),
        index: usize,
    ) -> Lookup<&T, T::Shadow, (Shared<T>, Nil)> {
        get(tape, this, self, index)
    }

    fn get_mut<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Unique<T>, Nil),
        index: usize,
    ) -> Lent<'_, T, (Unique<T>, Nil)> {
        get_mut(tape, this, self, index)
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
        this.cell(tape).with(|queue| queue.truncate(len));
        (self.truncate(len), (), nothing())
    }

    fn clear<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> View<(), (), (Unique<T>,)> {
        this.cell(tape).with(|queue| queue.truncate(0));
        (self.clear(), (), nothing())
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
}

/// The methods that work alike at either end.
macro_rules! ends {
    ($($end:ident: $push:ident $pop:ident $peek:ident $peek_mut:ident $rotate:ident;)*) => {
        #[rules]
        impl<T: Mirror> DequeEndRules<T> for VecDeque<T> {$(
            fn $push<M: Mode>(&mut self, tape: &M, shadows: (Unique<T>, T::Shadow), value: T) -> Pushing<T> {
                self.$push(value);
                push(tape, shadows, self.len() - 1, $end)
            }

            fn $pop<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> Popping<T, (Unique<T>,)> {
                let len = self.len();
                popped(tape, self.$pop(), || Some(this.cell(tape).with(|queue| queue.release(tape, len, $end))))
            }

            fn $peek<M: Mode>(&self, tape: &M, (this,): (Shared<T>,)) -> Lookup<&T, T::Shadow, (Shared<T>,)> {
                get(tape, this, self, index_at($end, self.len()))
            }

            fn $peek_mut<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> Lent<'_, T, (Unique<T>,)> {
                get_mut(tape, this, self, index_at($end, self.len()))
            }

            fn $rotate<M: Mode>(&mut self, tape: &M, (this, _): (Unique<T>, Nil), by: usize) -> Undone<(), (), (Unique<T>, Nil)> {
                self.$rotate(by);
                effect(tape, || rotate(tape, this, self.len(), by, $end))
            }
        )*}
    };
}
ends! {
    FRONT: push_front pop_front front front_mut rotate_left;
    BACK: push_back pop_back back back_mut rotate_right;
}

fn index_at(end: usize, len: usize) -> usize {
    if end == FRONT { 0 } else { len.saturating_sub(1) }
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
