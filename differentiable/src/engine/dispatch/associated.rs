//! Finds the rule of `Owner::function`: the owner's own, or that of a *companion*.
//!
//! Only an inherent function wins over the stand-in of the call site. So the rules of another crate's type
//! are methods of [`Associated<Owner>`], and those of a trait are methods of a type that it declares.

use super::hiding::Lookup;
use super::{Found, Missing, Name, Probe, Site, Taken, Untaken, Vacant, conjure};
use crate::engine::Nothing;
use alloc::boxed::Box;
use core::{convert::Infallible, marker::PhantomData};

/// The companion of all the associated functions of `Owner`.
pub struct Associated<Owner: ?Sized>(PhantomData<Owner>);
crate::engine::always_copy!([Owner: ?Sized] Associated<Owner>);

impl<Owner: ?Sized> Default for Associated<Owner> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// The owner of a function that is named by its trait, or whose rule has been found already.
pub struct NoOwner;

impl<R, A> Probe<(*const NoOwner, R, A), 0> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn infer_self(&self) {}
}

// These are for code that never runs.
impl Missing {
    pub fn associated<Owner: ?Sized>(&self, owner: PhantomData<Owner>) -> Associated<Owner> {
        Associated(owner)
    }

    /// A value of the owner, on which its traits have their markers.
    pub fn implementor<Owner: ?Sized>(&self, _: PhantomData<Owner>) -> Box<Owner> {
        conjure()
    }
}

impl<Receiver, Result> Found<Receiver, Result> {
    pub fn associated<Owner: ?Sized>(&self, _: PhantomData<Owner>) -> Associated<NoOwner> {
        conjure()
    }

    pub fn implementor<Owner: ?Sized>(&self, _: PhantomData<Owner>) -> Box<NoOwner> {
        conjure()
    }
}

/// What a trait's marker gives: itself, the type that it was found on, and the trait's companion.
pub type Implemented<Marker, Owner, Companion> = (Marker, PhantomData<Owner>, Companion);

/// Goes on with `__unless_hidden`.
pub fn implemented<const KEY: u64, Impl, Owner: ?Sized, Marker, Companion>(
    _: Implemented<Marker, Owner, Companion>,
    _: Box<Owner>,
) -> (Probe<Lookup<Name<KEY>, Impl, Owner, Marker>, 0>, Companion) {
    conjure()
}

/// As the companion of its owner.
#[derive(Clone, Copy)]
pub struct ByOwner;

/// The selector to the owner's own rule, if a companion has it.
#[derive(Clone, Copy, Default)]
pub struct Bypassed;

impl<Moves, Lends, R: Default> Site<Moves, Lends> for Found<ByOwner, R> {
    type Selectors = (Untaken<R>, Taken, Untaken, Bypassed);
}

/// What a stand-in returns in an arm whose types nothing else settles.
type Unused<Back> = ((), (), Nothing<(), Back>);

impl Bypassed {
    /// The companion's rule settles the owner's parameters.
    pub fn owner<Owner>(self, _: Owner) -> PhantomData<NoOwner> {
        PhantomData
    }
    pub fn enter(self) -> Infallible {
        unreachable!()
    }
    pub fn shadows<S, Skipped>(self, _: S) -> Skipped {
        unreachable!()
    }
    pub fn called_on<Owner: ?Sized, Back, U>(
        self,
        _: PhantomData<Owner>,
        _: (Unused<Back>, PhantomData<Owner>),
    ) -> U {
        unreachable!()
    }
}

impl Taken {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn owner<Owner>(self, owner: Owner) -> Owner {
        owner
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn companion<C, Absent>(self, companion: C, _: Absent) -> C {
        companion
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn shadows<S>(self, shadows: S) -> S {
        shadows
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn called<T>(self, outcome: T) -> T {
        outcome
    }
}

impl Vacant {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn owner<Owner>(self, owner: Owner) -> Owner {
        owner
    }
    pub fn shadows<S>(self, shadows: S) -> S {
        shadows
    }
}

impl Untaken {
    pub fn companion<C, Absent>(self, _: C, absent: Absent) -> Absent {
        absent
    }
    pub fn shadows<S, Skipped>(self, _: S) -> Skipped {
        unreachable!()
    }
    pub fn called<Back, U>(self, _: Unused<Back>) -> U {
        unreachable!()
    }
}
