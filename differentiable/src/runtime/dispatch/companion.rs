//! Finds the rule of a free function. It belongs to the function's *companion*: an enum of the same
//! name, whose only variant is `__COMPANION`.

use super::{Missing, Probe};
use crate::runtime::{NIL, Nil};
use core::any::type_name;

/// The companion of a function that has none.
#[derive(Clone, Copy)]
pub enum NoCompanion {
    __COMPANION,
}

impl NoCompanion {
    #[inline(always)]
    pub fn __marker(self) -> Missing {
        Missing
    }
    #[inline(always)]
    pub fn __value<F>(self, function: F) -> (F, Nil) {
        (function, NIL)
    }
}

/// Types and functions are hidden apart, so a plain function that hides an annotated one of its name
/// leaves that one's companion in sight. No type tells the two apart, but their paths do. An optimised
/// build compares them at compile time.
#[inline(always)]
#[track_caller]
pub fn confirm_companion<Companion, Function>() {
    let arguments =
        type_name::<Function>().as_bytes().strip_prefix(type_name::<Companion>().as_bytes());
    if !matches!(arguments, Some([] | [b'<', ..])) {
        refuse_namesake(type_name::<Function>(), type_name::<Companion>());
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

/// For the companions that the attribute did not make, which need no [`confirm_companion`].
pub trait Unconfirmed: Sized {
    #[inline(always)]
    fn __confirm<F>(self, _: &F) {}
}
impl<Companion> Unconfirmed for Companion {}

/// `probe_std(&f, std_f).choose(std_f::<..>, rule, companion)` gives the rule if `f` is that very
/// function of std, and the companion if it only has the same name.
#[inline(always)]
pub fn probe_std<F, Std>(_: &F, _: Std) -> Probe<(F, Std), 0> {
    Probe::new()
}

pub trait IsStd<F> {
    /// Settles the generic parameters of a function that is not called.
    #[inline(always)]
    fn settle(&self, _: F) {}
    #[inline(always)]
    fn choose<Std, Rule, Companion>(&self, _: Std, rule: Rule, _: Companion) -> Rule {
        rule
    }
}
impl<F> IsStd<F> for Probe<(F, F), 0> {}

pub trait IsNamesake<Std> {
    #[inline(always)]
    fn settle(&self, _: Std) {}
    /// The first argument settles the generic parameters that nothing else would.
    #[inline(always)]
    fn choose<Rule, Companion>(&self, _: Std, _: Rule, companion: Companion) -> Companion {
        companion
    }
}
impl<F, Std> IsNamesake<Std> for Probe<(F, Std), 1> {}
