//! Finds out whether a method without a rule hides the one whose marker was found.
//!
//! Rustc tries a receiver's type and each that it derefs to: by value, then by `&`, then by `&mut`,
//! and each time inherent methods before those of traits. So a method can hide another in two ways.
//!
//! - It takes an earlier type. The call site calls the plain name on each such [`Candidate`] `Y`, beside
//!   a decoy that returns [`Unhidden`]. A decoy that takes `&mut self` yields to any method on `Y` or `&Y`.
//!   Nothing lies between `Y` and `&Y`, so the last decoy takes `self`, and is ambiguous with a trait's.
//! - It is inherent and takes the same type. No call site can tell, so a trait's impl for the type says
//!   [`HiddenIn`]. A blanket impl names no type, so the type's derive or integration says [`LacksRule`].

use super::{ByMut, ByNumber, ByRef, ByValue, Found, Missing, Probe, SameResult};
use super::{StdPointer, conjure};
use crate::Scalar;
use crate::engine::{No, Yes};
use alloc::{boxed::Box, vec::Vec};
use core::{marker::PhantomData, ops::Deref};

/// The method takes its receiver just as the rule does.
pub struct AsRule;
/// The same, and a `Vec` has the slice's method as its own.
pub struct AlsoOnVec;
/// The same, and it is inherent, so that no other of its type can hide it.
pub struct Inherent;
/// The rule takes a float, and the method takes its receiver in this way.
pub struct TakenAs<Access>(PhantomData<Access>);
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

/// The `Core` of a receiver, which is what its pointers `P` lead to.
type Behind<P, Core> = Probe<(P, PhantomData<Core>), 0>;

macro_rules! pointers {
    ($($rank:literal: $($pointer:ident -> $pointee:ident),* => $outer:ty, $last:ident;)*) => {$(
        impl<A: ?Sized, $($pointee: ?Sized),*> Probe<A, $rank>
        where
            $($pointer: StdPointer<Target = $pointee>),*
        {
            pub fn __pointers(&self) -> Behind<Pointers<Candidate<A>, $outer, Candidate<$last>, <$last as StdPointer>::Kind>, <$last as Deref>::Target> {
                conjure()
            }
        }
    )*};
}
pointers! {
    1: A -> B, B -> C, C -> D, D -> E => Candidate<A>, D;
    2: A -> B, B -> C, C -> D => Candidate<A>, C;
    3: A -> B, B -> C => Candidate<A>, B;
    4: A -> B => NoCandidate, A;
}

type NoPointers = Pointers<NoCandidate, NoCandidate, NoCandidate, ByValue>;

impl<A: ?Sized> Probe<A, 5> {
    pub fn __pointers(&self) -> Behind<NoPointers, A> {
        conjure()
    }
}

/// The commonest receiver comes first, because rustc takes time for each rank.
impl<A: Scalar> Probe<A, 0> {
    pub fn __pointers(&self) -> BareFloat<A> {
        conjure()
    }
}

pub struct BareFloat<A>(PhantomData<A>);

impl<A> BareFloat<A> {
    pub fn __shape(self) -> Shape<A, Missing, Candidate<A>, NoPointers> {
        conjure()
    }
}

/// The types that a search goes through: a core, the slice that it derefs to, the core as a candidate by
/// value, and its pointers.
pub struct Steps<Core: ?Sized, Elements: ?Sized, Moved, P>(
    PhantomData<(*const Core, *const Elements, Moved, P)>,
);

/// The steps, with a receiver for the marker of the core and one for that of its elements.
type Shape<Core, Elements, Moved, P> = (Steps<Core, Elements, Moved, P>, Box<Core>, Box<Elements>);

macro_rules! shapes {
    ($($rank:literal [$($generics:tt)*] $core:ty => $elements:ty, $moved:ty;)*) => {$(
        impl<P, $($generics)*> Probe<(P, PhantomData<$core>), $rank> {
            pub fn __shape(&self) -> Shape<$core, $elements, $moved, P> {
                conjure()
            }
        }
    )*};
}
shapes! {
    0 [T] Vec<T> => [T], Candidate<Vec<T>>;
    0 [T, const N: usize] [T; N] => [T], Candidate<[T; N]>;
    1 [T] T => Missing, Candidate<T>;
    2 [T: ?Sized] T => Missing, NoCandidate;
}

/// An annotated trait has a method of this [`Name`] for the pointer `P`, and takes that as `Access` says.
pub trait OnPointer<Impl, P, Access> {}

impl<Core: ?Sized, Elements: ?Sized, Moved, First, Outer, Last, Kind>
    Steps<Core, Elements, Moved, Pointers<First, Outer, Last, Kind>>
{
    /// Goes on with `__or_markers`.
    pub fn on_pointer<const KEY: u64, Impl, Access>(
        &self,
    ) -> Probe<(Name<KEY>, Impl, Last, Access), 0> {
        Probe::new()
    }
}

impl<N: OnPointer<Impl, P, Access>, Impl, P, Access> Probe<(N, Impl, Candidate<P>, Access), 0> {
    pub fn __or_markers<R, M>(&self, _: (impl Returning<Result = R>, M)) -> (Found<Access, R>, M) {
        conjure()
    }
}

impl<N, Last> Probe<(N, (), Last, ()), 1> {
    pub fn __or_markers<Same>(&self, markers: Same) -> Same {
        markers
    }
}

/// What a marker says of its rule's result.
pub trait Returning {
    type Result;
}
impl Returning for Missing {
    type Result = SameResult;
}
impl<Access, Result, Place> Returning for Found<Access, Result, Place> {
    type Result = Result;
}

/// One candidate that is a reference, two of any type, and one for the decoy that takes `self`.
type Four<Reference = NoCandidate, A = NoCandidate, B = NoCandidate, Moved = NoCandidate> =
    (Reference, A, B, Moved);

/// A decoy of these alone is not ambiguous with a method that takes a `&mut` candidate as it is.
pub trait Reference {}
impl<T: ?Sized> Reference for &T {}
impl<T: ?Sized> Reference for &mut T {}

/// What comes before a method of `Core` that takes its receiver as `Self` says.
pub trait Follows<Core: ?Sized, Moved, Pointers> {
    type Candidates;
}

macro_rules! follows {
    ($($receiver:ident behind $($kind:ident)|+ => $candidates:ty;)*) => {$($(
        impl<Core: ?Sized + 'static, Moved, First, Outer, Last>
            Follows<Core, Moved, Pointers<First, Outer, Last, $kind>> for $receiver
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
    ByMut behind ByRef | ByValue => Four<Candidate<&'static Core>, Outer, Last, Moved>;
    ByValue behind ByMut => Four<Last, Outer>;
    ByValue behind ByRef | ByValue => Four<NoCandidate, Outer, Last>;
    ByNumber behind ByMut => Four<Last, Outer>;
    ByNumber behind ByRef | ByValue => Four<NoCandidate, Outer, Last>;
}

/// The markers of `Core` and of its `Elements`, and what may hide the first that was found.
pub trait Markers<Core: ?Sized, Elements: ?Sized, Moved, Pointers> {
    type Marker;
    /// The type whose inherent method would hide the marker's.
    type Owner: ?Sized;
    type Candidates;
}

macro_rules! markers {
    ($([$($generics:tt)*] $markers:ty, $core:ty, $pointers:ty => $marker:ty, $owner:ty, $candidates:ty;)*) => {$(
        impl<$($generics)*, E: ?Sized, Moved> Markers<$core, E, Moved, $pointers> for $markers {
            type Marker = $marker;
            type Owner = $owner;
            type Candidates = $candidates;
        }
    )*};
}
markers! {
    [C: ?Sized, P, K, R, M] (Found<K, R, Unhidden>, M), C, P => Found<K, R>, Unhidden, Four;
    [C: ?Sized, P] (Missing, Missing), C, P => Missing, Unhidden, Four;
    [C: ?Sized, P, K, R, M] (Found<K, R>, M), C, P => Found<K, R>, C, Four;
    [C: ?Sized, P, K, R] (Missing, Found<K, R>), C, P => Found<K, R>, E, Four;
    [C: ?Sized, P, K: Follows<C, Moved, P> + Owned<C>, R, M] (Found<K, R, AsRule>, M), C, P
        => Found<K, R>, K::Owner, K::Candidates;
    [C: ?Sized, P, K: Follows<C, Moved, P>, R, M] (Found<ByNumber, R, TakenAs<K>>, M), C, P
        => Found<ByNumber, R>, Unhidden, K::Candidates;
    [C: ?Sized, P, K: Follows<C, Moved, P>, R, M] (Found<K, R, Inherent>, M), C, P
        => Found<K, R>, Unhidden, K::Candidates;
    [C: ?Sized, P, K: Follows<C, Moved, P>, R, M] (Found<K, R, AlsoOnVec>, M), C, P
        => Found<K, R>, Unhidden, K::Candidates;
    [T, P, K: Follows<Vec<T>, Moved, P>, R] (Missing, Found<K, R, AlsoOnVec>), Vec<T>, P
        => Found<K, R>, Unhidden, K::Candidates;
    [T: 'static, const N: usize, F, O, L, Kind, K, R] (Missing, Found<K, R, AlsoOnVec>), [T; N], Pointers<F, O, L, Kind>
        => Found<K, R>, Unhidden, Four<Candidate<&'static mut [T; N]>, F, Moved>;
    [C: ?Sized + 'static, F, O, L, Kind, K: Owned<E>, R] (Missing, Found<K, R, AsRule>), C, Pointers<F, O, L, Kind> => Found<K, R>, K::Owner, Four<Candidate<&'static mut C>, F, Moved>;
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

/// A marker, and the type whose inherent method would hide its own.
pub struct Search<Marker, Owner: ?Sized>(PhantomData<(Marker, *const Owner)>);

/// Where there is no candidate, the plain name is called on a `Decoy`, which has it as an inherent method.
pub trait OrDecoy<Decoy> {
    type Type: ?Sized;
}

impl<Decoy> OrDecoy<Decoy> for NoCandidate {
    type Type = Decoy;
}

impl<Decoy, Y: ?Sized> OrDecoy<Decoy> for Candidate<Y> {
    type Type = Y;
}

/// The steps, their markers and a decoy. As one projection, rustc works it out once for each function.
pub trait Searched {
    type Outcome;
}

impl<Core: ?Sized, Elements: ?Sized, Moved, P, M, Decoy, A, B, C, D> Searched
    for (M, Steps<Core, Elements, Moved, P>, Decoy)
where
    M: Markers<Core, Elements, Moved, P, Candidates = (A, B, C, D)>,
    A: OrDecoy<Decoy>,
    B: OrDecoy<Decoy>,
    C: OrDecoy<Decoy>,
    D: OrDecoy<Decoy>,
{
    type Outcome =
        (Search<M::Marker, M::Owner>, Box<A::Type>, (Box<B::Type>, Box<C::Type>), Box<D::Type>);
}

/// Also gives the four candidates to call the plain name on.
pub fn search<S: Searched>(_: S) -> S::Outcome {
    conjure()
}

// Once the first candidate has a method, a decoy could be ambiguous with the same on a later one.
impl Probe<Unhidden, 0> {
    pub fn __go_on<Rest, Decoy>(&self, rest: Rest, _: Decoy) -> Rest {
        rest
    }
}

impl<Returned> Probe<Returned, 1> {
    pub fn __go_on<Rest, Decoy>(&self, _: Rest, _: Decoy) -> (Box<Decoy>, Box<Decoy>) {
        conjure()
    }
}

/// What those calls return if nothing hides the marker's method.
type AllUnhidden = ((Unhidden, Unhidden, Unhidden), Unhidden);
pub(super) type Lookup<Name, Impl, Owner, Marker, Returned = AllUnhidden> =
    (Name, Impl, *const Owner, Marker, Returned);

impl<Marker, Owner: ?Sized> Search<Marker, Owner> {
    /// Goes on with `__unless_hidden`.
    pub fn found<const KEY: u64, Impl, Returned>(
        self,
        _: Returned,
    ) -> Probe<Lookup<Name<KEY>, Impl, Owner, Marker, Returned>, 0> {
        Probe::new()
    }
}

/// Has the methods of `num_traits::Signed` if that trait is in scope. Those hide `abs` and `signum` of
/// a `&f64` and do the same, and any other that hides them would be ambiguous with them.
pub type SignedNumber = core::num::Wrapping<i8>;

impl<R, Place, M> Probe<(SignedNumber, (Found<ByNumber, R, Place>, M)), 0> {
    pub fn __unless_signed(&self) -> (Found<ByNumber, R, Unhidden>, M) {
        conjure()
    }
}

impl<T, Same> Probe<(T, Same), 1> {
    pub fn __unless_signed(&self) -> Same {
        conjure()
    }
}

/// On a `&f64`, a trait's method that takes `&self` comes before the float's own.
impl<Core: Scalar, R, Place, Own, M>
    Probe<(PhantomData<&Core>, Found<ByRef, R, Place>, (Own, M)), 0>
{
    pub fn __or_borrowing(&self) -> (Found<ByRef, R, Unhidden>, M) {
        conjure()
    }
}

impl<Receiver, Borrowing, Same> Probe<(Receiver, Borrowing, Same), 1> {
    pub fn __or_borrowing(&self) -> Same {
        conjure()
    }
}

/// A function's name and arity, by their [`key`](crate::engine::key).
pub struct Name<const KEY: u64>;

/// If `HIDDEN`, `Owner` has an inherent function of this name that has no rule. `Impl` is a type of
/// the crate that says so.
pub trait HiddenIn<Impl, Owner: ?Sized, const HIDDEN: bool> {}

impl<N: HiddenIn<Impl, Owner, true>, Impl, Owner: ?Sized, M, R>
    Probe<Lookup<N, Impl, Owner, M, R>, 0>
{
    pub fn __unless_hidden(&self) -> Missing {
        Missing
    }
}

/// The same, as the type itself says it. An [`Inherent`] rule of this name is still found.
pub trait LacksRule<Owner: ?Sized, const LACKS: bool = true> {}

/// Lists the inherent methods of another crate's types that have no rule, as `"name/arity"`.
#[allow(unused_macros, reason = "the integrations use it")]
macro_rules! lack_rules {
    (one $method:literal [$($generics:tt)*] $type:ty, [$($bounds:tt)*]) => {
        impl<$($generics)*> crate::engine::LacksRule<$type> for crate::engine::Name<{ crate::engine::key($method) }>
        where $($bounds)* {}
    };
    ($($generics:tt $type:ty, $bounds:tt => $($method:literal)*;)*) => {
        $($(crate::engine::lack_rules!(one $method $generics $type, $bounds);)*)*
    };
}
#[allow(unused_imports, reason = "the integrations use it")]
pub(crate) use lack_rules;

impl<N: LacksRule<Owner>, Owner: ?Sized, M, R> Probe<Lookup<N, (), Owner, M, R>, 1> {
    pub fn __unless_hidden(&self) -> Missing {
        Missing
    }
}

impl<N, Owner: ?Sized, M> Probe<Lookup<N, (), Owner, M>, 2> {
    pub fn __unless_hidden(&self) -> M {
        conjure()
    }
}

impl<N, Owner: ?Sized, M, R> Probe<Lookup<N, (), Owner, M, R>, 3> {
    pub fn __unless_hidden(&self) -> Missing {
        Missing
    }
}

/// The same for a call by path, which has no candidates and counts on its rule.
pub fn found_by_path<const KEY: u64, Impl, Owner: ?Sized>(
    _: PhantomData<Owner>,
) -> Probe<Lookup<Name<KEY>, Impl, Owner, Unhidden>, 0> {
    Probe::new()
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
