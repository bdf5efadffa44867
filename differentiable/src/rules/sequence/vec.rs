//! The methods that only a `Vec` has.

use super::splice::{Filter, span};
use crate::engine::{
    Buffer, Digest, Erased, Function, Mirror, Mode, Mut, NIL, Nothing, Original, Shadow, Slice,
    compare_plainly, confirm_clones, erased, nothing, recast,
};
use crate::rules::calls::call_on_cells;
use crate::rules::cells::{Filled, Undo, Undone, clone_cells, effect, readable};
use crate::rules::iterator::receiver::{AsVec, Borrow};
use crate::rules::lift::{ElementMut, Lift, Owner};
use alloc::vec::Vec;
use core::ops::{Range, RangeBounds};
use differentiable_macros::rules;

impl<S: Lift> Owner for Mut<Buffer<S>> {
    type Element = S;
}

/// `dedup_by`, which also gives `same` the shadows of the two elements.
fn deduplicate<T, S: Shadow>(
    tape: &impl Mode,
    owner: Mut<Buffer<S>>,
    values: &mut Vec<T>,
    mut same: impl FnMut(&mut T, &mut T, [Mut<S>; 2]) -> bool,
) {
    let mut filter = Filter::new(tape, owner, values.len());
    filter.note(!values.is_empty());
    values.dedup_by(|a, b| !filter.note(!same(a, b, [filter.current(), filter.last_kept()])));
    filter.finish(tape);
}

#[rules]
impl<T: Mirror> VecRules<T> for Vec<T> {
    fn push_mut(&mut self, value: T) -> &mut T {
        let index: usize = self.len();
        self.push(value);
        &mut self[index]
    }

    fn pop_if(&mut self, test: impl FnOnce(&mut T) -> bool) -> Option<T> {
        if test(self.last_mut()?) { self.pop() } else { None }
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

    #[primitive(mut this => Nothing)]
    fn leak<'a>(self) -> &'a mut [T] {
        let cells = this.filled(self.len(), tape);
        (self.leak(), Mut::new(cells.settle(tape)), nothing())
    }

    #[primitive(this => Undo)]
    fn dedup(&mut self)
    where
        T: PartialEq,
    {
        compare_plainly::<T::Shadow>();
        effect(tape, || deduplicate(tape, this, self, |a, b, _| a == b))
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

type Deduplicating<S> = (Borrow<S, AsVec>, Function<(ElementMut<S>, ElementMut<S>), ()>);

/// A closure that compares with active values may thin out constants of any type.
#[rules]
impl<T> VecOfAny<T> for Vec<T> {
    fn dedup_by<M: Mode, S: Owner>(
        &mut self,
        tape: &M,
        (this, function): Deduplicating<S>,
        mut same: impl FnMut(&mut T, &mut T) -> bool,
    ) -> Undone<(), (), Deduplicating<S>> {
        let same = |a: &mut T, b: &mut T, cells: [Mut<S::Element>; 2]| {
            let shadows = cells.map(|cell| S::Element::lift(|| cell));
            call_on_cells(tape, function, shadows.into(), || same(a, b))
        };
        effect(tape, || deduplicate(tape, recast(this.0), self, same))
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
