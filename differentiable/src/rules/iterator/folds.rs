//! The consumers that fold all items into one value.

use super::draws::{Draws, Yields, expected, markers};
use super::route::backwards;
use crate::engine::{
    Any, Erased, Function, Maybe, Mirror, Mode, Pullback, Run, Shadow, ShadowOf, StreamBack,
    Streams, Trace, erased, recast,
};
use differentiable_macros::rules;

/// Folds `items` into a value with the shadow `A`, and records each call.
#[inline]
fn accumulate<B, T, A: Shadow, E: Shadow, R: Shadow>(
    tape: &impl Mode,
    items: impl Iterator<Item = (T, E)>,
    initial: (B, A),
    (function, mut step): (Function<(A, E), R>, impl FnMut(B, T) -> B),
) -> ((B, A), Calls<R, (A, E)>) {
    let mut calls = Trace::new(tape, expected(&items));
    let total = items.fold(initial, |(total, total_shadow), (item, shadow)| {
        let (total, shadow, pullback) =
            function.call(tape, (total_shadow, shadow), || step(total, item));
        calls.push(tape, pullback);
        (total, recast(shadow))
    });
    (total, calls.finish())
}

type Calls<R, Arguments> = Run<Erased<R, Arguments>>;

/// The reverse of one call of [`accumulate`], if any is left: the item's adjoint.
#[cfg_attr(not(debug_assertions), inline(always))]
fn unfold<A: Shadow, E, R: Shadow>(
    calls: &mut impl Iterator<Item = (usize, Erased<R, (A, E)>)>,
    total: &mut A,
) -> Option<E> {
    let (before, item) = calls.next()?.1.run(recast(*total));
    *total = before;
    Some(item)
}

type Folding<S, A, E, R> = (Any<S>, A, Function<(A, E), R>);
type Folded<B, S, E, R> = (B, ShadowOf<B>, Erased<ShadowOf<B>, Folding<S, ShadowOf<B>, E, R>>);

markers!(FoldMarkers: __has3_fold, __has3_rfold);

pub trait Folds<S: Yields<Self, E>, E: Shadow, R: Shadow>: Iterator + Sized {
    #[inline]
    fn __rule3_fold<B: Mirror, F: FnMut(B, Self::Item) -> B, M: Mode>(
        self,
        tape: &M,
        (Any(shadow), first, function): Folding<S, B::Shadow, E, R>,
        initial: B,
        step: F,
    ) -> Folded<B, S, E, R> {
        let mut draws = Draws::all(tape, shadow, self);
        let ((total, shadow), calls) =
            accumulate(tape, &mut draws, (initial, first), (function, step));
        let drawing = draws.finish();
        let back = move |mut total| {
            let mut calls = calls.backwards();
            (drawing.reverse(|_| unfold(&mut calls, &mut total)), total, Shadow::zero())
        };
        (total, shadow, erased(tape, back))
    }

    #[inline]
    fn __rule3_rfold<B: Mirror, F: FnMut(B, Self::Item) -> B, M: Mode>(
        self,
        tape: &M,
        (Any(shadow), first, function): Folding<S, B::Shadow, E, R>,
        initial: B,
        step: F,
    ) -> Folded<B, S, E, R>
    where
        S: Streams<Self, Stream: StreamBack<Self>>,
    {
        let (flow, flowing) = backwards(tape.either(), shadow, self);
        let (total, shadow, pullback) =
            flow.__rule3_fold(tape, (Any(flowing), first, function), initial, step);
        let back = move |seed| {
            let (_, first, function) = pullback.run(seed);
            (Shadow::zero(), first, function)
        };
        (total, shadow, erased(tape, back))
    }
}

impl<I: Iterator, S: Yields<I, E>, E: Shadow, R: Shadow> Folds<S, E, R> for I {}

type Reducing<S, T, E, R> = (Any<S>, Function<(ShadowOf<T>, E), R>);

#[rules]
impl<I: Iterator> Reduces<I> for I {
    fn reduce<M: Mode, S: Yields<I, E>, E: Shadow, R: Shadow>(
        self,
        tape: &M,
        (Any(shadow), function): Reducing<S, I::Item, E, R>,
        step: impl FnMut(I::Item, I::Item) -> I::Item,
    ) -> (
        Option<I::Item>,
        Maybe<ShadowOf<I::Item>>,
        Erased<Maybe<ShadowOf<I::Item>>, Reducing<S, I::Item, E, R>>,
    )
    where
        I::Item: Mirror,
    {
        let mut draws = Draws::all(tape, shadow, self);
        let first = draws.next().map(|(item, shadow)| (item, recast(shadow)));
        let (total, calls) =
            first.map(|first| accumulate(tape, &mut draws, first, (function, step))).unzip();
        let ((total, shadow), drawing) = (total.unzip(), draws.finish());
        let back = move |Maybe(mut total)| {
            let mut calls = calls.into_iter().flat_map(Run::backwards);
            let adjoint = |_| unfold(&mut calls, &mut total).or_else(|| Some(recast(total)));
            (drawing.reverse(adjoint), Shadow::zero())
        };
        (total, Maybe(shadow.unwrap_or_else(Shadow::zero)), erased(tape, back))
    }
}
