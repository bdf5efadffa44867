//! The numerical kernels that the rules of `nalgebra` and `ndarray` share.

mod length;
mod summation;

pub use length::*;
pub use summation::*;

use crate::Scalar;
use crate::rules::zero_if;

/// `a * b`, and 0 if either is, even if the other is not finite.
#[inline(always)]
pub fn guarded<T: Scalar>(a: T, b: T) -> T {
    zero_if(T::vanishes(a) | T::vanishes(b), || a * b)
}

/// Whether an unguarded product with `floats` could make a NaN out of a zero.
pub fn needs_guards<'a, T: Scalar>(floats: impl IntoIterator<Item = &'a T>) -> bool {
    T::IS_DUAL || floats.into_iter().fold(false, |found, float| found | !float.is_finite())
}
