//! What an adaptor does to each pair of an item and its cell.
//!
//! Std's `Map` and `Filter` would do, but their types name closures, and an opaque type could not be
//! double-ended or `Clone` just when its source is.

use crate::engine::{
    Cell, Confirms, Either, Flag, Function, Original, Plan, Pullback, Ref, Shadow, Streamed,
    Streams, defer, duplicated, recast, relay,
};
use core::{marker::PhantomData, slice};

pub enum Stepped<T> {
    Yield(T),
    Skip,
    Stop,
}

pub trait Stage<Input> {
    type Output;
    /// Whether it never skips and never stops.
    const EXACT: bool = true;
    fn step(&mut self, tape: &Either, input: Input) -> Stepped<Self::Output>;
    /// Whether nothing more may be drawn from the source.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_over(&self) -> bool {
        false
    }
}

/// A stage that works as well from the back.
pub trait Reversible {}
/// A stage that yields one item for each that it is given.
pub trait OneToOne {}

#[derive(Clone)]
pub struct Staged<'t, P, G> {
    tape: &'t Either,
    source: P,
    stage: G,
}

impl<'t, P: Iterator, G: Stage<P::Item>> Staged<'t, P, G> {
    #[inline]
    pub fn new(tape: &'t Either, source: P, stage: G) -> Self {
        Self { tape, source, stage }
    }

    #[inline]
    fn advance(&mut self, draw: impl Fn(&mut P) -> Option<P::Item>) -> Option<G::Output> {
        while !self.stage.is_over() {
            match self.stage.step(self.tape, draw(&mut self.source)?) {
                Stepped::Yield(output) => return Some(output),
                Stepped::Skip => {}
                Stepped::Stop => break,
            }
        }
        None
    }
}

impl<P: Iterator, G: Stage<P::Item>> Iterator for Staged<'_, P, G> {
    type Item = G::Output;
    #[inline]
    fn next(&mut self) -> Option<G::Output> {
        self.advance(P::next)
    }
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let (least, most) = self.source.size_hint();
        (if G::EXACT { least } else { 0 }, most)
    }
}

impl<P: DoubleEndedIterator, G: Stage<P::Item> + Reversible> DoubleEndedIterator
    for Staged<'_, P, G>
{
    #[inline]
    fn next_back(&mut self) -> Option<G::Output> {
        self.advance(P::next_back)
    }
}

impl<P: ExactSizeIterator, G: Stage<P::Item> + OneToOne> ExactSizeIterator for Staged<'_, P, G> {}

/// The cell of the same item with the shadow `To`.
#[inline]
pub fn recast_cell<From: Shadow, To: Shadow>(tape: &Either, cell: Cell<From>) -> Cell<To> {
    if core::any::TypeId::of::<From>() == core::any::TypeId::of::<To>() {
        return cell.part(0);
    }
    relay(tape, recast(cell.load(tape)), move |adjoint: To| cell.add(recast(adjoint)))
}

/// Calls a closure. `back` gets the adjoints of its arguments.
#[inline]
pub fn call<A: Shadow, R: Shadow, V>(
    tape: &Either,
    (function, arguments): (Function<A, R>, A),
    value: impl FnOnce() -> V,
    back: impl Fn(A) + Copy,
) -> (V, Cell<R>) {
    let (value, shadow, pullback) = function.call(tape, arguments, value);
    let result = tape.cell(shadow);
    defer(tape, move || back(pullback.run(result.take())));
    (value, result)
}

/// Declares stages that yield one item for each, from either end.
macro_rules! conversions {
    ($([$($parameters:tt)*] $stage:ty, [$($generics:tt)*] $input:ty => $output:ty, |$this:tt, $tape:pat_param, $pair:pat_param| $body:expr;)*) => {$(
        impl<$($generics)*> Stage<$input> for $stage {
            type Output = $output;
            #[inline]
            fn step(&mut $this, $tape: &Either, $pair: $input) -> Stepped<$output> {
                Stepped::Yield($body)
            }
        }
        impl<$($parameters)*> Reversible for $stage {}
        impl<$($parameters)*> OneToOne for $stage {}
    )*};
}

#[derive(Clone)]
pub struct Mapping<F, E, R>(pub Function<(E,), R>, pub F);
#[derive(Clone)]
pub struct Inspecting<F>(pub F);
#[derive(Clone)]
pub struct Pairing;
#[derive(Clone)]
pub struct Numbering;
/// Gives each clone of one value a shadow of its own.
#[derive(Clone)]
pub struct Duplicating(pub Original);
#[derive(Clone)]
pub struct Recasting<To>(pub PhantomData<To>);
/// Clones what the item refers to.
#[derive(Clone)]
pub struct Cloning;
/// Copies it, which calls no `Clone`.
#[derive(Clone)]
pub struct Copying;
/// Starts iterating over the item.
#[derive(Clone)]
pub struct Opening<'t>(pub &'t Either);

/// The shadow of a shared reference.
pub trait Refers: Shadow {
    type Referent: Shadow;
    fn reference(self) -> Ref<Self::Referent>;
}
impl<S: Shadow> Refers for Ref<S> {
    type Referent = S;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reference(self) -> Self {
        self
    }
}
impl<Why: Copy + 'static> Refers for crate::engine::Constant<Why> {
    type Referent = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reference(self) -> Ref<Self> {
        Ref::zero()
    }
}

/// The cell for a copy of what the reference in `cell` points at.
#[inline]
fn referent<E: Refers>(tape: &Either, cell: Cell<E>) -> Cell<E::Referent> {
    let reference = cell.load(tape).reference();
    let back = move |adjoint| cell.add(recast(reference.add(adjoint)));
    relay(tape, reference.get().duplicate(tape), back)
}

conversions! {
    [F, E, R] Mapping<F, E, R>, [T, B, F: FnMut(T) -> B, E: Shadow, R: Shadow] (T, Cell<E>) => (B, Cell<R>),
    |self, tape, (item, cell)| call(tape, (self.0, (cell.load(tape),)), || self.1(item), move |(adjoint,)| cell.add(adjoint));

    [F] Inspecting<F>, [T, E, F: FnMut(&T)] (T, E) => (T, E), |self, _, pair| {
        self.0(&pair.0);
        pair
    };

    [] Pairing, [T, U, A: Shadow, B: Shadow] ((T, Cell<A>), (U, Cell<B>)) => ((T, U), Cell<(A, B)>),
    |self, tape, ((first, a), (second, b))| {
        let back = move |(da, db)| {
            a.add(da);
            b.add(db);
        };
        ((first, second), relay(tape, (a.load(tape), b.load(tape)), back))
    };

    [] Numbering, [T, E: Shadow] (usize, (T, Cell<E>)) => ((usize, T), Cell<((), E)>),
    |self, tape, (index, (item, cell))| ((index, item), relay(tape, ((), cell.load(tape)), move |((), adjoint)| cell.add(adjoint)));

    [] Duplicating, [T, E: Confirms<T>] (T, Cell<E>) => (T, Cell<E>), |self, tape, (item, cell)| {
        E::confirm_all(self.0, slice::from_ref(&item));
        (item, duplicated(tape, cell))
    };

    [To] Recasting<To>, [T, E: Shadow, To: Shadow] (T, Cell<E>) => (T, Cell<To>), |self, tape, (item, cell)| (item, recast_cell(tape, cell));

    [] Cloning, [T: Clone, E: Refers<Referent: Confirms<T>>] (&T, Cell<E>) => (T, Cell<E::Referent>), |self, tape, (item, cell)| {
        let clone = item.clone();
        E::Referent::confirm_all(E::Referent::original(item), slice::from_ref(&clone));
        (clone, referent(tape, cell))
    };

    [] Copying, [T: Copy, E: Refers] (&T, Cell<E>) => (T, Cell<E::Referent>), |self, tape, (item, cell)| (*item, referent(tape, cell));

    ['t] Opening<'t>, ['t, T: IntoIterator, E: Streams<T::IntoIter>] (T, Cell<E>) => Streamed<'t, T::IntoIter, E>,
    |self, tape, (item, cell)| {
        let pairs = Streamed::new(self.0, cell.load(tape), item.into_iter());
        let plan = pairs.plan();
        if E::Floats::SET {
            defer(tape, move || cell.add(plan.source()));
        }
        pairs
    };
}
