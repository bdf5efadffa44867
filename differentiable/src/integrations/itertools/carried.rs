//! An item with its cell, for an adaptor that clones its items.

use crate::engine::{Cell, Confirms, Either, Shadow, duplicated};
use crate::rules::iterator::stage::{Stage, Stepped};

pub struct Carried<'t, V, E> {
    tape: &'t Either,
    pub pair: (V, Cell<E>),
}

impl<V: Clone, E: Confirms<V>> Clone for Carried<'_, V, E> {
    #[inline]
    fn clone(&self) -> Self {
        let ((value, cell), tape) = (&self.pair, self.tape);
        let clone: V = value.clone();
        E::confirm_all(E::original(value), core::slice::from_ref(&clone));
        Self { tape, pair: (clone, duplicated(tape, *cell)) }
    }
}

/// The stage that makes them.
#[derive(Clone)]
pub struct Carrying<'t>(pub &'t Either);

impl<'t, V, E: Shadow> Stage<(V, Cell<E>)> for Carrying<'t> {
    type Output = Carried<'t, V, E>;
    #[inline]
    fn step(&mut self, _: &Either, pair: (V, Cell<E>)) -> Stepped<Self::Output> {
        Stepped::Yield(Carried { tape: self.0, pair })
    }
}
