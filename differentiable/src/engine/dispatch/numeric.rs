//! The markers of `pow`, `inv`, `as_` and `to_f64`, which a float has only where their traits are in scope.
//!
//! A marker on each float would hide those of the user's own methods of these names. So they are given only
//! where there is no other.

use super::{BuiltIn, ByNumber, ByRef, Found, Missing, Probe, SameResult, TakenAs, conjure};
use crate::Scalar;
use core::marker::PhantomData;
use num_traits::{AsPrimitive, Inv, Pow, ToPrimitive};

/// Its methods of these names give a `Witness` if they are those of num-traits.
#[derive(Clone, Copy)]
pub struct Witness;

impl Pow<()> for Witness {
    type Output = Self;
    fn pow(self, (): ()) -> Self {
        self
    }
}

impl Inv for Witness {
    type Output = Self;
    fn inv(self) -> Self {
        self
    }
}

impl AsPrimitive<Self> for Witness {
    fn as_(self) -> Self {
        self
    }
}

impl ToPrimitive for Witness {
    fn to_i64(&self) -> Option<i64> {
        None
    }
    fn to_u64(&self) -> Option<u64> {
        None
    }
}

/// A type whose rules of these names are those of num-traits' methods.
pub trait OfNumTraits {
    type Access;
}

impl<T: Scalar> OfNumTraits for T {
    type Access = ByNumber;
}

impl<Core: OfNumTraits, M> Probe<(Witness, PhantomData<Core>, (Missing, M)), 0> {
    pub fn __or_numeric(&self) -> (Found<Core::Access>, M) {
        conjure()
    }
}

impl<Result, Core, Same> Probe<(Result, Core, Same), 1> {
    pub fn __or_numeric(&self) -> Same {
        conjure()
    }
}

impl<Core: Scalar, F, M> Probe<(Option<F>, PhantomData<Core>, (Missing, M)), 0> {
    pub fn __or_cast(&self) -> (Found<ByNumber, SameResult, TakenAs<ByRef>>, M) {
        conjure()
    }
}

impl<Result, Core: BuiltIn, Same> Probe<(Result, PhantomData<Core>, Same), 1> {
    pub fn __or_cast(&self) -> Same {
        conjure()
    }
}

/// A type parameter has the casts from its bound.
impl<Result, Core: Scalar, M> Probe<(Result, PhantomData<Core>, (Missing, M)), 2> {
    pub fn __or_cast(&self) -> (Found<ByNumber, SameResult, TakenAs<ByRef>>, M) {
        conjure()
    }
}

impl<Result, Core, Same> Probe<(Result, Core, Same), 3> {
    pub fn __or_cast(&self) -> Same {
        conjure()
    }
}
