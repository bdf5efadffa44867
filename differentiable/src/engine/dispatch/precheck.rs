//! Asks whether another function compiled.
//!
//! That function returns [`COMPILED`] as an `impl Sized`, which is not `Send`. If it has an error, its
//! result has the type of an error instead, which has every trait.

use super::Probe;
use core::marker::PhantomData;

pub const COMPILED: PhantomData<*const ()> = PhantomData;

impl<T: Send> Probe<T, 0> {
    /// Nothing settles this type. Rustc knows by now of an error, so it takes it for one more.
    pub fn prechecked<Unknown>(&self) -> Unknown {
        unreachable!()
    }
}

impl<T> Probe<T, 1> {
    pub fn prechecked(&self) -> Compiled {
        Compiled
    }
}

#[derive(Clone, Copy, Default)]
pub struct Compiled;

impl Compiled {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn keep<T>(self, arguments: T) -> T {
        arguments
    }
}
