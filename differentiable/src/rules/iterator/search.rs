//! The consumers that pick one item, or only look at the items.

use super::draws::{Drawing, Draws, Leading, Yields};
use super::receiver::{AsIterator, Borrow};
use super::route::backwards;
use crate::engine::{
    Any, Erased, Flow, ItemOf, Mode, Nil, Nothing, Plan, Pullback, ReadOnly, Shadow, StreamBack,
    Streams, erased, nothing,
};
use crate::rules::cells::into_cells;
use crate::rules::lift::Lift;
use crate::rules::option::shadow::{Wrapped, unwrap, wrap};
use core::cmp::Ordering;
use differentiable_macros::rules;

type Picked<T, E, Back> = (Option<T>, Wrapped<E>, Erased<Wrapped<E>, Back>);
type Answered<T, Back> = (T, Nil, Erased<Nil, Back>);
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

/// The items have no adjoint, but the closures that made them may have had effects.
#[inline]
fn answer<T, P: Plan, Back: Leading<Any<P::Source>>>(
    tape: &impl Mode,
    value: T,
    drawing: Drawing<P>,
) -> Answered<T, Back> {
    (value, Nil::zero(), erased(tape, move |_| Back::led_by(drawing.reverse(|_| None))))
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
    let (item, shadow, pullback): Picked<_, E, (_,)> =
        pick(tape, draws, |mut items| items.find(|(k, (item, _))| accept(*k, item)));
    (item, shadow, into_cells(tape, move |seed| pullback.run(seed)))
}

type Lent<S> = Borrow<S, AsIterator>;

#[rules]
impl<I: Iterator> Searches<I> for I {
    fn next<'a, M: Mode, S: Yields<&'a mut I, E>, E: Lift>(
        &'a mut self,
        tape: &M,
        shadows: (Any<S>,),
    ) -> Picked<I::Item, E, (Any<S>,)>
    where
        I: 'a,
    {
        pick(tape, Draws::some(tape, shadows.0.0, self), |mut items| items.next())
    }

    fn nth<'a, M: Mode, S: Yields<&'a mut I, E>, E: Lift>(
        &'a mut self,
        tape: &M,
        shadows: (Any<S>, Nil),
        n: usize,
    ) -> Picked<I::Item, E, (Any<S>, Nil)>
    where
        I: 'a,
    {
        pick(tape, Draws::some(tape, shadows.0.0, self), |mut items| items.nth(n))
    }

    fn find<'a, M: Mode, S: Yields<&'a mut I, E>, E: Lift>(
        &'a mut self,
        tape: &M,
        shadows: (Any<S>, Nil),
        mut accept: impl FnMut(&I::Item) -> bool,
    ) -> Picked<I::Item, E, (Any<S>, Nil)>
    where
        I: 'a,
    {
        pick(tape, Draws::some(tape, shadows.0.0, self), |mut items| {
            items.find(|(_, (item, _))| accept(item))
        })
    }

    fn next_back<'a, M: Mode, S, E: Lift>(
        &'a mut self,
        tape: &M,
        shadows: (Lent<S>,),
    ) -> Picked<I::Item, E, (Lent<S>,)>
    where
        I: 'a,
        S: Yields<&'a mut I, E> + Streams<&'a mut I, Stream: StreamBack<&'a mut I>>,
    {
        pick_back(tape, shadows.0.0, self, |_, _| true)
    }

    fn nth_back<'a, M: Mode, S, E: Lift>(
        &'a mut self,
        tape: &M,
        shadows: (Lent<S>, Nil),
        n: usize,
    ) -> Picked<I::Item, E, (Lent<S>, Nil)>
    where
        I: 'a,
        S: Yields<&'a mut I, E> + Streams<&'a mut I, Stream: StreamBack<&'a mut I>>,
    {
        pick_back(tape, shadows.0.0, self, |k, _| k == n)
    }

    fn rfind<'a, M: Mode, S, E: Lift>(
        &'a mut self,
        tape: &M,
        shadows: (Lent<S>, Nil),
        mut accept: impl FnMut(&I::Item) -> bool,
    ) -> Picked<I::Item, E, (Lent<S>, Nil)>
    where
        I: 'a,
        S: Yields<&'a mut I, E> + Streams<&'a mut I, Stream: StreamBack<&'a mut I>>,
    {
        pick_back(tape, shadows.0.0, self, |_, item| accept(item))
    }

    fn by_ref<'a, M: Mode, S: Shadow>(
        &'a mut self,
        _: &M,
        shadows: (Lent<S>,),
    ) -> (&'a mut I, S, Nothing<S, (Lent<S>,)>) {
        (self, shadows.0.0, nothing())
    }

    fn last<M: Mode, S: Yields<I, E>, E: Lift>(
        self,
        tape: &M,
        shadows: (Any<S>,),
    ) -> Picked<I::Item, E, (Any<S>,)> {
        pick(tape, Draws::all(tape, shadows.0.0, self), |items| items.last())
    }

    fn count<M: Mode, S: Streams<I>>(
        self,
        tape: &M,
        shadows: (Any<S>,),
    ) -> Answered<usize, (Any<S>,)> {
        let mut draws = Draws::all(tape, shadows.0.0, self);
        answer(tape, draws.by_ref().count(), draws.finish())
    }
}

/// The shadow of an item that a test is given by value.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate a test that could write through its item",
    label = "the items hold a `&mut` to a value with a derivative",
    note = "iterate with `iter()` to look at them, or in a `for` loop to change them"
)]
pub trait Tested {}
#[diagnostic::do_not_recommend]
impl<S: ReadOnly> Tested for S {}

macro_rules! comparisons {
    (extremes { $($plain:ident $by:ident $by_key:ident;)* } tests { $($test:ident -> $answer:ty;)* }) => {
        #[rules]
        impl<I: Iterator> Comparisons<I> for I {
            $(fn $plain<M: Mode, S: Yields<I, E>, E: Lift>(self, tape: &M, shadows: (Any<S>,))
            -> Picked<I::Item, E, (Any<S>,)> where I::Item: Ord {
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

            $(fn $test<'a, M: Mode, S: Streams<&'a mut I>>(
                &'a mut self, tape: &M, shadows: (Any<S>, Nil), mut test: impl FnMut(I::Item) -> bool,
            ) -> Answered<$answer, (Any<S>, Nil)> where I: 'a, ItemOf<S, &'a mut I>: Tested {
                let mut draws = Draws::some(tape, shadows.0.0, self);
                answer(tape, Iterator::$test(&mut draws, |(item, _)| test(item)), draws.finish())
            })*
        }
    };
}
comparisons! {
    extremes { min min_by min_by_key; max max_by max_by_key; }
    tests { any -> bool; all -> bool; position -> Option<usize>; }
}
