//! Finds the rule of a free function. It belongs to the function's *companion*: an enum of the same
//! name, whose only variant is `__COMPANION`.

use super::{Missing, Name, OpaqueResult, Probe, Site, Untaken, Vacant};
use crate::engine::{NIL, Nil};
use core::{any::type_name, marker::PhantomData};

/// The companion of a function that has none.
#[derive(Clone, Copy)]
pub enum NoCompanion {
    __COMPANION,
}

impl NoCompanion {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __marker(self) -> Missing {
        Missing
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __value<F>(self, function: F) -> (F, Nil) {
        (function, NIL)
    }
}

/// A companion that the attribute made.
pub trait Annotated {
    /// `[(); N]` for a function of `N` parameters.
    type Arity;
    const COMPANION: Self;
}

/// For the [`Name`] of a function whose companion `C` no `use` may bring along, because a module or a
/// primitive type has its name.
pub trait Registered<C> {}

/// The companion that was imported, and the one that may be registered.
pub struct Registry<const KEY: u64, Imported, C>(Imported, PhantomData<C>);

#[inline(always)]
pub const fn registry<const KEY: u64, Imported, C>(
    imported: Imported,
) -> Registry<KEY, Imported, C> {
    Registry(imported, PhantomData)
}

impl<const KEY: u64, C: Annotated> Registry<KEY, NoCompanion, C>
where
    Name<KEY>: Registered<C>,
{
    #[inline(always)]
    pub fn __or_registered(self) -> C {
        C::COMPANION
    }
}

pub trait Unregistered<Imported> {
    fn __or_registered(self) -> Imported;
}

impl<const KEY: u64, Imported> Unregistered<Imported> for Registry<KEY, Imported, ()> {
    #[inline(always)]
    fn __or_registered(self) -> Imported {
        self.0
    }
}

/// The companion of a call with too many or too few arguments. The plain call's error says it all.
#[derive(Clone, Copy)]
pub struct Miscounted;

impl Miscounted {
    pub fn __marker(self) -> Self {
        self
    }
}

impl<Moves, Lends> Site<Moves, Lends> for Miscounted {
    type Selectors = (Untaken<OpaqueResult>, Untaken, Untaken, Vacant);
}

impl<C: Annotated<Arity = Arity>, Arity> Probe<(C, Arity), 0> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn counted(&self, companion: C) -> C {
        companion
    }
}

impl<C: Annotated, Arity> Probe<(C, Arity), 1> {
    pub fn counted(&self, _: C) -> Miscounted {
        Miscounted
    }
}

impl<C, Arity> Probe<(C, Arity), 2> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn counted(&self, companion: C) -> C {
        companion
    }
}

impl<C: Annotated> Probe<C, 0> {
    /// Types and functions are hidden apart, so a plain function that hides an annotated one of its
    /// name leaves that one's companion in sight. No bound tells the two apart, but their paths do.
    /// An optimised build compares them at compile time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn confirm<F>(&self, _function: &F) {
        confirm_path(type_name::<F>(), type_name::<C>());
    }
}

impl<C> Probe<C, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn confirm<F>(&self, _function: &F) {}
}

#[cfg_attr(not(debug_assertions), inline(always))]
#[track_caller]
fn confirm_path(function: &str, companion: &str) {
    let is_of =
        |path: &[u8]| matches!(function.as_bytes().strip_prefix(path), Some([] | [b'<', ..]));
    // A companion that cannot have its function's name has this suffix.
    if !is_of(companion.as_bytes()) && !companion.as_bytes().strip_suffix(b"__").is_some_and(is_of)
    {
        refuse_namesake(function, companion);
    }
}

#[cold]
#[track_caller]
fn refuse_namesake(function: &str, companion: &str) -> ! {
    panic!(
        "`{function}` has no derivative, and hides `{companion}`, which has one: \
         add `#[differentiable]` to it, or rename it"
    )
}

/// `probe_std(&f, std_f).choose(std_f::<..>, rule, companion)` gives the rule if `f` is that very
/// function of std, and the companion if it only has the same name.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn probe_std<F, Std>(_: &F, _: Std) -> Probe<(F, Std), 0> {
    Probe::new()
}

pub trait IsStd<F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn choose<Std, Rule, Companion>(&self, _: Std, rule: Rule, _: Companion) -> Rule {
        rule
    }
}
impl<F> IsStd<F> for Probe<(F, F), 0> {}

pub trait IsNamesake<Std> {
    /// The first argument settles the generic parameters that nothing else would.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn choose<Rule, Companion>(&self, _: Std, _: Rule, companion: Companion) -> Companion {
        companion
    }
}
impl<F, Std> IsNamesake<Std> for Probe<(F, Std), 1> {}

/// `F` is a closure that names what seems to be a variable.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_captured<F>(_: PhantomData<F>) {
    const {
        assert!(
            size_of::<F>() != 0,
            "cannot differentiate a variable that a `use` hides: rename it"
        );
    }
}
