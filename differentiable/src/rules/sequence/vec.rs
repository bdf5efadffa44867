//! The methods that only a `Vec` has.

use super::growth::{Pushed, push};
use super::splice::{Filter, Popped, Shift, span};
use crate::engine::{
    Buffer, Digest, Erased, Mirror, Mode, Mut, NIL, Nothing, Original, Shadow, ShadowOf, Slice,
    confirm_clones, erased, nothing,
};
use crate::rules::calls::call_on_cells;
use crate::rules::cells::{Filled, Undo, clone_cells, effect, readable};
use alloc::vec::Vec;
use core::ops::{Range, RangeBounds};
use differentiable_macros::rules;

type Owner<T> = Mut<Buffer<ShadowOf<T>>>;

/// `dedup_by`, which also gives `same` the shadows of the two elements.
fn deduplicate<T: Mirror>(
    tape: &impl Mode,
    owner: Owner<T>,
    values: &mut Vec<T>,
    mut same: impl FnMut(&mut T, &mut T, (Mut<T::Shadow>, Mut<T::Shadow>)) -> bool,
) {
    let mut filter = Filter::new(tape, owner, values.len());
    filter.note(!values.is_empty());
    values.dedup_by(|a, b| !filter.note(!same(a, b, (filter.current(), filter.last_kept()))));
    filter.finish(tape);
}

#[rules]
impl<T: Mirror> VecRules<T> for Vec<T> {
    #[primitive(this, shadow => Pushed<T::Shadow>)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, value: T) {
        let len: usize = self.len();
        self.push(value);
        ((), (), push(tape, this.cell(tape), len, self.capacity(), shadow))
    }

    fn push_mut(&mut self, value: T) -> &mut T {
        let index: usize = self.len();
        self.push(value);
        &mut self[index]
    }

    #[primitive(this => Popped<T::Shadow, Back>)]
    fn pop(&mut self) -> Option<T> {
        this.pop(tape, (self.len(), self.len().wrapping_sub(1)), self.pop())
    }

    fn pop_if(&mut self, test: impl FnOnce(&mut T) -> bool) -> Option<T> {
        if test(self.last_mut()?) { self.pop() } else { None }
    }

    #[primitive(this, _ => Shift<T::Shadow, Seed, Back>)]
    #[track_caller]
    fn remove(&mut self, index: usize) -> T {
        let (len, value) = (self.len(), self.remove(index));
        let (shadow, pullback) = this.remove(tape, (len, index), index);
        (value, shadow, pullback)
    }

    #[primitive(this, _ => Shift<T::Shadow, Seed, Back>)]
    #[track_caller]
    fn swap_remove(&mut self, index: usize) -> T {
        let (len, value) = (self.len(), self.swap_remove(index));
        let (shadow, pullback) = this.remove(tape, (len, index), len - 1);
        (value, shadow, pullback)
    }

    #[primitive(this, _, shadow => Erased)]
    fn resize(&mut self, new_len: usize, value: T)
    where
        T: Clone,
    {
        let (len, original) = (self.len(), Original::of(&value));
        self.resize(new_len, value);
        let kept: usize = len.min(new_len);
        original.confirm_all(&self[kept..]);
        let (added, growth) = tape.collect(|| this.splice(tape, len, kept..len, new_len - kept));
        let filled = Filled::new(tape, added, new_len - kept, shadow);
        let back = move |()| {
            let adjoint = filled.reverse();
            growth.run();
            (Mut::zero(), NIL, adjoint)
        };
        ((), (), erased(tape, back))
    }

    #[primitive(this => Undo)]
    fn dedup(&mut self)
    where
        T: PartialEq,
    {
        effect(tape, || deduplicate(tape, this, self, |a, b, _| a == b))
    }

    #[primitive(this, function => Undo)]
    fn dedup_by(&mut self, mut same: impl FnMut(&mut T, &mut T) -> bool) {
        let same =
            |a: &mut T, b: &mut T, cells| call_on_cells(tape, function, cells, || same(a, b));
        effect(tape, || deduplicate(tape, this, self, same))
    }

    #[primitive(this, _ => Undo)]
    fn dedup_by_key<K: PartialEq>(&mut self, #[no_derivative] mut key: impl FnMut(&mut T) -> K) {
        let mut key = |element: &mut T| {
            let (before, key) = (Digest::of(element), key(element));
            assert!(
                Digest::of(element) == before,
                "cannot differentiate a `dedup_by_key` whose closure changes an element: change them in a loop before it"
            );
            key
        };
        effect(tape, || deduplicate(tape, this, self, |a, b, _| key(a) == key(b)))
    }

    #[primitive(this, from => Undo)]
    fn extend_from_slice(&mut self, other: &[T])
    where
        T: Clone,
    {
        let (len, count) = (self.len(), other.len());
        self.extend_from_slice(other);
        confirm_clones(other, &self[len..]);
        let from = readable(tape, from, count).start();
        effect(tape, || clone_cells(tape, from, this.splice(tape, len, len..len, count), count))
    }

    #[primitive(this, _ => Undo)]
    #[track_caller]
    fn extend_from_within<R: RangeBounds<usize>>(&mut self, source: R)
    where
        T: Clone,
    {
        let (len, from): (usize, Range<usize>) = (self.len(), span(&source, self.len()));
        self.extend_from_within(source);
        confirm_clones(&self[from.clone()], &self[len..]);
        effect(tape, || {
            let to = this.splice(tape, len, len..len, from.len());
            clone_cells(tape, this.element_at(tape, self.len(), from.start), to, from.len());
        })
    }
}

#[rules]
impl<T: Mirror, const N: usize> VecOfArrays<T, N> for Vec<[T; N]> {
    #[primitive(this => Nothing)]
    fn into_flattened(self) -> Vec<T> {
        let cells = Slice::new(this.start.part(0), this.len * N, false);
        (self.into_flattened(), Buffer::new(cells), nothing())
    }
}
