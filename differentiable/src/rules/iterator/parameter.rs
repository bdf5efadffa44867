//! Iterators that cross the signature of a user's function, as `impl Iterator` or `impl IntoIterator`.

use super::stage::{Recasting, Staged};
use crate::runtime::{Cell, Erased, Fed, Feeds, Flow, Flowing, Mode, Plan, Shadow, erased};
use core::marker::PhantomData;

/// The shadow of an `I` whose items can be given the shadow `E`.
#[diagnostic::on_unimplemented(
    message = "iterating over this has no derivative",
    note = "collect it into a `Vec` first, or wrap it in `without_derivative(..)`"
)]
pub trait FeedsItems<I: IntoIterator, E: Shadow>: Shadow {
    #[allow(clippy::type_complexity)]
    fn flow<'t>(
        self,
        tape: &'t impl Mode,
        value: I,
    ) -> (Flow<'t, impl Iterator<Item = (I::Item, Cell<E>)>>, Flowing<E>, Erased<Flowing<E>, Self>);
}

impl<I: IntoIterator, E: Shadow, S: Feeds<I::IntoIter>> FeedsItems<I, E> for S {
    #[inline]
    fn flow<'t>(
        self,
        tape: &'t impl Mode,
        value: I,
    ) -> (Flow<'t, impl Iterator<Item = (I::Item, Cell<E>)>>, Flowing<E>, Erased<Flowing<E>, S>)
    {
        let tape = tape.either();
        let pairs = Fed::new(tape, self, value.into_iter());
        let plan = pairs.plan();
        let flow = Flow::new(tape, Staged::new(tape, pairs, Recasting(PhantomData)));
        (flow, Shadow::zero(), erased(tape, move |_| plan.source()))
    }
}
