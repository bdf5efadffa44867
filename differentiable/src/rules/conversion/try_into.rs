//! `try_from` and `try_into`: a user's, and those from a slice or a vector to an array.

use super::from::Varying;
use crate::engine::{
    Any, Buffer, ByOwner, Constant, Found, Implemented, Maybe, Mirror, Mode, Mut, Nil, Pullback,
    Ref, Shadow, Slice, conjure, erased,
};
use crate::rules::cells::{Outcome, into_cells, readable, writable};
use crate::rules::sequence::slice::Shared;
use alloc::vec::Vec;
use core::marker::PhantomData;
use differentiable_macros::rules;

/// What the derivative of `B::try_from` of an `A` returns.
type Tried<A, B, To, From> = Outcome<Result<B, <B as TryFrom<A>>::Error>, To, (From,)>;

/// The derivative of `TryFrom<A>`.
#[diagnostic::on_unimplemented(
    message = "the conversion from `{A}` to `{Self}` has no derivative",
    note = "add `#[differentiable]` to its `TryFrom` impl"
)]
pub trait TryFromRule<A>: TryFrom<A> {
    type From: Shadow;
    type Shadow: Shadow;
    fn try_from_rule(
        tape: &impl Mode,
        shadow: Self::From,
        value: A,
    ) -> Tried<A, Self, Self::Shadow, Self::From>;

    /// Leads `Type::try_from` to its rule, as for a function of an annotated trait.
    fn __implements1_try_from(&self) -> Implemented<Found<ByOwner>, Self, Trying<A, Self>> {
        conjure()
    }
}

/// The shadow of an `A` that may become a `B`. A constant, an integer or a string needs no rule.
pub trait TryConvert<A, B: TryFrom<A>>: Shadow {
    type Shadow: Shadow;
    fn try_convert(self, tape: &impl Mode, value: A) -> Tried<A, B, Self::Shadow, Any<Self>>;
}

impl<A, B: TryFromRule<A, From = S>, S: Varying> TryConvert<A, B> for S {
    type Shadow = B::Shadow;
    #[inline]
    #[track_caller]
    fn try_convert(self, tape: &impl Mode, value: A) -> Tried<A, B, B::Shadow, Any<S>> {
        let (value, shadow, pullback) = B::try_from_rule(tape, self, value);
        (value, shadow, erased(tape, move |seed| (Any(pullback.run(seed).0),)))
    }
}

macro_rules! constants {
    ($([$($generics:tt)*] $from:ty => $to:ty;)*) => {$(
        impl<A, B: TryFrom<A>, $($generics)*> TryConvert<A, B> for $from {
            type Shadow = $to;
            #[inline]
            fn try_convert(self, tape: &impl Mode, value: A) -> Tried<A, B, $to, Any<Self>> {
                (B::try_from(value), Shadow::zero(), erased(tape, |_| Shadow::zero()))
            }
        }
    )*};
}
constants! {
    [Why: Copy + 'static] Constant<Why> => Constant<Why>;
    [] () => Nil;
    [] Ref<()> => Nil;
}

/// The marker is on unsized types too, as those are what is behind a `&[T]`.
#[rules]
impl<A: ?Sized> TryIntoRules<A> for A {
    #[track_caller]
    fn try_into<B: TryFrom<A>, M: Mode, S: TryConvert<A, B>>(
        self,
        tape: &M,
        (Any(shadow),): (Any<S>,),
    ) -> Tried<A, B, S::Shadow, Any<S>>
    where
        A: Sized,
    {
        shadow.try_convert(tape, self)
    }
}

/// The companion of `B: TryFrom<A>`.
pub struct Trying<A, B>(PhantomData<fn(A) -> B>);

impl<A, B> Default for Trying<A, B> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<A, B: TryFrom<A>> Trying<A, B> {
    #[inline]
    #[track_caller]
    pub fn __call1_try_from<S: TryConvert<A, B>>(
        self,
        tape: &impl Mode,
        (Any(shadow),): (Any<S>,),
        value: A,
    ) -> Tried<A, B, S::Shadow, Any<S>> {
        shadow.try_convert(tape, value)
    }
}

/// The outcome of a `value` that, unless it is an error, is a copy of the `len` cells or points to them.
#[inline]
#[allow(clippy::type_complexity)]
fn of_slice<V, E, S: Shadow, To: Shadow>(
    tape: &impl Mode,
    (this, len): (Ref<Slice<S>>, usize),
    value: Result<V, E>,
    shadow: impl FnOnce(Slice<S>) -> To,
    back: impl Fn(Slice<S>, To) + Copy,
) -> Outcome<Result<V, E>, Maybe<To>, (Ref<Slice<S>>,)> {
    let cells: Option<Slice<S>> = (value.is_ok() && len > 0).then(|| readable(tape, this, len));
    let back = move |Maybe(seed)| {
        if let Some(cells) = cells {
            back(cells, seed);
        }
        Shadow::zero()
    };
    (value, Maybe(cells.map_or_else(Shadow::zero, shadow)), erased(tape, back))
}

impl<'a, T: Mirror + Copy, const N: usize> TryFromRule<&'a [T]> for [T; N] {
    type From = Shared<T>;
    type Shadow = Maybe<[T::Shadow; N]>;
    #[inline]
    fn try_from_rule(
        tape: &impl Mode,
        this: Shared<T>,
        slice: &'a [T],
    ) -> Tried<&'a [T], Self, Self::Shadow, Self::From> {
        let load = |cells: Slice<T::Shadow>| cells.start().part(0).load(tape);
        let add = |cells: Slice<T::Shadow>, seed| cells.start().part(0).add(seed);
        of_slice(tape, (this, slice.len()), Self::try_from(slice), load, add)
    }
}

impl<'a, T: Mirror, const N: usize> TryFromRule<&'a [T]> for &'a [T; N] {
    type From = Shared<T>;
    type Shadow = Maybe<Ref<[T::Shadow; N]>>;
    #[inline]
    fn try_from_rule(
        tape: &impl Mode,
        this: Shared<T>,
        slice: &'a [T],
    ) -> Tried<&'a [T], Self, Self::Shadow, Self::From> {
        let point = |cells: Slice<T::Shadow>| Ref::to(cells.start().part(0), tape);
        of_slice(tape, (this, slice.len()), Self::try_from(slice), point, |_, _| ())
    }
}

impl<'a, T: Mirror + Copy, const N: usize> TryFromRule<&'a mut [T]> for [T; N] {
    type From = Mut<Slice<T::Shadow>>;
    type Shadow = Maybe<[T::Shadow; N]>;
    #[inline]
    fn try_from_rule(
        tape: &impl Mode,
        this: Self::From,
        slice: &'a mut [T],
    ) -> Tried<&'a mut [T], Self, Self::Shadow, Self::From> {
        let this: Shared<T> = writable(tape, this, slice.len()).shared();
        let (value, shadow, pullback) = Self::try_from_rule(tape, this, &*slice);
        (value, shadow, into_cells(tape, move |seed| pullback.run(seed)))
    }
}

impl<T: Mirror, const N: usize> TryFromRule<Vec<T>> for [T; N] {
    type From = Buffer<T::Shadow>;
    type Shadow = Maybe<[T::Shadow; N]>;
    #[inline]
    #[track_caller]
    fn try_from_rule(
        tape: &impl Mode,
        this: Self::From,
        vector: Vec<T>,
    ) -> Tried<Vec<T>, Self, Self::Shadow, Self::From> {
        let value = Self::try_from(vector);
        let active = this.len > 0 && !T::Shadow::INERT;
        assert!(
            value.is_ok() || !active,
            "cannot differentiate a failed `try_into` of a `Vec`, as an error is a constant: convert a slice of it"
        );
        let cell = active.then(|| this.start.part::<[T::Shadow; N]>(0));
        let back = move |Maybe(seed)| {
            if let Some(cell) = cell {
                cell.add(seed);
            }
            Shadow::zero()
        };
        (value, Maybe(cell.map_or_else(Shadow::zero, |cell| cell.load(tape))), erased(tape, back))
    }
}
