//! Finds out whether a method without a rule hides the one whose marker was found.
//!
//! Rustc tries a receiver's type and each that it derefs to: by value, then by `&`, then by `&mut`,
//! and each time inherent methods before those of traits. So a method can hide another in two ways.
//!
//! - It takes an earlier type. The call site calls the plain name on each such [`Candidate`] `Y`, beside
//!   a decoy that returns [`Unhidden`]. A decoy that takes `&mut self` yields to any method on `Y` or `&Y`.
//!   Nothing lies between `Y` and `&Y`, so the last decoy takes `self`, and is ambiguous with a trait's.
//! - It is inherent and takes the same type. No call site can tell, so the type's impl says [`HiddenIn`].

use super::{ByMut, ByNumber, ByRef, ByValue, Found, Missing, Probe};
use super::{StdPointer, conjure};
use crate::runtime::{No, Yes};
use alloc::vec::Vec;
use core::marker::PhantomData;

/// The method takes its receiver just as the rule does.
pub struct AsRule;
/// The same, and a `Vec` has the slice's method as its own.
pub struct AlsoOnVec;
/// Pointers may have the method too, as they have `clone`, so that an earlier one proves nothing.
pub struct Anywhere;

/// A receiver's type that comes before the rule's.
pub struct Candidate<Y: ?Sized>(PhantomData<Y>);
pub struct NoCandidate;
/// What a decoy returns.
pub struct Unhidden;

/// The [`Candidate`]s among a receiver's pointers: the `First`, the `Last`, and the first if it is not
/// the last. `Kind` is that of the last.
pub struct Pointers<First, Outer, Last, Kind>(PhantomData<(First, Outer, Last, Kind)>);

macro_rules! pointers {
    ($($rank:literal: $($pointer:ident -> $pointee:ident),* => $outer:ty, $last:ident;)*) => {$(
        impl<A: ?Sized, $($pointee: ?Sized),*> Probe<A, $rank>
        where
            $($pointer: StdPointer<Target = $pointee>),*
        {
            pub fn __pointers(&self) -> Pointers<Candidate<A>, $outer, Candidate<$last>, <$last as StdPointer>::Kind> {
                conjure()
            }
        }
    )*};
}
pointers! {
    0: A -> B, B -> C, C -> D, D -> E => Candidate<A>, D;
    1: A -> B, B -> C, C -> D => Candidate<A>, C;
    2: A -> B, B -> C => Candidate<A>, B;
    3: A -> B => NoCandidate, A;
}
impl<A: ?Sized> Probe<A, 4> {
    pub fn __pointers(&self) -> Pointers<NoCandidate, NoCandidate, NoCandidate, ByValue> {
        conjure()
    }
}

impl<T> Probe<T, 0> {
    /// The type as a candidate by value, if it has a size.
    pub fn __by_value(&self) -> Candidate<T> {
        conjure()
    }
}
impl<T: ?Sized> Probe<T, 1> {
    pub fn __by_value(&self) -> NoCandidate {
        NoCandidate
    }
}

/// One candidate that is a reference, two of any type, and one for the decoy that takes `self`.
type Four<Reference, A, B = NoCandidate, Moved = NoCandidate> = (Reference, (A, (B, (Moved, ()))));

/// A decoy of these alone is not ambiguous with a method that takes a `&mut` candidate as it is.
pub trait Reference {}
impl<T: ?Sized> Reference for &T {}
impl<T: ?Sized> Reference for &mut T {}

/// What comes before a method of `Core` that takes its receiver as `Self` says.
pub trait Follows<'a, Core: ?Sized, Moved, Pointers> {
    type Candidates;
}

macro_rules! follows {
    ($($receiver:ident behind $($kind:ident)|+ => $candidates:ty;)*) => {$($(
        impl<'a, Core: ?Sized + 'a, Moved, First, Outer, Last>
            Follows<'a, Core, Moved, Pointers<First, Outer, Last, $kind>> for $receiver
        {
            type Candidates = $candidates;
        }
    )+)*};
}
follows! {
    ByRef behind ByRef => Four<NoCandidate, Outer>;
    ByRef behind ByMut => Four<Last, Outer, NoCandidate, Moved>;
    ByRef behind ByValue => Four<NoCandidate, Outer, Last, Moved>;
    ByMut behind ByMut => Four<NoCandidate, Outer>;
    ByMut behind ByRef | ByValue => Four<Candidate<&'a Core>, Outer, Last, Moved>;
    ByValue behind ByMut => Four<Last, Outer>;
    ByValue behind ByRef | ByValue => Four<NoCandidate, Outer, Last>;
    ByNumber behind ByMut => Four<Last, Outer>;
    ByNumber behind ByRef | ByValue => Four<NoCandidate, Outer, Last>;
}

/// The markers of `Core` and of its `Elements`, and what may hide the first that was found.
pub trait Markers<'a, Core: ?Sized, Elements: ?Sized, Moved, Pointers> {
    type Marker;
    /// The type whose inherent method would hide the marker's.
    type Owner: ?Sized;
    type Candidates;
}

macro_rules! markers {
    ($([$($generics:tt)*] $markers:ty, $core:ty, $pointers:ty => $marker:ty, $owner:ty, $candidates:ty;)*) => {$(
        impl<'a, $($generics)*, E: ?Sized, Moved> Markers<'a, $core, E, Moved, $pointers> for $markers {
            type Marker = $marker;
            type Owner = $owner;
            type Candidates = $candidates;
        }
    )*};
}
markers! {
    [C: ?Sized, P] (Missing, Missing), C, P => Missing, Unhidden, ();
    [C: ?Sized, P, K, R, M] (Found<K, R>, M), C, P => Found<K, R>, C, ();
    [C: ?Sized, P, K, R] (Missing, Found<K, R>), C, P => Found<K, R>, E, ();
    [C: ?Sized, P, K: Follows<'a, C, Moved, P> + Owned<C>, R, M] (Found<K, R, AsRule>, M), C, P
        => Found<K, R>, K::Owner, K::Candidates;
    [C: ?Sized, P, K: Follows<'a, C, Moved, P>, R, M] (Found<K, R, AlsoOnVec>, M), C, P
        => Found<K, R>, Unhidden, K::Candidates;
    [T, P, K: Follows<'a, Vec<T>, Moved, P>, R] (Missing, Found<K, R, AlsoOnVec>), Vec<T>, P
        => Found<K, R>, Unhidden, K::Candidates;
    [T: 'a, const N: usize, F, O, L, Kind, K, R] (Missing, Found<K, R, AlsoOnVec>), [T; N], Pointers<F, O, L, Kind>
        => Found<K, R>, Unhidden, Four<Candidate<&'a mut [T; N]>, F, Moved>;
    [C: ?Sized + 'a, F, O, L, Kind, K, R] (Missing, Found<K, R, AsRule>), C, Pointers<F, O, L, Kind>
        => Found<K, R>, E, Four<Candidate<&'a mut C>, F, Moved>;
}

/// The type whose inherent method would hide that of a marker on `Core`.
pub trait Owned<Core: ?Sized> {
    type Owner: ?Sized;
}

macro_rules! owned {
    ($($receiver:ident => $owner:ty),*) => {$(
        impl<Core: ?Sized> Owned<Core> for $receiver {
            type Owner = $owner;
        }
    )*};
}
// A float's rule is that of its inherent method.
owned!(ByRef => Core, ByMut => Core, ByValue => Core, ByNumber => Unhidden);

/// A marker, and the `Candidates` that are yet to be tried. Where there is none, the plain name is
/// called on a `Decoy`, which has it as an inherent method.
pub struct Search<Marker, Owner: ?Sized, Candidates, Decoy>(
    PhantomData<(Marker, *const Owner, Candidates, Decoy)>,
);

pub fn search<'a, Core: ?Sized, Elements: ?Sized, Moved, P, M, Decoy>(
    _: (&Core, &mut Elements, Moved, P),
    _: M,
    _: Decoy,
) -> Search<M::Marker, M::Owner, M::Candidates, Decoy>
where
    M: Markers<'a, Core, Elements, Moved, P>,
{
    conjure()
}

type Outcome<Returned, Rest> = Probe<(Returned, Rest), 0>;

pub trait Candidates<Decoy> {
    type First: ?Sized;
    type Rest;
}
impl<Decoy> Candidates<Decoy> for () {
    type First = Decoy;
    type Rest = ();
}
impl<Decoy, Rest> Candidates<Decoy> for (NoCandidate, Rest) {
    type First = Decoy;
    type Rest = Rest;
}
impl<Decoy, Y: ?Sized, Rest> Candidates<Decoy> for (Candidate<Y>, Rest) {
    type First = Y;
    type Rest = Rest;
}

impl<M, Owner: ?Sized, C: Candidates<Decoy>, Decoy> Search<M, Owner, C, Decoy> {
    pub fn __candidate<'a>(&self) -> &'a mut C::First {
        unreachable!()
    }

    /// Goes on with `__next`, given what the call on the candidate returned.
    pub fn __after<T>(&self, _: T) -> Outcome<T, Search<M, Owner, C::Rest, Decoy>> {
        Probe::new()
    }

    /// Ends with `__unless_hidden`.
    pub fn __named<const KEY: u64, Impl>(&self) -> Probe<(Name<KEY>, Impl, *const Owner, M), 0> {
        Probe::new()
    }
}

impl<Rest> Probe<(Unhidden, Rest), 0> {
    pub fn __next(&self) -> Rest {
        conjure()
    }
}
impl<T, M, Owner: ?Sized, C, Decoy> Probe<(T, Search<M, Owner, C, Decoy>), 1> {
    pub fn __next(&self) -> Search<Missing, Unhidden, (), Decoy> {
        conjure()
    }
}

/// Has the methods of `num_traits::Signed` if that trait is in scope. Those hide `abs` and `signum` of
/// a `&f64` and do the same, and any other that hides them would be ambiguous with them.
pub type SignedNumber = core::num::Wrapping<i8>;

impl<R, Owner: ?Sized, C, Decoy>
    Probe<(SignedNumber, Search<Found<ByNumber, R>, Owner, C, Decoy>), 0>
{
    pub fn __unless_signed(&self) -> Search<Found<ByNumber, R>, Owner, (), Decoy> {
        conjure()
    }
}
impl<T, Same> Probe<(T, Same), 1> {
    pub fn __unless_signed(&self) -> Same {
        conjure()
    }
}

/// A function's name and arity, by their [`key`](crate::runtime::key).
pub struct Name<const KEY: u64>;

/// If `HIDDEN`, `Owner` has an inherent function of this name that has no rule. `Impl` is a type of
/// the crate that says so.
pub trait HiddenIn<Impl, Owner: ?Sized, const HIDDEN: bool> {}

impl<N: HiddenIn<Impl, Owner, true>, Impl, Owner: ?Sized, M> Probe<(N, Impl, *const Owner, M), 0> {
    pub fn __unless_hidden(&self) -> Missing {
        Missing
    }
}
impl<N, Owner: ?Sized, M> Probe<(N, (), *const Owner, M), 1> {
    pub fn __unless_hidden(&self) -> M {
        conjure()
    }
}

/// The search for a call by path, which has no candidates and counts on its rule.
pub fn search_path<Owner: ?Sized>(_: PhantomData<Owner>) -> Search<Unhidden, Owner, (), ()> {
    conjure()
}

#[diagnostic::on_unimplemented(
    message = "cannot differentiate this call: an inherent function without a derivative hides the trait's",
    label = "this means the inherent function",
    note = "add `#[differentiable]` to the inherent `impl`, or rename its function"
)]
pub trait Unambiguous {}
#[diagnostic::do_not_recommend]
impl Unambiguous for Unhidden {}

pub fn unambiguous(_: impl Unambiguous) {}

impl<T> Probe<(T, T), 0> {
    /// Whether two paths lead to one function.
    pub fn __are_same(&self) -> Yes {
        conjure()
    }
}
impl<A, B> Probe<(A, B), 1> {
    pub fn __are_same(&self) -> No {
        conjure()
    }
}
