//! Looking ahead in a [`Flow`]. The draw is reversed by the call that happened to make it.

use crate::engine::{Any, Cell, Flow, Maybe, Mode, Nil, Ref, Shadow, erased};
use crate::rules::cells::Outcome;
use crate::rules::lift::Lift;
use crate::rules::option::shadow::{Wrapped, unwrap, wrap};
use core::iter;
use differentiable_macros::rules;

#[rules]
impl<T, E: Lift, P: Iterator<Item = (T, Cell<E>)>> Peeks<T, E> for Flow<'_, iter::Peekable<P>> {
    fn peek<'a, M: Mode, S: Shadow>(
        &'a mut self,
        tape: &M,
        _: (Any<S>,),
    ) -> Outcome<Option<&'a T>, E::Lifted<Maybe<Ref<E>>>, (Any<S>,)> {
        let (pair, steps) = tape.collect(|| self.peek_pair());
        let cell = pair.map(|pair| pair.1);
        let back = move |seed| {
            if let Some(cell) = cell {
                cell.add(E::lower::<Maybe<Ref<E>>>(seed).0.floats());
            }
            steps.run();
            Shadow::zero()
        };
        let shadow = E::lift(|| Maybe(cell.map_or_else(Ref::zero, |cell| Ref::to(cell, tape))));
        (pair.map(|pair| &pair.0), shadow, erased(tape, back))
    }

    fn next_if<M: Mode, S: Shadow>(
        &mut self,
        tape: &M,
        _: (Any<S>, Nil),
        accept: impl FnOnce(&T) -> bool,
    ) -> Outcome<Option<T>, Wrapped<E>, (Any<S>, Nil)> {
        let (pair, steps) = tape.collect(|| self.pull_if(accept));
        let (item, cell) = pair.unzip();
        let back = move |seed| {
            if let Some(cell) = cell {
                cell.add(unwrap(seed));
            }
            steps.run();
            Shadow::zero()
        };
        (item, wrap(cell.map_or_else(E::zero, |cell| cell.load(tape))), erased(tape, back))
    }
}
