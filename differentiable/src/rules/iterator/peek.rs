//! Looking ahead in a [`Flow`]. The draw is reversed by the call that happened to make it.

use super::search::{Pick, Picked};
use crate::runtime::{Any, Cell, Constant, Flow, Live, Mode, Nil, Ref, Shadow, erased};
use core::iter;
use differentiable_macros::rules;

/// The shadow of a borrowed item. That of a constant is a constant.
pub trait Peeked: Shadow {
    type Borrowed: Pick;
    fn borrow(tape: &impl Mode, cell: Cell<Self>) -> Self::Borrowed;
    fn give_back(cell: Cell<Self>, adjoint: Self::Borrowed);
}

impl<S: Live> Peeked for S {
    type Borrowed = Ref<S>;
    #[inline(always)]
    fn borrow(tape: &impl Mode, cell: Cell<S>) -> Ref<S> {
        Ref::to(cell, tape)
    }
    #[inline(always)]
    fn give_back(cell: Cell<S>, adjoint: Ref<S>) {
        cell.add(adjoint.floats());
    }
}

impl<Why: Copy + 'static> Peeked for Constant<Why> {
    type Borrowed = Self;
    #[inline(always)]
    fn borrow(_: &impl Mode, _: Cell<Self>) -> Self {
        Self::zero()
    }
    #[inline(always)]
    fn give_back(_: Cell<Self>, _: Self) {}
}

#[rules]
impl<T, E: Peeked + Pick, P: Iterator<Item = (T, Cell<E>)>> Peeks<T, E>
    for Flow<'_, iter::Peekable<P>>
{
    fn peek<'a, M: Mode, S: Shadow>(
        &'a mut self,
        tape: &M,
        _: (Any<S>,),
    ) -> Picked<&'a T, E::Borrowed, (Any<S>,)> {
        let (pair, steps) = tape.collect(|| self.peek_pair());
        let cell = pair.map(|pair| pair.1);
        let back = move |seed| {
            cell.into_iter().for_each(|cell| E::give_back(cell, Pick::unwrap(seed)));
            steps.run();
            Shadow::zero()
        };
        let shadow = cell.map_or_else(Shadow::zero, |cell| E::borrow(tape, cell));
        (pair.map(|pair| &pair.0), shadow.some(), erased(tape, back))
    }

    fn next_if<M: Mode, S: Shadow>(
        &mut self,
        tape: &M,
        _: (Any<S>, Nil),
        accept: impl FnOnce(&T) -> bool,
    ) -> Picked<T, E, (Any<S>, Nil)> {
        let (pair, steps) = tape.collect(|| self.pull_if(accept));
        let (item, cell) = pair.unzip();
        let back = move |seed| {
            cell.into_iter().for_each(|cell| cell.add(Pick::unwrap(seed)));
            steps.run();
            Shadow::zero()
        };
        (item, cell.map_or_else(E::zero, |cell| cell.load(tape)).some(), erased(tape, back))
    }
}
