//! `zip_eq` and `cartesian_product`.

use super::carried::{Carried, Carrying};
use crate::engine::{
    Any, Cell, Confirms, Either, Flow, Flowing, ItemOf, Mode, Nil, No, Shadow, Streamed, Streams,
    Yes, erased,
};
use crate::rules::iterator::join::{Join, Joined, Joins, Outcome, flow};
use crate::rules::iterator::stage::{Pairing, Stage, Staged, Stepped};
use differentiable_macros::rules;
use itertools::Itertools;

/// [`Pairing`] for a first item that is carried.
#[derive(Clone)]
pub struct Unloading;

impl<V, W, A: Shadow, B: Shadow> Stage<(Carried<'_, V, A>, (W, Cell<B>))> for Unloading {
    type Output = ((V, W), Cell<(A, B)>);
    #[inline]
    fn step(
        &mut self,
        tape: &Either,
        pair: (Carried<V, A>, (W, Cell<B>)),
    ) -> Stepped<Self::Output> {
        Pairing.step(tape, (pair.0.pair, pair.1))
    }
}

/// Each line ends in the bounds of the plain adaptor, and those that it adds for shadows.
macro_rules! joins {
    ($($name:ident $method:ident [$($plain:tt)*] [$($live:tt)*];)*) => {
        $(pub struct $name;

        impl<I: Iterator, A: Shadow, J: Iterator, B: Shadow> Join<'_, No, I, A, J, B> for $name where $($plain)* {
            type Iterator = itertools::$name<I, J>;
            type Shadow = Nil;
            #[inline]
            fn join(tape: &Either, first: (I, A), second: (J, B)) -> Outcome<Self::Iterator, Nil, A, B> {
                (first.0.$method(second.0), Nil::zero(), erased(tape, |_| Shadow::zero()))
            }
        }

        impl<'t, I: Iterator, A: Streams<I>, J: Iterator, B: Streams<J>> Join<'t, Yes, I, A, J, B> for $name where $($plain)* $($live)* {
            type Iterator = Flow<'t, Staged<'t, itertools::$name<Staged<'t, Streamed<'t, I, A>, Carrying<'t>>, Streamed<'t, J, B>>, Unloading>>;
            type Shadow = Flowing<(ItemOf<A, I>, ItemOf<B, J>)>;
            #[inline]
            fn join(tape: &'t Either, first: (I, A), second: (J, B)) -> Outcome<Self::Iterator, Self::Shadow, A, B> {
                flow(tape, first, second, |first, second| {
                    Staged::new(tape, Staged::new(tape, first, Carrying(tape)).$method(second), Unloading)
                })
            }
        })*

        #[rules]
        impl<I: Iterator> Joining<I> for I {
            $(#[result(super::Adaptor)]
            fn $method<'t, U: IntoIterator, M: Mode, A: Joins<'t, $name, I, U::IntoIter, B>, B>(self, tape: &'t M, (Any(a), Any(b)): (Any<A>, Any<B>), other: U)
            -> Joined<'t, $name, I, A, U::IntoIter, B> {
                a.joined(tape, self, (other.into_iter(), b))
            })*
        }
    };
}
joins! {
    ZipEq zip_eq [] [];
    Product cartesian_product [I::Item: Clone, J: Clone,] [ItemOf<A, I>: Confirms<I::Item>, B::Stream: Clone];
}
