//! Branches that types decide.
//!
//! Generated code holds an arm for each way a call may turn out, and all must pass type checking.
//! Only the chosen one has to pass the borrow checker: the others begin with a call that returns an
//! uninhabited type, which makes the rest of them unreachable.

use super::Probe;
use crate::engine::{Either, FloatReceiver, Nothing, Tape, nothing};
use core::{convert::Infallible, marker::PhantomData};

/// The selector of the chosen arm.
#[derive(Clone, Copy, Default)]
pub struct Taken;

/// The selector of any other arm. What it gives out takes on the type of the chosen arm.
#[derive(Clone, Copy, Default)]
pub struct Untaken<Result = SameResult>(PhantomData<Result>);
pub const UNTAKEN: Untaken = Untaken(PhantomData);

/// The selector to a rule that does not exist. It gives the stand-in that the call site offers.
#[derive(Clone, Copy, Default)]
pub struct Vacant;

/// The selector to a method of the floats.
#[derive(Clone, Copy, Default)]
pub struct Numeric;

/// A rule returns the same type as the plain call,
#[derive(Clone, Copy, Default)]
pub struct SameResult;
/// or an iterator of its own over the same items,
#[derive(Clone, Copy, Default)]
pub struct SameItems;
/// or another type behind `impl Trait`.
#[derive(Clone, Copy, Default)]
pub struct OpaqueResult;

/// The `Result` of a method of a trait with generic `Parameters`. Only the rule's call settles those.
pub struct OfTrait<Result, Parameters>(PhantomData<(Result, Parameters)>);
crate::engine::always_copy!([Result, Parameters] OfTrait<Result, Parameters>);

impl<Result, Parameters> Default for OfTrait<Result, Parameters> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// The tape, as such a rule takes it.
pub struct Tied<'t, M, Parameters>(pub &'t M, PhantomData<Parameters>);

impl<Result, Parameters> Untaken<OfTrait<Result, Parameters>> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __tape(self, tape: &Tape) -> Tied<'_, Either, Parameters> {
        Tied(tape.either(), PhantomData)
    }
}

pub trait Untied: Sized {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __tape<M>(self, tape: &M) -> &M {
        tape
    }
}
impl<Selector> Untied for Selector {}

pub trait Matches<Plain, Rule> {}
impl<A, B, Result: Matches<A, B>, Parameters> Matches<A, B> for OfTrait<Result, Parameters> {}
impl<T> Matches<T, T> for SameResult {}
impl<A: Iterator, B: Iterator<Item = A::Item>> Matches<A, B> for SameItems {}
impl<A, B> Matches<A, B> for OpaqueResult {}

impl Taken {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_taken(&self) -> bool {
        true
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn enter(self) {}
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn give<T, Absent>(self, value: T, _: Absent) -> T {
        value
    }
    /// As `give`, but a `&mut` is reborrowed, because its type is known beforehand.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn give_as<T>(self, _: PhantomData<T>, value: T) -> T {
        value
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn called_on<Owner: ?Sized, T>(self, _: PhantomData<Owner>, outcome: T) -> T {
        outcome
    }
    /// An argument of a plain call that may only read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lend<T: ?Sized>(self, argument: &mut T) -> &T {
        argument
    }
    /// The outcome of a plain call, in the shape of a rule's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn outcome<V, S, Back>(self, value: V, shadow: S) -> (V, S, Nothing<S, Back>) {
        (value, shadow, nothing())
    }
}

impl<Result> Untaken<Result> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_taken(&self) -> bool {
        false
    }
    pub fn enter(self) -> Infallible {
        unreachable!()
    }
    pub fn give<T, Absent, U>(self, _: T, _: Absent) -> U {
        unreachable!()
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lend<T: ?Sized>(self, argument: &mut T) -> &mut T {
        argument
    }
    pub fn give_as<T, U>(self, _: PhantomData<T>, _: T) -> U {
        unreachable!()
    }
    pub fn outcome<V, S, W, T, P>(self, _: V, _: S) -> (W, T, P)
    where
        Result: Matches<V, W>,
    {
        unreachable!()
    }
}

impl Vacant {
    pub fn enter(self) -> Infallible {
        unreachable!()
    }
    /// Tells the stand-in for `Owner::function` the parameters of `Owner`, which nothing else would.
    pub fn called_on<Owner: ?Sized, T>(
        self,
        _: PhantomData<Owner>,
        (outcome, _): (T, PhantomData<Owner>),
    ) -> T {
        outcome
    }
    pub fn give<T, Absent>(self, _: T, absent: Absent) -> Absent {
        absent
    }
}

impl Numeric {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn enter(self) {}
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn give<T, How, Absent>(self, receiver: impl FloatReceiver<T, How>, _: Absent) -> Float<T> {
        Float(receiver.float())
    }
}

/// A float as the receiver of a rule. Wrapped, it is not mistaken for a user's `impl Trait for f64`.
pub struct Float<T>(pub T);

impl<T: ?Sized> Probe<&T, 0> {
    pub fn if_shared_reference(&self) -> Taken {
        Taken
    }
}

impl<T: ?Sized> Probe<T, 1> {
    pub fn if_shared_reference(&self) -> Untaken {
        UNTAKEN
    }
}

/// Keeps a borrow alive, under a type that says nothing else.
pub fn as_long_as<T: ?Sized>(_: &T) -> &() {
    &()
}
