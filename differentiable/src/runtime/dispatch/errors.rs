//! The error of a `Result` is [`Untracked`], until a variable's type shows that it has no floats.

use super::{Discrete, Probe};
use crate::runtime::{Nil, Shadow, Untracked};
use core::marker::PhantomData;

/// Each gives the variable its shadow, and takes its adjoint back.
#[derive(Clone, Copy)]
pub struct Cleared;
#[derive(Clone, Copy)]
pub struct Uncleared;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn probe_error<T, S>(_: &T, _: &S) -> Probe<(PhantomData<T>, S), 0> {
    Probe::new()
}

impl<T: Discrete> Probe<(PhantomData<T>, Untracked), 0> {
    pub fn clearance(&self) -> Cleared {
        Cleared
    }
}
impl<T> Probe<T, 1> {
    pub fn clearance(&self) -> Uncleared {
        Uncleared
    }
}

impl Cleared {
    pub fn shadow(self, _: Untracked) -> Nil {
        Shadow::zero()
    }
    pub fn adjoint(self, _: Nil) -> Untracked {
        Shadow::zero()
    }
}

impl Uncleared {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn shadow<S>(self, shadow: S) -> S {
        shadow
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn adjoint<S>(self, adjoint: S) -> S {
        adjoint
    }
}
