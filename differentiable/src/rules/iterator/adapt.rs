//! The rules of the adaptors that take one iterator.

use super::adaptor::{self, Flatten};
use super::draws::Yields;
use super::filters::{Optional, Scanning, Unwrapping};
use super::route::{Adapted, Adapts, Lifted, Routed};
use super::sources::Gathered;
use super::stage::{Mapping, Opening, Stage, Staged};
use crate::engine::{
    Any, Cell, Erased, Flow, Flowing, Function, ItemOf, Mirror, Mode, Mut, Nil, Nothing, Shadow,
    Streamed, Streams, confirm_iterator_clone, erased, nothing,
};
use crate::rules::cells::into_cells;
use core::iter;
use differentiable_macros::rules;

macro_rules! adaptor_rules {
    (
        bare { $($bare:ident $Bare:ident)* }
        counted { $($counted:ident $Counted:ident)* }
        observed { $($observed:ident $Observed:ident $($answer:ty)?;)* }
        unwrapping { $($unwrapping:ident stops: $stops:literal;)* }
    ) => {
        #[rules]
        impl<I: Iterator> Adaptors<I> for I {
            $(#[result(SameItems)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $bare<'t, M: Mode, S: Adapts<'t, adaptor::$Bare, I>>(self, tape: &'t M, shadows: (Any<S>,))
            -> Adapted<'t, adaptor::$Bare, I, S, (Any<S>,)> {
                shadows.0.0.adapt(tape, self, adaptor::$Bare)
            })*

            $(#[result(SameItems)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $counted<'t, M: Mode, S: Adapts<'t, adaptor::$Counted, I>>(self, tape: &'t M, shadows: (Any<S>, Nil), n: usize)
            -> Adapted<'t, adaptor::$Counted, I, S, (Any<S>, Nil)> {
                shadows.0.0.adapt(tape, self, adaptor::$Counted(n))
            })*

            $(#[result(SameItems)]
            fn $observed<'t, F: FnMut(&I::Item) $(-> $answer)?, M: Mode, S: Adapts<'t, adaptor::$Observed<F>, I>>(self, tape: &'t M, shadows: (Any<S>, Nil), look: F)
            -> Adapted<'t, adaptor::$Observed<F>, I, S, (Any<S>, Nil)> {
                shadows.0.0.adapt(tape, self, adaptor::$Observed(look))
            })*

            $(#[result(SameItems)]
            fn $unwrapping<'t, B, F: FnMut(I::Item) -> Option<B>, M: Mode, S: Yields<I, E>, E: Shadow, R: Optional>(self, tape: &'t M, (Any(shadow), function): Calling<S, E, R>, convert: F)
            -> Adapting<'t, Through<'t, I, S, Unwrapping<Mapping<F, E, R>, $stops>>, R::Some, S, Calling<S, E, R>> {
                adapting(tape, through(tape, shadow, self, Unwrapping(Mapping(function, convert))))
            })*
        }
    };
}
adaptor_rules! {
    bare { rev Rev cycle Cycle fuse Fuse peekable Peekable copied Copied cloned Cloned enumerate Enumerate flatten Flatten }
    counted { skip Skip take Take step_by StepBy }
    observed { filter Filter bool; skip_while SkipWhile bool; take_while TakeWhile bool; inspect Inspect; }
    unwrapping { filter_map stops: false; map_while stops: true; }
}

type Calling<S, E, R> = (Any<S>, Function<(E,), R>);
type Through<'t, I, S, G> = Staged<'t, Streamed<'t, I, S>, G>;
pub type Flowed<'t, P, E, Back> = (Flow<'t, P>, Flowing<E>, Nothing<Flowing<E>, Back>);

#[inline]
fn through<'t, I: Iterator, S: Streams<I>, G>(
    tape: &'t impl Mode,
    shadow: S,
    iterator: I,
    stage: G,
) -> (Through<'t, I, S, G>, Cell<S>)
where
    G: Stage<(I::Item, Cell<ItemOf<S, I>>)>,
{
    let (pairs, home) = Streamed::housed(tape.either(), shadow, iterator);
    (Staged::new(tape.either(), pairs, stage), home)
}

type Adapting<'t, P, E, S, Back> = (Flow<'t, P>, Flowing<E>, Gathered<S, Flowing<E>, Back>);

#[inline]
fn adapting<P, E: Shadow, S: Shadow, Back>(
    tape: &impl Mode,
    (pairs, home): (P, Cell<S>),
) -> Adapting<'_, P, E, S, Back> {
    (Flow::new(tape.either(), pairs), Shadow::zero(), Gathered::new(home))
}

#[inline]
pub fn flowed<P, E: Shadow, Back>(tape: &impl Mode, pairs: P) -> Flowed<'_, P, E, Back> {
    (Flow::new(tape.either(), pairs), Shadow::zero(), nothing())
}

type Scanned<S, A, E, R> = (Any<S>, A, Function<(Mut<A>, E), R>);

#[rules]
impl<I: Iterator> Maps<I> for I {
    #[result(SameItems)]
    fn map<'t, B, F: FnMut(I::Item) -> B, M: Mode, S: Yields<I, E>, E: Shadow, R: Shadow>(
        self,
        tape: &'t M,
        (Any(shadow), function): Calling<S, E, R>,
        convert: F,
    ) -> Adapting<'t, Through<'t, I, S, Mapping<F, E, R>>, R, S, Calling<S, E, R>> {
        adapting(tape, through(tape, shadow, self, Mapping(function, convert)))
    }

    #[result(SameItems)]
    fn flat_map<
        't,
        U: IntoIterator,
        F: FnMut(I::Item) -> U,
        M: Mode,
        S: Yields<I, E>,
        E: Shadow,
        R: Streams<U::IntoIter>,
    >(
        self,
        tape: &'t M,
        (Any(shadow), function): Calling<S, E, R>,
        convert: F,
    ) -> Adapting<
        't,
        iter::Flatten<Staged<'t, Through<'t, I, S, Mapping<F, E, R>>, Opening<'t>>>,
        ItemOf<R, U::IntoIter>,
        S,
        Calling<S, E, R>,
    > {
        let (pairs, home) = through(tape, shadow, self, Mapping(function, convert));
        adapting(tape, (Flatten.lifted(tape.either(), pairs), home))
    }

    #[result(SameItems)]
    fn scan<
        't,
        State: Mirror,
        B,
        F: FnMut(&mut State, I::Item) -> Option<B>,
        M: Mode,
        S: Yields<I, E>,
        E: Shadow,
        R: Optional,
    >(
        self,
        tape: &'t M,
        (Any(shadow), first, function): Scanned<S, State::Shadow, E, R>,
        initial: State,
        step: F,
    ) -> (
        Flow<'t, Through<'t, I, S, Unwrapping<Scanning<State, F, State::Shadow, E, R>, true>>>,
        Flowing<R::Some>,
        Erased<Flowing<R::Some>, Scanned<S, State::Shadow, E, R>>,
    ) {
        let cell = tape.cell(first);
        let stage = Unwrapping(Scanning { state: (initial, cell), function: (function, step) });
        let (pairs, home) = through(tape, shadow, self, stage);
        let back = move |_| (Any(home.take()), cell.take(), Shadow::zero());
        (Flow::new(tape.either(), pairs), Shadow::zero(), erased(tape, back))
    }
}

#[rules]
impl<I: Iterator + Clone> Clones<I> for I {
    fn clone<M: Mode, S: Routed<adaptor::Cycle>>(
        &self,
        tape: &M,
        (Any(shadow),): (Any<S>,),
    ) -> (I, S, Erased<S, (Any<S>,)>) {
        confirm_iterator_clone::<S>();
        let (shadow, steps) = tape.collect(|| shadow.duplicate(tape.either()));
        (self.clone(), shadow, into_cells(tape, move |_| steps.run()))
    }
}
