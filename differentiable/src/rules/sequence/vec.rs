//! The methods that change the length of a `Vec`.

use super::growth::{Pushed, push};
use super::slice::Shared;
use super::slice_mut::generate;
use crate::engine::{
    Buffer, Cell, Digest, Erased, Flag, Function, Maybe, Mirror, Mode, Mut, NIL, Nil, Original,
    Pullback, Shadow, ShadowOf, Skip, Slice, Tape, Trace, When, always_copy, confirm_clones,
    erased, nothing,
};
use crate::rules::cells::{
    Filled, Outcome, Undone, View, clone_cells, defer_floats, effect, move_cells, readable,
    undoable,
};
use crate::rules::lift::Join;
use alloc::vec::Vec;
use core::marker::PhantomData;
use differentiable_macros::rules;

type Owner<T> = Mut<Buffer<ShadowOf<T>>>;

/// The pullback of moving an element out of its cell, which is null if there was none.
pub struct Popped<S: Shadow, Back>(When<S::Floats, Cell<S>>, PhantomData<fn() -> Back>);
always_copy!([S: Shadow, Back] Popped<S, Back>);

pub type Popping<T, Back> = (Option<T>, Maybe<ShadowOf<T>>, Popped<ShadowOf<T>, Back>);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn popped<T: Mirror, Back>(
    tape: &impl Mode,
    value: Option<T>,
    cell: impl FnOnce() -> Option<Cell<T::Shadow>>,
) -> Popping<T, Back> {
    let cell = if value.is_some() { cell() } else { None };
    let shadow = cell.map_or_else(Shadow::zero, |cell| cell.load(tape));
    (value, Maybe(shadow), Popped(When::new(|| cell.unwrap_or(Cell::NULL)), PhantomData))
}

impl<S: Shadow, Back: Shadow> Pullback for Popped<S, Back> {
    type Seed = Maybe<S>;
    type Back = Back;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Maybe<S>) -> Back {
        if let Some(cell) = self.0.get().filter(|cell| !cell.is_null()) {
            cell.add(seed.0);
        }
        Back::zero()
    }
}

#[inline]
fn resize<S: Shadow>(
    tape: &impl Mode,
    owner: Mut<Buffer<S>>,
    len: usize,
    new_len: usize,
) -> Cell<S> {
    owner.cell(tape).with(|buffer| buffer.resize(tape, len, new_len))
}

#[inline]
fn shorten<S: Shadow>(tape: &Tape, owner: Mut<Buffer<S>>, len: usize) {
    owner.cell(tape).with(|buffer| buffer.len = buffer.len.min(len));
}

/// The pullback of moving the elements, which takes no room if they hold no floats.
pub struct Shift<Floats: Flag, Seed, Back>(When<Floats, Erased<Seed, Back>>);
always_copy!([Floats: Flag, Seed, Back] Shift<Floats, Seed, Back>);

type Shifted<Value, S, T, Back> = (Value, S, Shift<<ShadowOf<T> as Shadow>::Floats, S, Back>);

impl<Floats: Flag, Seed, Back> Shift<Floats, Seed, Back> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(pullback: Erased<Seed, Back>) -> Self {
        Self(When::new(|| pullback))
    }
}

impl<Floats: Flag, Seed, Back: Shadow> Pullback for Shift<Floats, Seed, Back> {
    type Seed = Seed;
    type Back = Back;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Seed) -> Back {
        self.0.get().map_or_else(Back::zero, |pullback| pullback.run(seed))
    }
}

/// Takes the element at `index` out of `len`, and closes the gap with `count` cells from `from`.
#[inline]
fn remove<T: Mirror>(
    tape: &impl Mode,
    owner: Owner<T>,
    value: T,
    len: usize,
    index: usize,
    from: usize,
) -> Shifted<T, T::Shadow, T, (Owner<T>, Nil)> {
    if T::Shadow::INERT {
        return (value, Shadow::zero(), Shift::new(Erased::NONE));
    }
    let start = resize(tape, owner, len, len - 1);
    let shadow = start.at(index).load(tape);
    let ((), shift) =
        tape.collect(|| move_cells(tape, start.at(from), start.at(index), len - from));
    let back = move |seed| {
        shift.run();
        start.at(index).add(seed);
        Shadow::zero()
    };
    (value, shadow, Shift::new(erased(tape, back)))
}

/// Mirrors `filter`, which reports for each element in turn whether it stays.
fn compact<T: Mirror, Back>(
    tape: &impl Mode,
    owner: Owner<T>,
    values: &mut Vec<T>,
    filter: impl FnOnce(&mut Vec<T>, &mut dyn FnMut(bool) -> bool),
) -> Undone<(), (), Back> {
    let start = resize(tape, owner, values.len(), values.len());
    let (mut sources, mut from) = (Trace::new(tape, values.len()), 0);
    filter(values, &mut |stays| {
        if stays {
            start.at(sources.count()).store(tape, start.at(from).load(tape));
            sources.push(tape, from);
        }
        from += 1;
        stays
    });
    shorten(tape, owner, values.len());
    let sources = sources.finish();
    let undo =
        move || sources.backwards().for_each(|(to, from)| start.at(from).add(start.at(to).take()));
    effect(tape, || defer_floats::<T::Shadow>(tape, undo))
}

fn deduplicate<T: Mirror, Back>(
    tape: &impl Mode,
    owner: Owner<T>,
    values: &mut Vec<T>,
    mut same: impl FnMut(&mut T, &mut T) -> bool,
) -> Undone<(), (), Back> {
    compact(tape, owner, values, |values, report| {
        if !values.is_empty() {
            report(true);
        }
        values.dedup_by(|a, b| !report(!same(a, b)));
    })
}

/// Capacity is not mirrored: a buffer takes that of its vector when it grows.
#[rules]
impl<T> CapacityRules<T> for Vec<T> {
    fn capacity<M: Mode>(&self, _: &M, _: (Skip,)) -> View<usize, (), (Skip,)> {
        (self.capacity(), (), nothing())
    }

    fn reserve<M: Mode>(
        &mut self,
        _: &M,
        _: (Skip, Nil),
        more: usize,
    ) -> View<(), (), (Skip, Nil)> {
        (self.reserve(more), (), nothing())
    }

    fn reserve_exact<M: Mode>(
        &mut self,
        _: &M,
        _: (Skip, Nil),
        more: usize,
    ) -> View<(), (), (Skip, Nil)> {
        (self.reserve_exact(more), (), nothing())
    }

    fn shrink_to_fit<M: Mode>(&mut self, _: &M, _: (Skip,)) -> View<(), (), (Skip,)> {
        (self.shrink_to_fit(), (), nothing())
    }
}

#[rules]
impl<T: Mirror> VecRules<T> for Vec<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push<M: Mode>(
        &mut self,
        tape: &M,
        (this, shadow): (Owner<T>, T::Shadow),
        value: T,
    ) -> ((), (), Pushed<T::Shadow>) {
        let len = self.len();
        self.push(value);
        ((), (), push(tape, this.cell(tape), len, self.capacity(), shadow))
    }

    fn pop<M: Mode>(&mut self, tape: &M, (this,): (Owner<T>,)) -> Popping<T, (Owner<T>,)> {
        let len = self.len();
        popped(tape, self.pop(), || Some(resize(tape, this, len, len - 1).at(len - 1)))
    }

    #[track_caller]
    fn insert<M: Mode>(
        &mut self,
        tape: &M,
        (this, _, shadow): (Owner<T>, Nil, T::Shadow),
        index: usize,
        value: T,
    ) -> Shifted<(), (), T, (Owner<T>, Nil, T::Shadow)> {
        let len = self.len();
        self.insert(index, value);
        if T::Shadow::INERT {
            return ((), (), Shift::new(Erased::NONE));
        }
        let (cell, shift) = tape.collect(|| {
            let cell = resize(tape, this, len, len + 1).at(index);
            move_cells(tape, cell, cell.at(1), len - index);
            cell
        });
        cell.store(tape, shadow);
        let back = move |()| {
            let adjoint = cell.take();
            shift.run();
            (Mut::zero(), NIL, adjoint)
        };
        ((), (), Shift::new(erased(tape, back)))
    }

    #[track_caller]
    fn remove<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Owner<T>, Nil),
        index: usize,
    ) -> Shifted<T, T::Shadow, T, (Owner<T>, Nil)> {
        let len = self.len();
        remove(tape, this, self.remove(index), len, index, index + 1)
    }

    #[track_caller]
    fn swap_remove<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Owner<T>, Nil),
        index: usize,
    ) -> Shifted<T, T::Shadow, T, (Owner<T>, Nil)> {
        let len = self.len();
        remove(tape, this, self.swap_remove(index), len, index, len - 1)
    }

    fn truncate<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Owner<T>, Nil),
        len: usize,
    ) -> View<(), (), (Owner<T>, Nil)> {
        shorten(tape, this, len);
        (self.truncate(len), (), nothing())
    }

    fn clear<M: Mode>(&mut self, tape: &M, (this,): (Owner<T>,)) -> View<(), (), (Owner<T>,)> {
        shorten(tape, this, 0);
        (self.clear(), (), nothing())
    }

    fn resize<M: Mode>(
        &mut self,
        tape: &M,
        (this, _, shadow): (Owner<T>, Nil, T::Shadow),
        new_len: usize,
        value: T,
    ) -> Outcome<(), (), (Owner<T>, Nil, T::Shadow)>
    where
        T: Clone,
    {
        let (len, original) = (self.len(), Original::of(&value));
        self.resize(new_len, value);
        original.confirm_all(&self[len.min(new_len)..]);
        let (start, growth) = tape.collect(|| resize(tape, this, len, new_len));
        let filled = Filled::new(tape, start.at(len), new_len.saturating_sub(len), shadow);
        let back = move |()| {
            let adjoint = filled.reverse();
            growth.run();
            (Mut::zero(), NIL, adjoint)
        };
        ((), (), erased(tape, back))
    }

    fn resize_with<M: Mode, R: Shadow>(
        &mut self,
        tape: &M,
        (this, _, function): (Owner<T>, Nil, Function<(), R>),
        new_len: usize,
        f: impl FnMut() -> T,
    ) -> Undone<(), (), (Owner<T>, Nil, Function<(), R>)>
    where
        T::Shadow: Join<R, Joined = T::Shadow>,
    {
        effect(tape, || {
            let added = resize(tape, this, self.len(), new_len).at(self.len());
            generate(tape, added, function, f, |next| self.resize_with(new_len, next));
        })
    }

    fn retain<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Owner<T>, Nil),
        mut keep: impl FnMut(&T) -> bool,
    ) -> Undone<(), (), (Owner<T>, Nil)> {
        compact(tape, this, self, |values, report| values.retain(|value| report(keep(value))))
    }

    fn dedup<M: Mode>(&mut self, tape: &M, (this,): (Owner<T>,)) -> Undone<(), (), (Owner<T>,)>
    where
        T: PartialEq,
    {
        deduplicate(tape, this, self, |a, b| a == b)
    }

    fn dedup_by_key<K: PartialEq, M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Owner<T>, Nil),
        mut key: impl FnMut(&mut T) -> K,
    ) -> Undone<(), (), (Owner<T>, Nil)> {
        let mut key = |element: &mut T| {
            let (before, key) = (Digest::of(element), key(element));
            assert!(
                Digest::of(element) == before,
                "cannot differentiate a `dedup_by_key` whose closure changes an element: change them in a loop before it"
            );
            key
        };
        deduplicate(tape, this, self, |a, b| key(a) == key(b))
    }

    fn append<M: Mode>(
        &mut self,
        tape: &M,
        (this, that): (Owner<T>, Owner<T>),
        other: &mut Vec<T>,
    ) -> Undone<(), (), (Owner<T>, Owner<T>)> {
        let (len, count) = (self.len(), other.len());
        self.append(other);
        effect(tape, || {
            let from = resize(tape, that, count, 0);
            move_cells(tape, from, resize(tape, this, len, len + count).at(len), count);
        })
    }

    fn extend_from_slice<M: Mode>(
        &mut self,
        tape: &M,
        (this, from): (Owner<T>, Shared<T>),
        other: &[T],
    ) -> Undone<(), (), (Owner<T>, Shared<T>)>
    where
        T: Clone,
    {
        let (len, count) = (self.len(), other.len());
        self.extend_from_slice(other);
        confirm_clones(other, &self[len..]);
        effect(tape, || {
            let to = resize(tape, this, len, len + count).at(len);
            clone_cells(tape, readable(tape, from, count).start(), to, count);
        })
    }

    #[track_caller]
    fn split_off<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Owner<T>, Nil),
        at: usize,
    ) -> Undone<Vec<T>, Buffer<T::Shadow>, (Owner<T>, Nil)> {
        let tail = self.split_off(at);
        undoable(tape, || {
            let (count, to) = (tail.len(), tape.cells(tail.len()));
            move_cells(tape, resize(tape, this, at + count, at).at(at), to, count);
            (tail, Buffer::new(Slice::new(to, count, false)))
        })
    }
}
