//! The methods that overwrite or rearrange the elements of a slice.

use super::splice::span;
use crate::engine::{Erased, Mirror, Mut, Original, Shadow, confirm_clones, erased};
use crate::rules::cells::{
    Filled, Swapped, Undo, clone_cells, effect, move_cells, permute, readable, swap_cells, writable,
};
use core::ops::{Range, RangeBounds};
use differentiable_macros::rules;

#[rules]
impl<T: Mirror> SliceMutRules<T> for [T] {
    #[primitive(this, .. => Swapped<T::Shadow, Back>)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    fn swap(&mut self, a: usize, b: usize) {
        self.swap(a, b);
        let start = writable(tape, this, self.len()).start();
        ((), (), swap_cells(tape, start.at(a), start.at(b)))
    }

    #[primitive(this => Undo)]
    fn reverse(&mut self) {
        self.reverse();
        let cells = writable(tape, this, self.len());
        effect(tape, || permute(tape, cells, <[_]>::reverse, <[_]>::reverse))
    }

    #[primitive(this, _ => Undo)]
    fn rotate_left(&mut self, by: usize) {
        self.rotate_left(by);
        let (cells, undo) =
            (writable(tape, this, self.len()), move |it: &mut [_]| it.rotate_right(by));
        effect(tape, || permute(tape, cells, |it| it.rotate_left(by), undo))
    }

    fn rotate_right(&mut self, k: usize) {
        assert!(k <= self.len());
        let rest: usize = self.len() - k;
        self.rotate_left(rest);
    }

    #[primitive(this, shadow => Erased)]
    fn fill(&mut self, value: T)
    where
        T: Clone,
    {
        let original = Original::of(&value);
        self.fill(value);
        original.confirm_all(self);
        let start = writable(tape, this, self.len()).start();
        let filled = Filled::new(tape, start, self.len(), shadow);
        ((), (), erased(tape, move |()| (Mut::zero(), filled.reverse())))
    }

    fn fill_with(&mut self, mut make: impl FnMut() -> T) {
        for element in self {
            *element = make();
        }
    }

    #[primitive(this, from => Undo)]
    #[track_caller]
    fn copy_from_slice(&mut self, source: &[T])
    where
        T: Copy,
    {
        self.copy_from_slice(source);
        let (from, to) = (readable(tape, from, self.len()), writable(tape, this, self.len()));
        effect(tape, || move_cells(tape, from.start(), to.start(), self.len()))
    }

    #[primitive(this, from => Undo)]
    #[track_caller]
    fn clone_from_slice(&mut self, source: &[T])
    where
        T: Clone,
    {
        self.clone_from_slice(source);
        confirm_clones(source, self);
        let (from, to) = (readable(tape, from, self.len()), writable(tape, this, self.len()));
        effect(tape, || clone_cells(tape, from.start(), to.start(), self.len()))
    }

    #[primitive(this, that => Undo)]
    #[track_caller]
    fn swap_with_slice(&mut self, other: &mut [T]) {
        self.swap_with_slice(other);
        let that = writable(tape, that, self.len());
        let swap = move |run: &mut [_]| {
            that.start().with_run(that.count(), |other| run.swap_with_slice(other))
        };
        effect(tape, || permute(tape, writable(tape, this, self.len()), swap, swap))
    }

    #[primitive(this, .. => Undo)]
    #[track_caller]
    fn copy_within(&mut self, source: impl RangeBounds<usize>, to: usize)
    where
        T: Copy,
    {
        let from: Range<usize> = span(&source, self.len());
        self.copy_within(source, to);
        let start = writable(tape, this, self.len()).start();
        effect(tape, || move_cells(tape, start.at(from.start), start.at(to), from.len()))
    }
}
