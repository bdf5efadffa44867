//! Iterators that cross the signature of a user's function, as `impl Iterator` or `impl IntoIterator`.

use super::stage::{Recasting, Staged};
use crate::engine::{Erased, Flow, Flowing, ItemOf, Mode, Plan, Shadow, Streamed, Streams, erased};
use core::marker::PhantomData;

type Crossed<'t, I, S, E> =
    (Flow<'t, Staged<'t, Streamed<'t, I, S>, Recasting<E>>>, Flowing<E>, Erased<Flowing<E>, S>);

/// The shadow of an `I` whose items can be given the shadow `E`.
pub trait StreamsItems<I: IntoIterator, E: Shadow>: Streams<I::IntoIter> {
    #[inline]
    fn flow(self, tape: &impl Mode, value: I) -> Crossed<'_, I::IntoIter, Self, E> {
        const {
            assert!(
                !E::INERT || <ItemOf<Self, I::IntoIter>>::INERT,
                "the derivatives of these items would be lost: their type needs `#[derive(Differentiable)]`"
            );
        }
        let tape = tape.either();
        let pairs = Streamed::new(tape, self, value.into_iter());
        let plan = pairs.plan();
        let flow = Flow::new(tape, Staged::new(tape, pairs, Recasting(PhantomData)));
        (flow, Shadow::zero(), erased(tape, move |_| plan.source()))
    }
}

impl<I: IntoIterator, E: Shadow, S: Streams<I::IntoIter>> StreamsItems<I, E> for S {}
