//! The consumers that show the items to a closure, until its answer stops them.

use super::draws::{Draws, Yields, expected};
use super::receiver::{AsIterator, Borrow};
use super::route::backwards;
use crate::engine::{
    Any, Erased, Function, Maybe, Mirror, Mode, Nil, Pullback, ReadOnly, Shadow, ShadowOf,
    StreamBack, Streams, Trace, erased, recast,
};
use crate::rules::cells::{Outcome, into_cells};
use core::ops::ControlFlow;
use differentiable_macros::rules;

/// What the closure of a `try_fold` returns. Std's `Try` is not stable.
pub trait Attempt: Sized {
    type Output;
    fn succeed(output: Self::Output) -> Self;
    fn branch(self) -> Result<Self::Output, Self>;
}

macro_rules! attempts {
    ($([$($generics:ident)*] $type:ty: $success:path;)*) => {$(
        impl<T, $($generics)*> Attempt for $type {
            type Output = T;
            #[inline]
            fn succeed(output: T) -> Self {
                $success(output)
            }
            #[inline]
            fn branch(self) -> Result<T, Self> {
                if let $success(output) = self { Ok(output) } else { Err(self) }
            }
        }
    )*};
}
attempts! {
    [] Option<T>: Some;
    [E] Result<T, E>: Ok;
    [B] ControlFlow<B, T>: ControlFlow::Continue;
}

/// The shadow of a closure that is given items with the shadow `E`.
pub trait Visitor<E>: Shadow {
    type Result: Shadow;
    type Record: Copy;
    fn visit<V>(
        self,
        tape: &impl Mode,
        item: E,
        run: impl FnOnce() -> V,
    ) -> (V, Self::Result, Self::Record);
    fn reverse(record: Self::Record, seed: Self::Result) -> Option<E>;
}

impl<E: Shadow, R: Shadow> Visitor<E> for Function<(E,), R> {
    type Result = R;
    type Record = Erased<R, (E,)>;
    #[inline]
    fn visit<V>(self, tape: &impl Mode, item: E, run: impl FnOnce() -> V) -> (V, R, Self::Record) {
        self.call(tape, (item,), run)
    }
    #[inline]
    fn reverse(record: Self::Record, seed: R) -> Option<E> {
        Some(record.run(seed).0)
    }
}

/// The shadow of an item that a predicate is given by value.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate a test that could write through its item",
    label = "the items hold a `&mut` to a value with a derivative",
    note = "write the test as a closure, in the same expression as `iter_mut()`, or use a `for` loop"
)]
pub trait Tested {}
#[diagnostic::do_not_recommend]
impl<S: ReadOnly> Tested for S {}

impl<E: Tested> Visitor<E> for Nil {
    type Result = Nil;
    type Record = ();
    #[inline]
    fn visit<V>(self, _: &impl Mode, _: E, run: impl FnOnce() -> V) -> (V, Nil, ()) {
        (run(), self, ())
    }
    #[inline]
    fn reverse((): (), _: Nil) -> Option<E> {
        None
    }
}

type Visited<V, S, E, F> = Outcome<Option<(usize, V)>, <F as Visitor<E>>::Result, (Any<S>, F)>;

/// Gives the first answer that is `Some`, with its number and its shadow. There is `room` for so many calls.
#[inline]
fn visit<V, I: Iterator, S: Yields<I, E>, E: Shadow, F: Visitor<E>>(
    tape: &impl Mode,
    (items, room): (I, usize),
    (shadow, function): (S, F),
    mut answer: impl FnMut(I::Item) -> Option<V>,
) -> Visited<V, S, E, F> {
    let (mut calls, mut draws) = (Trace::new(tape, room), Draws::new(tape, shadow, room, items));
    let found = draws.by_ref().enumerate().find_map(|(number, (item, shadow))| {
        let (found, shadow, record) = function.visit(tape, shadow, || answer(item));
        calls.push(tape, record);
        Some(((number, found?), shadow))
    });
    let ((found, shadow), drawing, calls) = (found.unzip(), draws.finish(), calls.finish());
    let is_found: bool = found.is_some();
    let back = move |seed| {
        let (mut calls, mut seed) = (calls.backwards(), is_found.then_some(seed));
        let adjoint = |_| F::reverse(calls.next()?.1, seed.take().unwrap_or_else(Shadow::zero));
        (drawing.reverse(adjoint), F::zero())
    };
    (found, shadow.unwrap_or_else(Shadow::zero), erased(tape, back))
}

/// The outcome of a visit whose result has no derivative. A borrowed iterator has no adjoint.
#[inline]
fn answered<V, W, R: Shadow, S: Shadow, Back: Shadow, Ignored>(
    tape: &impl Mode,
    (found, _, pullback): (V, R, Erased<R, Ignored>),
    answer: impl FnOnce(V) -> W,
) -> Outcome<W, S, Back> {
    (answer(found), S::zero(), into_cells(tape, move |_| pullback.run(R::zero())))
}

type Trying<S, A, E, R> = (S, A, Function<(A, E), R>);
type Tried<V, A, S, E, R> = Outcome<V, Maybe<A>, Trying<S, A, E, R>>;

#[inline]
fn try_fold<
    B: Mirror,
    V: Attempt<Output = B>,
    I: Iterator,
    S: Yields<I, E>,
    E: Shadow,
    R: Shadow,
    Lent: Shadow,
>(
    tape: &impl Mode,
    items: I,
    (shadow, first, function): Trying<S, B::Shadow, E, R>,
    (initial, mut step): (B, impl FnMut(B, I::Item) -> V),
) -> Tried<V, B::Shadow, Lent, E, R> {
    let (mut calls, mut draws) = (Trace::new(tape, 1), Draws::some(tape, shadow, items));
    let outcome =
        draws.try_fold((initial, Maybe(first)), |(total, Maybe(before)), (item, shadow)| {
            let (total, shadow, pullback) =
                function.call(tape, (before, shadow), || step(total, item));
            calls.push(tape, pullback);
            total.branch().map(|total| (total, recast(shadow)))
        });
    let (drawing, calls) = (draws.finish(), calls.finish());
    let back = move |Maybe(mut total)| {
        let mut calls = calls.backwards();
        drawing.reverse(|_| {
            let (before, item) = calls.next()?.1.run(recast(Maybe(total)));
            total = before;
            Some(item)
        });
        (Lent::zero(), total, Function::zero())
    };
    match outcome {
        Ok((total, shadow)) => (V::succeed(total), shadow, erased(tape, back)),
        Err(failure) => (failure, Maybe::zero(), erased(tape, back)),
    }
}

type Visiting<S, E, R> = (Any<S>, Function<(E,), R>);
type Searching<S, E, R> = (Lent<S>, Function<(E,), R>);
type Lent<S> = Borrow<S, AsIterator>;

macro_rules! visits {
    ($($test:ident stops at $stop:literal -> $answer:ty = $conclude:expr;)*) => {
        #[rules]
        impl<I: Iterator> Visits<I> for I {
            fn for_each<M: Mode, S: Yields<I, E>, E: Shadow, R: Shadow>(self, tape: &M, (Any(shadow), function): Visiting<S, E, R>, mut work: impl FnMut(I::Item))
            -> Outcome<(), (), Visiting<S, E, R>> {
                let room: usize = expected(&self);
                let (_, _, pullback) = visit(tape, (self, room), (shadow, function), |item| {
                    work(item);
                    None::<()>
                });
                ((), (), erased(tape, move |()| pullback.run(R::zero())))
            }

            fn find_map<'a, M: Mode, S: Yields<&'a mut I, E>, E: Shadow, R: Shadow, B>(
                &'a mut self, tape: &M, (Borrow(shadow, _), function): Searching<S, E, R>, convert: impl FnMut(I::Item) -> Option<B>,
            ) -> Outcome<Option<B>, R, Searching<S, E, R>> where I: 'a {
                let (found, shadow, pullback) = visit(tape, (self, 1), (shadow, function), convert);
                (found.map(|(_, found)| found), shadow, into_cells(tape, move |seed| pullback.run(seed)))
            }

            fn try_for_each<'a, V: Attempt<Output = ()>, M: Mode, S: Yields<&'a mut I, E>, E: Shadow, R: Shadow>(
                &'a mut self, tape: &M, (Borrow(shadow, _), function): Searching<S, E, R>, mut work: impl FnMut(I::Item) -> V,
            ) -> Outcome<V, Maybe<()>, Searching<S, E, R>> where I: 'a {
                let visited = visit(tape, (self, 1), (shadow, function), |item| work(item).branch().err());
                answered(tape, visited, |failure| failure.map_or(V::succeed(()), |(_, failure)| failure))
            }

            fn try_fold<'a, B: Mirror, V: Attempt<Output = B>, M: Mode, S: Yields<&'a mut I, E>, E: Shadow, R: Shadow>(
                &'a mut self, tape: &M, (Borrow(shadow, _), first, function): Trying<Lent<S>, ShadowOf<B>, E, R>, initial: B, step: impl FnMut(B, I::Item) -> V,
            ) -> Tried<V, ShadowOf<B>, Lent<S>, E, R> where I: 'a {
                try_fold(tape, self, (shadow, first, function), (initial, step))
            }

            fn try_rfold<'a, B: Mirror, V: Attempt<Output = B>, M: Mode, S, E: Shadow, R: Shadow>(
                &'a mut self, tape: &M, (shadow, first, function): Trying<Lent<S>, ShadowOf<B>, E, R>, initial: B, step: impl FnMut(B, I::Item) -> V,
            ) -> Tried<V, ShadowOf<B>, Lent<S>, E, R>
            where I: 'a, S: Yields<&'a mut I, E> + Streams<&'a mut I, Stream: StreamBack<&'a mut I>> {
                let (flow, flowing) = backwards(tape.either(), shadow.0, self);
                try_fold(tape, flow, (flowing, first, function), (initial, step))
            }

            fn rposition<'a, M: Mode, S, E: Shadow, F: Visitor<E>>(
                &'a mut self, tape: &M, (shadow, Any(function)): (Lent<S>, Any<F>), mut test: impl FnMut(I::Item) -> bool,
            ) -> Outcome<Option<usize>, Nil, (Lent<S>, Any<F>)>
            where I: ExactSizeIterator + 'a, S: Yields<&'a mut I, E> + Streams<&'a mut I, Stream: StreamBack<&'a mut I>> {
                let (len, (flow, flowing)) = (self.len(), backwards(tape.either(), shadow.0, self));
                let visited = visit(tape, (flow, 1), (flowing, function), |item| test(item).then_some(()));
                answered(tape, visited, |found| found.map(|(number, ())| len - 1 - number))
            }

            $(fn $test<'a, M: Mode, S: Yields<&'a mut I, E>, E: Shadow, F: Visitor<E>>(
                &'a mut self, tape: &M, (Borrow(shadow, _), Any(function)): (Lent<S>, Any<F>), mut test: impl FnMut(I::Item) -> bool,
            ) -> Outcome<$answer, Nil, (Lent<S>, Any<F>)> where I: 'a {
                let visited = visit(tape, (self, 1), (shadow, function), |item| (test(item) == $stop).then_some(()));
                answered(tape, visited, $conclude)
            })*
        }
    };
}
visits! {
    any stops at true -> bool = |found| found.is_some();
    all stops at false -> bool = |found| found.is_none();
    position stops at true -> Option<usize> = |found| found.map(|(number, ())| number);
}
