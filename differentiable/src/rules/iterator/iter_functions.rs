//! The companions of the functions in `core::iter`.

use super::adapt::{Flowed, flowed};
use super::filters::{Optional, transpose};
use super::join::{Joined, Joins, Zip};
use super::sources::Gathered;
use super::stage::{Duplicating, Staged, call, recast_cell};
use crate::engine::{
    Any, Cell, Confirms, Cursor, EachValue, Either, Erased, Flow, Flowing, Function, Maybe, Mirror,
    Mode, Nil, No, Ref, Shadow, erased,
};
use core::iter;
use differentiable_macros::rules;

type Single<S> = Cursor<S, EachValue, No>;

#[rules]
fn once<T, M: Mode, S: Shadow>(
    tape: &M,
    (Any(shadow),): (Any<S>,),
    value: T,
) -> (iter::Once<T>, Single<S>, Gathered<S, Single<S>>) {
    let cell = tape.cell(shadow);
    (iter::once(value), Cursor::single(cell, 1), Gathered::new(cell))
}

type Repeating<'t, P, S, Back> =
    (Flow<'t, Staged<'t, P, Duplicating>>, Flowing<S>, Erased<Flowing<S>, Back>);

#[rules]
#[result(SameItems)]
fn repeat<'t, T: Clone, M: Mode, S: Confirms<T>>(
    tape: &'t M,
    (Any(shadow),): (Any<S>,),
    value: T,
) -> Repeating<'t, iter::Repeat<(T, Cell<S>)>, S, (Any<S>,)> {
    let (tape, cell) = (tape.either(), tape.cell(shadow));
    let stage = Duplicating(S::original(&value));
    let pairs = Staged::new(tape, iter::repeat((value, cell)), stage);
    (Flow::new(tape, pairs), Shadow::zero(), erased(tape, move |_| (Any(cell.take()),)))
}

#[rules]
#[result(SameItems)]
fn repeat_n<'t, T: Clone, M: Mode, S: Confirms<T>>(
    tape: &'t M,
    (Any(shadow), count_shadow): (Any<S>, Nil),
    value: T,
    count: usize,
) -> Repeating<'t, iter::RepeatN<(T, Cell<S>)>, S, (Any<S>, Nil)> {
    let (tape, cell) = (tape.either(), tape.cell(shadow));
    let stage = Duplicating(S::original(&value));
    let pairs = Staged::new(tape, iter::repeat_n((value, cell), count), stage);
    (
        Flow::new(tape, pairs),
        Shadow::zero(),
        erased(tape, move |_| (Any(cell.take()), count_shadow)),
    )
}

#[rules]
#[result(SameItems)]
fn zip<
    't,
    I: IntoIterator,
    J: IntoIterator,
    M: Mode,
    A: Joins<'t, Zip, I::IntoIter, J::IntoIter, B>,
    B,
>(
    tape: &'t M,
    (Any(a), Any(b)): (Any<A>, Any<B>),
    first: I,
    second: J,
) -> Joined<'t, Zip, I::IntoIter, A, J::IntoIter, B> {
    a.joined(tape, first.into_iter(), (second.into_iter(), b))
}

/// Calls a closure without arguments for each item.
#[derive(Clone)]
pub struct Generated<'t, F, R>(&'t Either, Function<(), R>, F);

impl<T, F: FnMut() -> Option<T>, R: Optional> Iterator for Generated<'_, F, R> {
    type Item = (T, Cell<R::Some>);
    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        transpose(call(self.0, (self.1, ()), &mut self.2, |()| {}))
    }
}

#[rules]
#[result(SameItems)]
fn from_fn<'t, T, F: FnMut() -> Option<T>, M: Mode, R: Optional>(
    tape: &'t M,
    (function,): (Function<(), R>,),
    generate: F,
) -> Flowed<'t, Generated<'t, F, R>, R::Some, (Function<(), R>,)> {
    flowed(tape, Generated(tape.either(), function, generate))
}

/// The same without an end.
#[derive(Clone)]
pub struct Endless<'t, F, R>(&'t Either, Function<(), R>, F);

impl<T, F: FnMut() -> T, R: Shadow> Iterator for Endless<'_, F, R> {
    type Item = (T, Cell<R>);
    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some(call(self.0, (self.1, ()), &mut self.2, |()| {}))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

#[rules]
#[result(SameItems)]
fn repeat_with<'t, T, F: FnMut() -> T, M: Mode, R: Shadow>(
    tape: &'t M,
    (function,): (Function<(), R>,),
    generate: F,
) -> Flowed<'t, Endless<'t, F, R>, R, (Function<(), R>,)> {
    flowed(tape, Endless(tape.either(), function, generate))
}

/// As std's, it computes an item's successor before it yields the item.
#[derive(Clone)]
pub struct Succession<'t, T, F, S: Shadow, R> {
    tape: &'t Either,
    next: Option<(T, Cell<S>)>,
    function: (Function<(Ref<S>,), R>, F),
}

impl<T, F: FnMut(&T) -> Option<T>, S: Shadow, R: Optional> Iterator for Succession<'_, T, F, S, R> {
    type Item = (T, Cell<S>);
    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let ((item, cell), tape, (function, step)) =
            (self.next.take()?, self.tape, &mut self.function);
        let back = move |(adjoint,): (Ref<S>,)| cell.add(adjoint.floats());
        let next = transpose(call(tape, (*function, (Ref::to(cell, tape),)), || step(&item), back));
        self.next = next.map(|(next, cell)| (next, recast_cell(tape, cell)));
        Some((item, cell))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.next.is_some() { (1, None) } else { (0, Some(0)) }
    }
}

type Succeeding<S, R> = (Maybe<S>, Function<(Ref<S>,), R>);

#[rules]
#[result(SameItems)]
fn successors<'t, T: Mirror, F: FnMut(&T) -> Option<T>, M: Mode, R: Optional>(
    tape: &'t M,
    (shadow, function): Succeeding<T::Shadow, R>,
    first: Option<T>,
    step: F,
) -> (
    Flow<'t, Succession<'t, T, F, T::Shadow, R>>,
    Flowing<T::Shadow>,
    Erased<Flowing<T::Shadow>, Succeeding<T::Shadow, R>>,
) {
    let (tape, cell) = (tape.either(), tape.cell(shadow.0));
    let pairs =
        Succession { tape, next: first.map(|first| (first, cell)), function: (function, step) };
    (
        Flow::new(tape, pairs),
        Shadow::zero(),
        erased(tape, move |_| (Maybe(cell.take()), Shadow::zero())),
    )
}
