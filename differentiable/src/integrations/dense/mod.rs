//! The numerical kernels that the rules of `nalgebra` and `ndarray` share.

mod length;
mod summation;

pub use length::*;
pub use summation::*;

use crate::Scalar;

/// Whether an unguarded product with `floats` could make a NaN out of a zero.
pub fn needs_guards<'a, T: Scalar>(floats: impl IntoIterator<Item = &'a T>) -> bool {
    T::IS_DUAL || floats.into_iter().fold(false, |found, float| found | !float.is_finite())
}
