//! Tangents and their arithmetic.

mod containers;
mod numbers;

use crate::Scalar;
use alloc::string::String;
use core::fmt::Debug;

/// A gradient or a direction: a vector with the shape of a [`Differentiable`](crate::Differentiable)
/// value.
///
/// Derived tangents also have the operators `+`, `-` and `*`. These methods give the same
/// arithmetic to vectors, arrays, tuples and options, and to generic code.
///
/// The *shape* of a tangent is the lengths of its vectors and the variants of its enums. A default
/// tangent (an empty `Vec`, a `None`) is a zero of any shape, also as a part of a larger tangent.
///
/// ```
/// use differentiable::Tangent;
///
/// let mut mean = <(Vec<f64>, f64)>::default_tangent();
/// mean.add_tangent(&(vec![1.0, 2.0], 3.0));
/// mean.add_tangent(&(vec![3.0, 4.0], 5.0));
/// mean.scale_tangent(0.5);
/// assert_eq!(mean, (vec![2.0, 3.0], 4.0));
/// ```
pub trait Tangent: Clone + Debug + PartialEq + 'static {
    /// The zero of any shape. It equals `Default::default()`, which long arrays lack.
    fn default_tangent() -> Self;

    /// Adds `other` in place.
    ///
    /// # Panics
    ///
    /// If the shapes differ, before anything is changed.
    #[inline]
    #[track_caller]
    fn add_tangent(&mut self, other: &Self) {
        if !Self::shapes_agree(self, other, true) {
            mismatch("add a tangent", other, "to one", self);
        }
        Self::add_unchecked(self, other, false);
    }

    /// Subtracts `other` in place.
    ///
    /// # Panics
    ///
    /// If the shapes differ, before anything is changed.
    #[inline]
    #[track_caller]
    fn subtract_tangent(&mut self, other: &Self) {
        if !Self::shapes_agree(self, other, true) {
            mismatch("subtract a tangent", other, "from one", self);
        }
        Self::add_unchecked(self, other, true);
    }

    /// Multiplies every float by `factor`, which is first converted to that float's precision.
    #[inline]
    fn scale_tangent(&mut self, factor: impl Scalar) {
        Self::multiply_floats(self, factor.to_f64().unwrap_or(f64::NAN));
    }

    /// Reverses the sign of every float.
    #[inline]
    fn negate_tangent(&mut self) {
        Self::multiply_floats(self, -1.0);
    }

    /// Panics unless each part of `self` is a default or has the shape that it has in `shape`.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    fn assert_fits(&self, shape: &Self) {
        if !Self::shapes_agree(self, shape, false) {
            mismatch("use a tangent", self, "for a value", shape);
        }
    }

    // The rest take no `self`, so that they never compete with a user's methods.

    /// A default in `this` agrees with anything. One in `other` does so if `symmetric`.
    #[doc(hidden)]
    fn shapes_agree(this: &Self, other: &Self, symmetric: bool) -> bool;

    #[doc(hidden)]
    fn add_unchecked(this: &mut Self, other: &Self, subtract: bool);

    #[doc(hidden)]
    fn multiply_floats(this: &mut Self, factor: f64);

    #[doc(hidden)]
    fn describe_shape(this: &Self) -> String;
}

#[cold]
#[track_caller]
pub(crate) fn mismatch<T: Tangent>(action: &str, first: &T, relation: &str, second: &T) -> ! {
    let (first, second) = (T::describe_shape(first), T::describe_shape(second));
    panic!("cannot {action} of shape `{first}` {relation} of shape `{second}`")
}

/// Adds `other` to a default, which takes on its shape.
pub fn add_to_default<T: Tangent>(this: &mut T, other: &T, subtract: bool) {
    this.clone_from(other);
    if subtract {
        this.negate_tangent();
    }
}
