//! The stages that drop items, or end the iteration.

use super::stage::{Reversible, Stage, Stepped, call};
use crate::engine::{Cell, Constant, Either, Function, Maybe, Mut, Shadow};

/// The shadow of an `Option`, which is laid out as that of its contents.
pub trait Optional: Shadow {
    type Some: Shadow;
}
impl<S: Shadow> Optional for Maybe<S> {
    type Some = S;
}
impl<Why: Copy + 'static> Optional for Constant<Why> {
    type Some = Self;
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn transpose<T, R: Optional>((item, cell): (Option<T>, Cell<R>)) -> Option<(T, Cell<R::Some>)> {
    Some((item?, cell.part(0)))
}

#[derive(Clone)]
pub struct Filtering<F>(pub F);

impl<T, E, F: FnMut(&T) -> bool> Stage<(T, E)> for Filtering<F> {
    type Output = (T, E);
    const EXACT: bool = false;
    #[inline]
    fn step(&mut self, _: &Either, pair: (T, E)) -> Stepped<(T, E)> {
        if self.0(&pair.0) { Stepped::Yield(pair) } else { Stepped::Skip }
    }
}
impl<F> Reversible for Filtering<F> {}

/// The predicate is gone once it has failed.
#[derive(Clone)]
pub struct Skipping<F>(pub Option<F>);

impl<T, E, F: FnMut(&T) -> bool> Stage<(T, E)> for Skipping<F> {
    type Output = (T, E);
    const EXACT: bool = false;
    #[inline]
    fn step(&mut self, _: &Either, pair: (T, E)) -> Stepped<(T, E)> {
        self.0.take_if(|skip| !skip(&pair.0));
        if self.0.is_some() { Stepped::Skip } else { Stepped::Yield(pair) }
    }
}

/// The predicate is gone once it has failed.
#[derive(Clone)]
pub struct Taking<F>(pub Option<F>);

impl<T, E, F: FnMut(&T) -> bool> Stage<(T, E)> for Taking<F> {
    type Output = (T, E);
    const EXACT: bool = false;
    #[inline]
    fn step(&mut self, _: &Either, pair: (T, E)) -> Stepped<(T, E)> {
        self.0.take_if(|take| !take(&pair.0));
        if self.0.is_some() { Stepped::Yield(pair) } else { Stepped::Stop }
    }
    #[inline]
    fn is_over(&self) -> bool {
        self.0.is_none()
    }
}

/// Unwraps the options that the stage `G` yields. A `None` is skipped, unless it `STOPS`.
#[derive(Clone)]
pub struct Unwrapping<G, const STOPS: bool>(pub G);

impl<Input, T, R: Optional, G, const STOPS: bool> Stage<Input> for Unwrapping<G, STOPS>
where
    G: Stage<Input, Output = (Option<T>, Cell<R>)>,
{
    type Output = (T, Cell<R::Some>);
    const EXACT: bool = false;
    #[inline]
    fn step(&mut self, tape: &Either, input: Input) -> Stepped<Self::Output> {
        match self.0.step(tape, input) {
            Stepped::Yield(pair) => transpose(pair)
                .map_or(if STOPS { Stepped::Stop } else { Stepped::Skip }, Stepped::Yield),
            Stepped::Skip => Stepped::Skip,
            Stepped::Stop => Stepped::Stop,
        }
    }
}
impl<G: Reversible> Reversible for Unwrapping<G, false> {}

/// Not `Clone`, as two scans would share the state's cell.
pub struct Scanning<State, F, A: Shadow, E, R> {
    pub state: (State, Cell<A>),
    pub function: (Function<(Mut<A>, E), R>, F),
}

impl<T, B, State, F, A: Shadow, E: Shadow, R: Shadow> Stage<(T, Cell<E>)>
    for Scanning<State, F, A, E, R>
where
    F: FnMut(&mut State, T) -> B,
{
    type Output = (B, Cell<R>);
    #[inline]
    fn step(&mut self, tape: &Either, (item, cell): (T, Cell<E>)) -> Stepped<Self::Output> {
        let Self { state: (state, state_cell), function: (function, step) } = self;
        let arguments = (Mut::new(*state_cell), cell.load(tape));
        Stepped::Yield(call(
            tape,
            (*function, arguments),
            || step(state, item),
            move |(_, adjoint)| cell.add(adjoint),
        ))
    }
}
