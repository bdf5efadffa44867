//! The documentation of the macros.

/// Gives a function a derivative, and leaves the function itself as it is.
///
/// It goes on a free function, an `impl` block, a trait, an inline `mod`, or one method with a
/// receiver in an inherent `impl`.
///
/// | Argument | Meaning |
/// |---|---|
/// | none | Differentiable with respect to every parameter that can carry a derivative |
/// | `wrt(self, x)` | Only these. Passing an active value to another parameter is a compile error |
/// | `where(T: Scalar)` | Extra bounds, for the derivative only |
///
/// `#[no_derivative]` on a parameter, or on a function of an annotated block, leaves it alone.
///
/// ```
/// use differentiable::prelude::*;
///
/// #[differentiable(wrt(slope))]
/// fn loss(slope: f64, points: &[(f64, f64)]) -> f64 {
///     points.iter().map(|(x, y)| (slope * x - y).powi(2)).sum()
/// }
///
/// let points = [(1.0, 2.0), (2.0, 4.0)];
/// assert_eq!(gradient!(at: 1.0, in: |slope| loss(slope, &points)), -10.0);
/// ```
pub use differentiable_macros::differentiable;

/// The gradient of a function that returns a float.
///
/// `at:` lists the arguments as a call would, and `in:` is the path of a `#[differentiable]`
/// function or a closure literal, whose captures are constants. One argument gives its tangent, and
/// several give a tuple. With `of:` in place of both, the result is a closure; a path after `of:`
/// must name a function of one argument.
///
/// ```
/// use differentiable::prelude::*;
///
/// assert_eq!(gradient!(at: 2.0, 5.0, in: |x: f64, y: f64| x * y), (5.0, 2.0));
/// let slope = gradient!(of: |x: f64| x * x);
/// assert_eq!(slope(3.0), 6.0);
/// ```
pub use differentiable_macros::gradient;

/// The function's value, with its [`gradient!`].
///
/// ```
/// # use differentiable::prelude::*;
/// assert_eq!(value_with_gradient!(at: 3.0, in: |x: f64| x * x), (9.0, 6.0));
/// ```
pub use differentiable_macros::value_with_gradient;

/// A closure from a tangent of the result to the tangents of the arguments.
///
/// It borrows nothing and can be called any number of times. It panics if the seed's shape is not
/// the result's.
///
/// ```
/// # use differentiable::prelude::*;
/// let pullback = pullback!(at: 3.0, in: |x: f64| vec![x, x * x]);
/// assert_eq!(pullback(vec![0.0, 1.0]), 6.0);
/// ```
pub use differentiable_macros::pullback;

/// The function's value, with its [`pullback!`].
///
/// ```
/// # use differentiable::prelude::*;
/// let (value, pullback) = value_with_pullback!(at: 3.0, in: |x: f64| x * x);
/// assert_eq!((value, pullback(0.5)), (9.0, 3.0));
/// ```
pub use differentiable_macros::value_with_pullback;

/// The derivative along one direction, in forward mode.
///
/// `along:` has a tangent for each argument, and may be left out for a single float.
///
/// ```
/// # use differentiable::prelude::*;
/// assert_eq!(derivative!(at: 3.0, in: |x: f64| [x, x * x]), [1.0, 6.0]);
/// assert_eq!(derivative!(at: 2.0, 5.0, along: 1.0, 10.0, in: |x: f64, y: f64| x * y), 25.0);
/// ```
pub use differentiable_macros::derivative;

/// The function's value, with its [`derivative!`].
///
/// ```
/// # use differentiable::prelude::*;
/// assert_eq!(value_with_derivative!(at: 3.0, in: |x: f64| x * x), (9.0, 6.0));
/// ```
pub use differentiable_macros::value_with_derivative;
