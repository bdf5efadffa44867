//! What a `Vec` and a `VecDeque` do to their cells when their length changes.

use crate::engine::{
    Cell, Erased, Flag, Maybe, Mode, Mut, Pullback, Shadow, Trace, When, always_copy, erased,
};
use crate::rules::cells::{defer_floats, move_cells};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Bound, Range, RangeBounds};

/// The shadow of a sequence that owns adjacent cells.
pub trait Resizable: Shadow {
    type Element: Shadow;
    /// Puts `added` cells in place of those that are `gone` from `len`, and returns the first of them.
    /// Whatever writes them must take their adjoints. The other cells may move, with a deferred reverse.
    fn splice(
        &mut self,
        tape: &impl Mode,
        len: usize,
        gone: Range<usize>,
        added: usize,
    ) -> Cell<Self::Element>;
    fn truncate(&mut self, len: usize);
}

/// The indices in `range`. Std has yet to check them.
#[inline]
pub fn span(range: &impl RangeBounds<usize>, len: usize) -> Range<usize> {
    let edge = |bound: Bound<&usize>, is_end: bool, unbounded: usize| match bound {
        Bound::Included(index) => index.wrapping_add(is_end.into()),
        Bound::Excluded(index) => index.wrapping_add((!is_end).into()),
        Bound::Unbounded => unbounded,
    };
    edge(range.start_bound(), false, 0)..edge(range.end_bound(), true, len)
}

/// Moves `count` cells by `distance`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn shift<S: Shadow>(tape: &impl Mode, from: Cell<S>, distance: isize, count: usize) {
    if distance != 0 && count != 0 {
        move_cells(tape, from, from.offset(distance), count);
    }
}

impl<R: Resizable> Mut<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn splice(
        self,
        tape: &impl Mode,
        len: usize,
        gone: Range<usize>,
        added: usize,
    ) -> Cell<R::Element> {
        self.cell(tape).with(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |run| run.splice(tape, len, gone, added),
        )
    }

    /// The cell of the element at `index`, of `len`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn element_at(self, tape: &impl Mode, len: usize, index: usize) -> Cell<R::Element> {
        self.splice(tape, len, index..index, 0)
    }

    /// Moves the cells that are `gone` to new ones.
    pub(crate) fn cut(self, tape: &impl Mode, len: usize, gone: Range<usize>) -> Cell<R::Element> {
        let to: Cell<R::Element> = tape.cells(gone.len());
        move_cells(tape, self.element_at(tape, len, gone.start), to, gone.len());
        self.splice(tape, len, gone, 0);
        to
    }

    /// The pullback of an insertion. `back` is given the element's adjoint.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn insert<Back>(
        self,
        tape: &impl Mode,
        (len, index): (usize, usize),
        shadow: R::Element,
        back: impl Fn(R::Element) -> Back + Copy,
    ) -> Shift<R::Element, (), Back> {
        if R::Element::INERT {
            return Shift(When::of(Erased::NONE));
        }
        let (cell, moves) = tape.collect(|| self.splice(tape, len, index..index, 1));
        cell.store(tape, shadow);
        Shift::new(tape, move |()| {
            let adjoint: R::Element = cell.take();
            moves.run();
            back(adjoint)
        })
    }

    /// Takes out the element at `index`, if there is one. The element at `filler` takes its place, or
    /// all move up if that is the same. `Seed` is the element's shadow, or a transparent wrapper.
    #[inline]
    pub(crate) fn remove<Seed: Shadow, Back: Shadow>(
        self,
        tape: &impl Mode,
        (len, index): (usize, usize),
        filler: usize,
    ) -> (Seed, Shift<R::Element, Seed, Back>) {
        if R::Element::INERT || index >= len {
            return (Seed::zero(), Shift::new(tape, |_| Back::zero()));
        }
        let cell: Cell<R::Element> = self.element_at(tape, len, index);
        let shadow: Seed = cell.part::<Seed>(0).load(tape);
        let (_, moves) = tape.collect(|| {
            let distance: isize = index as isize - filler as isize;
            shift(tape, cell.offset(-distance), distance, 1);
            self.splice(tape, len, filler..filler + 1, 0)
        });
        let back = move |seed: Seed| {
            moves.run();
            cell.part::<Seed>(0).add(seed);
            Back::zero()
        };
        (shadow, Shift::new(tape, back))
    }

    /// The outcome of taking `value` from an end. Its `index` counts only if there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn pop<V, Back>(
        self,
        tape: &impl Mode,
        (len, index): (usize, usize),
        value: Option<V>,
    ) -> Popping<V, R::Element, Back> {
        let cell = (value.is_some() && !R::Element::INERT).then(|| {
            // No cell moves, so the one that is given up lies just outside the others.
            let gap: Cell<R::Element> = self.splice(tape, len, index..index + 1, 0);
            if index + 1 == len { gap } else { gap.offset(-1) }
        });
        popped(tape, value, cell)
    }
}

/// The pullback of moving elements, which takes no room if they hold no floats.
pub struct Shift<S: Shadow, Seed, Back>(When<S::Floats, Erased<Seed, Back>>);
always_copy!([S: Shadow, Seed, Back] Shift<S, Seed, Back>);

impl<S: Shadow, Seed, Back> Shift<S, Seed, Back> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(tape: &impl Mode, back: impl Fn(Seed) -> Back + Copy) -> Self {
        Self(When::new(|| erased(tape, back)))
    }
}

impl<S: Shadow, Seed, Back: Shadow> Pullback for Shift<S, Seed, Back> {
    type Seed = Seed;
    type Back = Back;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Seed) -> Back {
        if S::Floats::SET && !S::INERT { self.0.value().run(seed) } else { Back::zero() }
    }
}

/// The pullback of moving an element out of its cell, which is null if there was none.
pub struct Popped<S: Shadow, Back>(When<S::Floats, Cell<S>>, PhantomData<fn() -> Back>);
always_copy!([S: Shadow, Back] Popped<S, Back>);

type Popping<V, S, Back> = (Option<V>, Maybe<S>, Popped<S, Back>);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn popped<V, S: Shadow, Back>(
    tape: &impl Mode,
    value: Option<V>,
    cell: Option<Cell<S>>,
) -> Popping<V, S, Back> {
    let shadow: S = cell.map_or_else(Shadow::zero, |cell| cell.load(tape));
    (value, Maybe(shadow), Popped(When::of(cell.unwrap_or(Cell::NULL)), PhantomData))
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

/// Follows a method that decides of each element in turn whether it stays.
pub struct Filter<R: Resizable> {
    owner: Mut<R>,
    start: Cell<R::Element>,
    kept: Vec<usize>,
    next: usize,
}

impl<R: Resizable> Filter<R> {
    pub fn new(tape: &impl Mode, owner: Mut<R>, len: usize) -> Self {
        Self { owner, start: owner.element_at(tape, len, 0), kept: Vec::new(), next: 0 }
    }

    /// The element that is to be decided.
    pub fn current(&self) -> Mut<R::Element> {
        Mut::new(self.start.at(self.next))
    }

    pub fn last_kept(&self) -> Mut<R::Element> {
        Mut::new(self.start.at(self.kept[self.kept.len() - 1]))
    }

    pub fn note(&mut self, stays: bool) -> bool {
        self.kept.extend(stays.then_some(self.next));
        self.next += 1;
        stays
    }

    /// Closes the gaps.
    pub fn finish(self, tape: &impl Mode) {
        let (start, mut sources) = (self.start, Trace::new(tape, self.kept.len()));
        for (to, &from) in self.kept.iter().enumerate() {
            start.at(to).store(tape, start.at(from).load(tape));
            sources.push(tape, from);
        }
        self.owner.cell(tape).with(|run| run.truncate(self.kept.len()));
        let sources = sources.finish();
        defer_floats::<R::Element>(tape, move || {
            sources.backwards().for_each(|(to, from)| start.at(from).add(start.at(to).take()));
        });
    }
}
