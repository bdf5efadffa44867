//! The methods that overwrite or rearrange the elements of a slice.

use super::slice::{Shared, Unique, end_of};
use crate::engine::{
    Cell, Function, Mirror, Mode, Mut, Nil, Original, Pullback, Shadow, confirm_clones, defer,
    erased, start_of,
};
use crate::rules::calls::Calls;
use crate::rules::cells::{
    Filled, Outcome, Swapped, Undone, clone_cells, effect, move_cells, permute, readable,
    swap_cells, writable,
};
use crate::rules::lift::Join;
use core::ops::RangeBounds;
use differentiable_macros::rules;

/// Calls `fill` with a closure that writes the shadow of each value of `f` to the next cell.
pub(super) fn generate<T, S: Join<R, Joined = S>, R: Shadow>(
    tape: &impl Mode,
    start: Cell<S>,
    function: Function<(), R>,
    mut f: impl FnMut() -> T,
    fill: impl FnOnce(&mut dyn FnMut() -> T),
) {
    let mut calls = Calls::new(tape, 0);
    fill(&mut || {
        let cell = start.at(calls.count());
        let (value, shadow) = calls.call(tape, function, (), &mut f);
        cell.store(tape, S::right(shadow));
        value
    });
    let calls = calls.finish();
    defer(tape, move || {
        calls.backwards().for_each(|(i, call)| call.run(S::split(start.at(i).take()).1))
    });
}

#[rules]
impl<T: Mirror> SliceMutRules<T> for [T] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    fn swap<M: Mode>(
        &mut self,
        tape: &M,
        (this, ..): (Unique<T>, Nil, Nil),
        a: usize,
        b: usize,
    ) -> ((), (), Swapped<T::Shadow, (Unique<T>, Nil, Nil)>) {
        self.swap(a, b);
        let start = writable(tape, this, self.len()).start();
        ((), (), swap_cells(tape, start.at(a), start.at(b)))
    }

    fn reverse<M: Mode>(
        &mut self,
        tape: &M,
        (this,): (Unique<T>,),
    ) -> Undone<(), (), (Unique<T>,)> {
        self.reverse();
        effect(tape, || {
            permute(tape, writable(tape, this, self.len()), <[_]>::reverse, <[_]>::reverse)
        })
    }

    fn rotate_left<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Unique<T>, Nil),
        by: usize,
    ) -> Undone<(), (), (Unique<T>, Nil)> {
        self.rotate_left(by);
        let cells = writable(tape, this, self.len());
        effect(tape, || {
            permute(tape, cells, |run| run.rotate_left(by), move |run| run.rotate_right(by))
        })
    }

    fn rotate_right<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Unique<T>, Nil),
        by: usize,
    ) -> Undone<(), (), (Unique<T>, Nil)> {
        self.rotate_right(by);
        let cells = writable(tape, this, self.len());
        effect(tape, || {
            permute(tape, cells, |run| run.rotate_right(by), move |run| run.rotate_left(by))
        })
    }

    fn fill<M: Mode>(
        &mut self,
        tape: &M,
        (this, shadow): (Unique<T>, T::Shadow),
        value: T,
    ) -> Outcome<(), (), (Unique<T>, T::Shadow)>
    where
        T: Clone,
    {
        let original = Original::of(&value);
        self.fill(value);
        original.confirm_all(self);
        let filled =
            Filled::new(tape, writable(tape, this, self.len()).start(), self.len(), shadow);
        ((), (), erased(tape, move |()| (Mut::zero(), filled.reverse())))
    }

    fn fill_with<M: Mode, R: Shadow>(
        &mut self,
        tape: &M,
        (this, function): (Unique<T>, Function<(), R>),
        f: impl FnMut() -> T,
    ) -> Undone<(), (), (Unique<T>, Function<(), R>)>
    where
        T::Shadow: Join<R, Joined = T::Shadow>,
    {
        let start = writable(tape, this, self.len()).start();
        effect(tape, || generate(tape, start, function, f, |next| self.fill_with(next)))
    }

    #[track_caller]
    fn copy_from_slice<M: Mode>(
        &mut self,
        tape: &M,
        (this, from): (Unique<T>, Shared<T>),
        source: &[T],
    ) -> Undone<(), (), (Unique<T>, Shared<T>)>
    where
        T: Copy,
    {
        self.copy_from_slice(source);
        let (from, to) = (readable(tape, from, self.len()), writable(tape, this, self.len()));
        effect(tape, || move_cells(tape, from.start(), to.start(), self.len()))
    }

    #[track_caller]
    fn clone_from_slice<M: Mode>(
        &mut self,
        tape: &M,
        (this, from): (Unique<T>, Shared<T>),
        source: &[T],
    ) -> Undone<(), (), (Unique<T>, Shared<T>)>
    where
        T: Clone,
    {
        self.clone_from_slice(source);
        confirm_clones(source, self);
        let (from, to) = (readable(tape, from, self.len()), writable(tape, this, self.len()));
        effect(tape, || clone_cells(tape, from.start(), to.start(), self.len()))
    }

    #[track_caller]
    fn swap_with_slice<M: Mode>(
        &mut self,
        tape: &M,
        (this, that): (Unique<T>, Unique<T>),
        other: &mut [T],
    ) -> Undone<(), (), (Unique<T>, Unique<T>)> {
        self.swap_with_slice(other);
        let that = writable(tape, that, self.len());
        let swap = move |run: &mut [_]| {
            that.start().with_run(that.count(), |other| run.swap_with_slice(other))
        };
        effect(tape, || permute(tape, writable(tape, this, self.len()), swap, swap))
    }

    #[track_caller]
    fn copy_within<M: Mode>(
        &mut self,
        tape: &M,
        (this, ..): (Unique<T>, Nil, Nil),
        source: impl RangeBounds<usize>,
        to: usize,
    ) -> Undone<(), (), (Unique<T>, Nil, Nil)>
    where
        T: Copy,
    {
        let bounds = (source.start_bound().cloned(), source.end_bound().cloned());
        self.copy_within(bounds, to);
        let (from, end) = (start_of(&bounds), end_of(&bounds, self.len()));
        let start = writable(tape, this, self.len()).start();
        effect(tape, || move_cells(tape, start.at(from), start.at(to), end - from))
    }
}
