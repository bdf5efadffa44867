//! The consumers that pick one item, or count them.

use super::draws::{Draws, Leading, Yields};
use super::receiver::{AsIterator, Borrow};
use super::route::backwards;
use crate::engine::{
    Any, Erased, Flow, Mode, Nil, Pullback, Shadow, StreamBack, Streams, compare_plainly, erased,
    nothing,
};
use crate::rules::cells::{Outcome, View, into_cells};
use crate::rules::lift::Lift;
use crate::rules::option::shadow::{Wrapped, unwrap, wrap};
use core::cmp::Ordering;
use differentiable_macros::rules;

type Picked<T, E, Back> = (Option<T>, Wrapped<E>, Erased<Wrapped<E>, Back>);
type Numbered<T, E> = (usize, (T, E));

/// Only the item that `choose` returns gets an adjoint.
#[inline]
fn pick<M: Mode, I: Iterator, S: Yields<I, E>, E: Lift, Back: Leading<Any<S>>>(
    tape: &M,
    mut draws: Draws<M, I, S>,
    choose: impl FnOnce(core::iter::Enumerate<&mut Draws<M, I, S>>) -> Option<Numbered<I::Item, E>>,
) -> Picked<I::Item, E, Back> {
    let (number, pair) = choose(draws.by_ref().enumerate()).unzip();
    let ((item, shadow), drawing) = (pair.unzip(), draws.finish());
    let back = move |seed| {
        Back::led_by(drawing.reverse(|k| (number == Some(k)).then(|| unwrap::<E>(seed))))
    };
    (item, wrap(shadow.unwrap_or_else(E::zero)), erased(tape, back))
}

/// The same from the back. Only an iterator is borrowed here, and it has no adjoint of its own.
#[inline]
fn pick_back<
    I: Iterator,
    S: Yields<I, E> + Streams<I, Stream: StreamBack<I>>,
    E: Lift,
    Back: Shadow,
>(
    tape: &impl Mode,
    shadow: S,
    iterator: I,
    mut accept: impl FnMut(usize, &I::Item) -> bool,
) -> Picked<I::Item, E, Back> {
    let (flow, flowing) = backwards(tape.either(), shadow, iterator);
    let draws = Draws::<_, Flow<_>, _>::some(tape, flowing, flow);
    let (item, shadow, pullback): Picked<_, E, (Any<_>,)> =
        pick(tape, draws, |mut items| items.find(|(k, (item, _))| accept(*k, item)));
    (item, shadow, into_cells(tape, move |seed| pullback.run(seed)))
}

type Lent<S> = Borrow<S, AsIterator>;

/// A borrowed iterator has its adjoint in cells.
impl<S: Shadow> Leading<Any<S>> for (Lent<S>,) {
    fn led_by(_: Any<S>) -> Self {
        Self::zero()
    }
}

impl<S: Shadow> Leading<Any<S>> for (Lent<S>, Nil) {
    fn led_by(_: Any<S>) -> Self {
        Self::zero()
    }
}

/// Each line of `finds` names a search, its twin from the back, and the items that they accept.
macro_rules! searches {
    (
        finds { $($front:ident $back:ident($($argument:ident: $type:ty)?) |$number:pat_param, $item:ident| $accepts:expr;)* }
        extremes { $($plain:ident $by:ident $by_key:ident;)* }
    ) => {
        #[rules]
        impl<I: Iterator> Searches<I> for I {
            $(#[allow(unused_mut)]
            fn $front<'a, M: Mode, S: Yields<&'a mut I, E>, E: Lift>(&'a mut self, tape: &M, shadows: (Lent<S>, $(searches!(@nil $argument))?) $(, mut $argument: $type)?)
            -> Picked<I::Item, E, (Lent<S>, $(searches!(@nil $argument))?)> where I: 'a {
                pick(tape, Draws::some(tape, shadows.0.0, self), |mut items| items.find(|&($number, (ref $item, _))| $accepts))
            }

            #[allow(unused_mut)]
            fn $back<'a, M: Mode, S, E: Lift>(&'a mut self, tape: &M, shadows: (Lent<S>, $(searches!(@nil $argument))?) $(, mut $argument: $type)?)
            -> Picked<I::Item, E, (Lent<S>, $(searches!(@nil $argument))?)>
            where I: 'a, S: Yields<&'a mut I, E> + Streams<&'a mut I, Stream: StreamBack<&'a mut I>> {
                pick_back(tape, shadows.0.0, self, |$number, $item| $accepts)
            })*

            $(fn $plain<M: Mode, S: Yields<I, E>, E: Lift>(self, tape: &M, shadows: (Any<S>,))
            -> Picked<I::Item, E, (Any<S>,)> where I::Item: Ord {
                compare_plainly::<E>();
                pick(tape, Draws::all(tape, shadows.0.0, self), |items| items.$by(|a, b| a.1.0.cmp(&b.1.0)))
            }

            fn $by<M: Mode, S: Yields<I, E>, E: Lift>(
                self, tape: &M, shadows: (Any<S>, Nil), mut compare: impl FnMut(&I::Item, &I::Item) -> Ordering,
            ) -> Picked<I::Item, E, (Any<S>, Nil)> {
                pick(tape, Draws::all(tape, shadows.0.0, self), |items| items.$by(|a, b| compare(&a.1.0, &b.1.0)))
            }

            fn $by_key<M: Mode, S: Yields<I, E>, E: Lift, K: Ord>(
                self, tape: &M, shadows: (Any<S>, Nil), mut key: impl FnMut(&I::Item) -> K,
            ) -> Picked<I::Item, E, (Any<S>, Nil)> {
                pick(tape, Draws::all(tape, shadows.0.0, self), |items| items.$by_key(|(_, (item, _))| key(item)))
            })*

            fn last<M: Mode, S: Yields<I, E>, E: Lift>(self, tape: &M, shadows: (Any<S>,)) -> Picked<I::Item, E, (Any<S>,)> {
                pick(tape, Draws::all(tape, shadows.0.0, self), |items| items.last())
            }

            /// The items have no adjoint, but the closures that made them may have had effects.
            fn count<M: Mode, S: Streams<I>>(self, tape: &M, shadows: (Any<S>,)) -> Outcome<usize, Nil, (Any<S>,)> {
                let mut draws = Draws::all(tape, shadows.0.0, self);
                let (count, drawing) = (draws.by_ref().count(), draws.finish());
                (count, Nil::zero(), erased(tape, move |_| (drawing.reverse(|_| None),)))
            }

            fn by_ref<'a, M: Mode, S: Shadow>(&'a mut self, _: &M, shadows: (Lent<S>,)) -> View<&'a mut I, S, (Lent<S>,)> {
                (self, shadows.0.0, nothing())
            }
        }
    };
    (@nil $_:ident) => { Nil };
}
searches! {
    finds {
        next next_back() |_, _item| true;
        nth nth_back(n: usize) |number, _item| number == n;
        find rfind(accept: impl FnMut(&I::Item) -> bool) |_, item| accept(item);
    }
    extremes { min min_by min_by_key; max max_by max_by_key; }
}
