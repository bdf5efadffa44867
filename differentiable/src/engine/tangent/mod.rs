//! Tangents and their arithmetic.

mod containers;
pub(crate) mod floats;
mod numbers;
mod shape;

pub use floats::{Combine, take_shape};
pub use shape::Shape;
pub(crate) use shape::mismatch;

use crate::Scalar;
use alloc::vec::Vec;
use core::{fmt::Debug, marker::PhantomData};
use floats::{Add, Call, Fill, Negate, Scale, Subtract};

/// A gradient or a direction: a vector with the shape of a [`Differentiable`](crate::Differentiable)
/// value.
///
/// Derived tangents also have the operators `+`, `-` and `*`. These methods give the same
/// arithmetic to vectors, arrays, tuples and options, and to generic code. Only this library and
/// the derive implement the trait.
///
/// The *shape* of a tangent is the lengths of its vectors, the keys of its maps and the variants of
/// its enums. A default tangent (an empty `Vec`, a `None`) is a zero of any shape, also as a part
/// of a larger tangent.
///
/// A tangent can mix `f32` and `f64`. So the methods that hand out floats have a parameter `S`, the
/// type to compute in. Floats that are not an `S` are converted, and converted back if stored.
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
        Self::update_floats(self, Some(other), &mut Add);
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
        Self::update_floats(self, Some(other), &mut Subtract);
    }

    /// Multiplies every float by `factor`, which is first converted to that float's precision.
    #[inline]
    fn scale_tangent(&mut self, factor: impl Scalar) {
        Self::update_floats(self, None, &mut Scale(factor));
    }

    /// Reverses the sign of every float.
    #[inline]
    fn negate_tangent(&mut self) {
        Self::update_floats(self, None, &mut Negate);
    }

    /// The sum of the products of matching floats.
    ///
    /// ```
    /// # use differentiable::Tangent;
    /// assert_eq!((vec![1.0, 2.0], 3.0).dot_tangent::<f64>(&(vec![1.0, 10.0], 100.0)), 321.0);
    /// ```
    ///
    /// # Panics
    ///
    /// If the shapes differ.
    #[track_caller]
    fn dot_tangent<S: Scalar>(&self, other: &Self) -> S {
        if !Self::shapes_agree(self, other, true) {
            mismatch("take the dot product of a tangent", self, "and one", other);
        }
        let mut sum = S::zero();
        Self::read_floats(self, Some(other), &mut |a: S, b| sum = sum + a * b);
        sum
    }

    /// The Euclidean length. It is accurate even where the squares overflow or underflow.
    ///
    /// ```
    /// # use differentiable::Tangent;
    /// assert_eq!((3.0, [4.0]).norm_tangent::<f64>(), 5.0);
    /// ```
    fn norm_tangent<S: Scalar>(&self) -> S {
        let square: S = self.dot_tangent(self);
        if square.is_nan() || (square * S::epsilon()).is_normal() {
            return square.sqrt();
        }
        let mut norm = S::zero();
        Self::read_floats(self, None, &mut |float, _| norm = norm.hypot(float));
        norm
    }

    /// A tangent of the same shape, with `function` applied to each float.
    ///
    /// ```
    /// # use differentiable::Tangent;
    /// let clipped = (vec![0.5, -7.0], 3.0).map_tangent(|g: f64| g.clamp(-1.0, 1.0));
    /// assert_eq!(clipped, (vec![0.5, -1.0], 1.0));
    /// ```
    #[must_use]
    fn map_tangent<S: Scalar>(&self, mut function: impl FnMut(S) -> S) -> Self {
        let mut result = self.clone();
        Self::update_floats(&mut result, None, &mut Call(|a, _| function(a), PhantomData));
        result
    }

    /// A tangent with `function` applied to each pair of matching floats. Where one of the two is a
    /// default, it counts as zeros of the other's shape.
    ///
    /// This is the Adam optimiser:
    ///
    /// ```
    /// # use differentiable::prelude::*;
    /// let mut model = vec![3.0, -2.0];
    /// let (mut mean, mut square) = (model.zero_tangent(), model.zero_tangent());
    /// for step in 1..=500 {
    ///     let gradient = gradient!(at: &model, in: |w: &Vec<f64>| w[0].powi(2) + w[1].powi(2));
    ///     mean = mean.zip_tangent(&gradient, |m: f64, g| 0.9 * m + 0.1 * g);
    ///     square = square.zip_tangent(&gradient, |v: f64, g| 0.999 * v + 0.001 * g * g);
    ///     let rate = 0.1 * (1.0 - 0.999_f64.powi(step)).sqrt() / (1.0 - 0.9_f64.powi(step));
    ///     model.move_by(&mean.zip_tangent(&square, |m: f64, v| -rate * m / (v.sqrt() + 1e-8)));
    /// }
    /// assert!(model.norm_tangent::<f64>() < 1e-6);
    /// ```
    ///
    /// # Panics
    ///
    /// If the shapes differ.
    #[must_use]
    #[track_caller]
    fn zip_tangent<S: Scalar>(&self, other: &Self, function: impl FnMut(S, S) -> S) -> Self {
        if !Self::shapes_agree(self, other, true) {
            mismatch("zip a tangent", self, "with one", other);
        }
        let mut result = self.clone();
        Self::update_floats(&mut result, Some(other), &mut Call(function, PhantomData));
        result
    }

    /// Every float, with fields in the order of their declaration. A default has none to list.
    ///
    /// ```
    /// # use differentiable::Tangent;
    /// let mut tangent = (vec![1.0, 2.0], 3.0_f32);
    /// assert_eq!(tangent.flatten_tangent::<f64>(), [1.0, 2.0, 3.0]);
    /// tangent.unflatten_tangent(&[4.0, 5.0, 6.0]);
    /// assert_eq!(tangent, (vec![4.0, 5.0], 6.0));
    /// ```
    fn flatten_tangent<S: Scalar>(&self) -> Vec<S> {
        let mut floats = Vec::new();
        Self::read_floats(self, None, &mut |float, _| floats.push(float));
        floats
    }

    /// Overwrites every float, in the order of [`flatten_tangent`](Self::flatten_tangent).
    ///
    /// # Panics
    ///
    /// If there are more or fewer `floats` than the tangent has, before anything is changed.
    #[track_caller]
    fn unflatten_tangent<S: Scalar>(&mut self, floats: &[S]) {
        let (given, mut wanted) = (floats.len(), 0);
        Self::read_floats(self, None, &mut |_: S, _| wanted += 1);
        assert!(
            given == wanted,
            "cannot unflatten {given} floats into the shape `{}`, which has {wanted}",
            Self::shape_of(self),
        );
        Self::update_floats(self, None, &mut Fill(floats.iter()));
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

    /// Shows `read` each float of `this`, with its partner in `other` or a zero. The shapes agree.
    #[doc(hidden)]
    fn read_floats<S: Scalar>(this: &Self, other: Option<&Self>, read: &mut impl FnMut(S, S));

    /// As `read_floats`, but writes. A default in `this` first takes the shape of `other`.
    #[doc(hidden)]
    fn update_floats(this: &mut Self, other: Option<&Self>, how: &mut impl Combine);

    #[doc(hidden)]
    fn shape_of(this: &Self) -> Shape;
}
