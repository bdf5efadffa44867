//! The methods that only a `VecDeque` has, and its conversions.

use super::queue::{Queue, scattered, writable};
use super::region::{Borrowed, lookup};
use super::splice::{Popped, Shift, shift, span};
use crate::engine::{
    Buffer, Cursor, EachMut, EachRef, Maybe, Mirror, Mode, Mut, No, Nothing, Shadow, ShadowOf,
    Slice, erased, nothing,
};
use crate::rules::cells::{Outcome, Swapped, Undo, View, effect, swap_cells};
use crate::rules::conversion::from_std::{conversions, moved, stored};
use alloc::collections::{VecDeque, vec_deque};
use alloc::vec::Vec;
use core::ops::{Range, RangeBounds};
use differentiable_macros::rules;

conversions! {
    [T: Mirror] Vec<T> => VecDeque<T>, |_, buffer| moved(Queue::new(buffer.elements()));
    [T: Mirror] VecDeque<T> => Vec<T>, |_, queue| moved(Buffer::new(queue.elements()));
    [T: Mirror, const N: usize] [T; N] => VecDeque<T>, |tape, array| stored(tape, array, Queue::new);
}

type Scattered<T, Each> = Cursor<ShadowOf<T>, Each, No>;

/// Moves the first `by` of `len` cells to the back, or the others to the front if those are fewer.
fn rotate<S: Shadow>(tape: &impl Mode, owner: Mut<Queue<S>>, len: usize, by: usize) {
    let count: usize = by.min(len - by);
    let (gone, added) = if count == by { (0, len) } else { (len, 0) };
    let to = owner.splice(tape, len, added..added, count);
    let distance: isize = added as isize - gone as isize;
    shift(tape, to.offset(-distance), distance, count);
    owner.splice(tape, len + count, gone..gone + count, 0);
}

#[inline]
fn get_mut<'a, T, S: Shadow, Back>(
    tape: &impl Mode,
    owner: Mut<Queue<S>>,
    values: &'a mut VecDeque<T>,
    index: usize,
) -> View<Option<&'a mut T>, Maybe<Mut<S>>, Back> {
    let cell = (index < values.len()).then(|| owner.element_at(tape, values.len(), index));
    (values.get_mut(index), Maybe(cell.map_or_else(Mut::zero, Mut::new)), nothing())
}

fn halves<S: Shadow>(cells: Slice<S>, mid: usize) -> [Slice<S>; 2] {
    [cells.part(0, mid), cells.part(mid, cells.count() - mid)]
}

#[rules]
impl<T: Mirror> DequeRules<T> for VecDeque<T> {
    #[primitive(this, _ => Borrowed)]
    fn get(&self, index: usize) -> Option<&T> {
        let cell = || this.get().readable(tape, self.len()).start().at(index);
        lookup(tape, self.get(index).map(|value| (value, cell())))
    }

    #[primitive(this, _ => Nothing)]
    fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        get_mut(tape, this, self, index)
    }

    #[primitive(this => Borrowed)]
    fn front(&self) -> Option<&T> {
        lookup(tape, self.front().zip(Some(this.get().readable(tape, self.len()).start())))
    }

    #[primitive(this => Borrowed)]
    fn back(&self) -> Option<&T> {
        let cell = || this.get().readable(tape, self.len()).start().at(self.len() - 1);
        lookup(tape, self.back().map(|value| (value, cell())))
    }

    #[primitive(this => Nothing)]
    fn front_mut(&mut self) -> Option<&mut T> {
        get_mut(tape, this, self, 0)
    }

    #[primitive(this => Nothing)]
    fn back_mut(&mut self) -> Option<&mut T> {
        get_mut(tape, this, self, self.len().wrapping_sub(1))
    }

    #[primitive(this => Nothing as Scattered<T, EachRef>)]
    fn iter(&self) -> vec_deque::Iter<'_, T> {
        (self.iter(), scattered(tape, this.get().readable(tape, self.len())), nothing())
    }

    #[primitive(this => Nothing as Scattered<T, EachMut>)]
    fn iter_mut(&mut self) -> vec_deque::IterMut<'_, T> {
        let cells = writable(tape, this, self.len());
        (self.iter_mut(), scattered(tape, cells), nothing())
    }

    #[primitive(this, _ => Nothing as Scattered<T, EachRef>)]
    fn range<R: RangeBounds<usize>>(&self, range: R) -> vec_deque::Iter<'_, T> {
        let (part, cells) = (span(&range, self.len()), this.get().readable(tape, self.len()));
        (self.range(range), scattered(tape, cells.part(part.start, part.len())), nothing())
    }

    #[primitive(this, _ => Nothing as Scattered<T, EachMut>)]
    fn range_mut<R: RangeBounds<usize>>(&mut self, range: R) -> vec_deque::IterMut<'_, T> {
        let part: Range<usize> = span(&range, self.len());
        let cells = writable(tape, this, self.len());
        (self.range_mut(range), scattered(tape, cells.part(part.start, part.len())), nothing())
    }

    #[primitive(this => Nothing)]
    fn as_slices(&self) -> (&[T], &[T]) {
        let cells = halves(this.get().readable(tape, self.len()), self.as_slices().0.len());
        (self.as_slices(), cells.map(Slice::shared).into(), nothing())
    }

    #[primitive(this => Nothing)]
    fn as_mut_slices(&mut self) -> (&mut [T], &mut [T]) {
        let cells = halves(writable(tape, this, self.len()), self.as_slices().0.len());
        (self.as_mut_slices(), cells.map(|it| Mut::new(it.settle(tape))).into(), nothing())
    }

    #[primitive(this => Nothing)]
    fn make_contiguous(&mut self) -> &mut [T] {
        let cells = writable(tape, this, self.len());
        (self.make_contiguous(), Mut::new(cells.settle(tape)), nothing())
    }

    #[primitive(this, .. => Swapped<T::Shadow, Back>)]
    fn swap(&mut self, a: usize, b: usize) {
        self.swap(a, b);
        let front = writable(tape, this, self.len()).start();
        ((), (), swap_cells(tape, front.at(a), front.at(b)))
    }

    #[primitive(this, shadow => Shift<T::Shadow, Seed, Back>)]
    fn push_front(&mut self, value: T) {
        let (len, ()) = (self.len(), self.push_front(value));
        ((), (), this.insert(tape, (len, 0), shadow, |adjoint| (Mut::zero(), adjoint)))
    }

    #[primitive(this, shadow => Shift<T::Shadow, Seed, Back>)]
    fn push_back(&mut self, value: T) {
        let (len, ()) = (self.len(), self.push_back(value));
        ((), (), this.insert(tape, (len, len), shadow, |adjoint| (Mut::zero(), adjoint)))
    }

    fn push_front_mut(&mut self, value: T) -> &mut T {
        self.push_front(value);
        &mut self[0]
    }

    fn push_back_mut(&mut self, value: T) -> &mut T {
        let index: usize = self.len();
        self.push_back(value);
        &mut self[index]
    }

    #[primitive(this => Popped<T::Shadow, Back>)]
    fn pop_front(&mut self) -> Option<T> {
        this.pop(tape, (self.len(), 0), self.pop_front())
    }

    #[primitive(this => Popped<T::Shadow, Back>)]
    fn pop_back(&mut self) -> Option<T> {
        this.pop(tape, (self.len(), self.len().wrapping_sub(1)), self.pop_back())
    }

    fn pop_front_if(&mut self, test: impl FnOnce(&mut T) -> bool) -> Option<T> {
        if test(self.front_mut()?) { self.pop_front() } else { None }
    }

    fn pop_back_if(&mut self, test: impl FnOnce(&mut T) -> bool) -> Option<T> {
        if test(self.back_mut()?) { self.pop_back() } else { None }
    }

    #[primitive(this, _ => Shift<T::Shadow, Seed, Back>)]
    fn remove(&mut self, index: usize) -> Option<T> {
        let (shadow, pullback) = this.remove(tape, (self.len(), index), index);
        (self.remove(index), shadow, pullback)
    }

    #[primitive(this, _ => Shift<T::Shadow, Seed, Back>)]
    fn swap_remove_front(&mut self, index: usize) -> Option<T> {
        let (shadow, pullback) = this.remove(tape, (self.len(), index), 0);
        (self.swap_remove_front(index), shadow, pullback)
    }

    #[primitive(this, _ => Shift<T::Shadow, Seed, Back>)]
    fn swap_remove_back(&mut self, index: usize) -> Option<T> {
        let (shadow, pullback) = this.remove(tape, (self.len(), index), self.len().wrapping_sub(1));
        (self.swap_remove_back(index), shadow, pullback)
    }

    #[primitive(this, _ => Undo)]
    fn rotate_left(&mut self, by: usize) {
        self.rotate_left(by);
        effect(tape, || rotate(tape, this, self.len(), by))
    }

    #[primitive(this, _ => Undo)]
    fn rotate_right(&mut self, by: usize) {
        self.rotate_right(by);
        effect(tape, || rotate(tape, this, self.len(), self.len() - by))
    }

    fn resize(&mut self, len: usize, value: T)
    where
        T: Clone,
    {
        let added: usize = len.saturating_sub(self.len());
        self.truncate(len);
        self.reserve(added);
        for _ in 1..added {
            self.push_back(value.clone());
        }
        if added > 0 {
            self.push_back(value);
        }
    }
}
