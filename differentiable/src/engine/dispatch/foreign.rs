//! Finds the rule of `Owner::function` where `Owner` is another crate's type.
//!
//! Such a type cannot be given inherent functions, and a trait's would be ambiguous beside the
//! stand-in of the call site. So the rules are methods of [`Associated<Owner>`].

use super::{Found, Missing, Site, Taken, Untaken, Vacant};
use crate::engine::Nothing;
use core::{convert::Infallible, marker::PhantomData};

/// The companion of all the associated functions of `Owner`.
pub struct Associated<Owner: ?Sized>(PhantomData<Owner>);
crate::engine::always_copy!([Owner: ?Sized] Associated<Owner>);

impl Missing {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn associated<Owner: ?Sized>(&self, owner: PhantomData<Owner>) -> Associated<Owner> {
        Associated(owner)
    }
}

impl<Receiver, Result> Found<Receiver, Result> {
    /// A function with a rule of its own may be a trait's, whose owner is not known yet.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn associated<Owner: ?Sized>(&self, _: PhantomData<Owner>) -> Associated<()> {
        Associated(PhantomData)
    }
}

/// As the companion of its owner.
#[derive(Clone, Copy)]
pub struct ByOwner;

/// The selector to the owner's own rule, if it is a foreign type.
#[derive(Clone, Copy, Default)]
pub struct Bypassed;

impl<Moves, Lends, R: Default> Site<Moves, Lends> for Found<ByOwner, R> {
    type Selectors = (Untaken<R>, Taken, Untaken, Bypassed);
}

/// What a stand-in returns in an arm whose types nothing else settles.
type Unused<Back> = ((), (), Nothing<(), Back>);

impl Bypassed {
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
