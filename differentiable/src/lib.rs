//! Automatic differentiation for plain Rust on the stable compiler.
//!
//! ```
//! use differentiable::prelude::*;
//!
//! #[derive(Differentiable)]
//! struct Spring {
//!     stiffness: f64,
//! }
//!
//! #[differentiable]
//! fn energy(spring: &Spring, stretch: f64) -> f64 {
//!     0.5 * spring.stiffness * stretch * stretch
//! }
//!
//! let (by_spring, by_stretch) = gradient!(at: &Spring { stiffness: 4.0 }, 3.0, in: energy);
//! assert_eq!((by_spring.stiffness, by_stretch), (4.5, 12.0));
//! ```
//!
//! Where a derivative would be lost, as in a call of a function without the attribute, the program
//! does not compile. The repository has a tutorial and a manual under `docs`.
//!
//! | To | Use |
//! |---|---|
//! | Give a function or a type a derivative | [`#[differentiable]`](macro@differentiable), [`#[derive(Differentiable)]`](macro@Differentiable) |
//! | Take a derivative | [`gradient!`], [`pullback!`], [`derivative!`], [`differential!`], [`jacobian!`], [`hessian!`], [`hessian_vector_product!`] |
//! | Compute with a gradient | [`Tangent`], [`MoveBy`] |
//! | Pass a function around | [`differentiable_fn!`], [`DifferentiableFn`] |
//! | Take a hand in a derivative | [`without_derivative`], [`with_adjoint()`], [`checkpoint!`], [`Coordinates`] |
//! | Test one | [`check_gradient!`] |
//!
//! # Cargo features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std`, the default | Hash maps, and memory kept between derivatives. Without it, `libm` is required |
//! | `critical-section` | Closures as values and nested operators, without `std` |
//! | `glam`, `libm`, `nalgebra`, `ndarray`, `num-complex`, `rayon` | Derivatives of that crate's types and functions |
//! | `argmin` | A function as a problem for its solvers |
//! | `serde` | Tangents that can be saved and sent |
//! | `find-non-finite` | The line where a NaN enters a derivative |

#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(not(any(feature = "std", feature = "libm")))]
compile_error!("`differentiable` needs float functions: turn on its feature `std` or `libm`");

extern crate alloc;
// Generated code names the crate from outside, and some of it is generated here.
extern crate self as differentiable;

mod custom;
#[path = "differentiable.rs"]
mod differentiable_trait;
mod integrations;
#[cfg(feature = "find-non-finite")]
mod non_finite;
mod operators;
mod per_thread;
mod rules;
#[doc(hidden)]
pub mod runtime;
mod scalar;
mod tangent;
mod types;

pub use custom::{Coordinates, with_adjoint};
pub use differentiable_derive::Differentiable;
pub use differentiable_trait::{Differentiable, MoveBy};
#[cfg(feature = "argmin")]
pub use integrations::argmin;
#[cfg(feature = "find-non-finite")]
pub use non_finite::{NonFinite, find_non_finite};
pub use operators::public::*;
pub use scalar::Scalar;
pub use tangent::Tangent;

/// Panics unless a function's derivatives agree with finite differences.
///
/// `at:` and `in:` are those of [`gradient!`]. The arguments, or what they refer to, must be `Clone`
/// and [`MoveBy`]. Reverse and forward mode are both checked.
///
/// ```
/// use differentiable::prelude::*;
///
/// #[differentiable]
/// fn energy(stiffness: f64, positions: &[f64]) -> f64 {
///     positions.windows(2).map(|pair| stiffness * (pair[1] - pair[0]).powi(2)).sum()
/// }
///
/// check_gradient!(at: 1e9, &[0.0, 2e-6, 3e-6], in: energy);
/// ```
///
/// The message has the path of each float whose slope is wrong, and both values:
///
/// ```should_panic
/// # use differentiable::prelude::*;
/// let x = [2.0, 3.0];
/// // x[1]: each mode gives 0.0, finite differences give 2.0 ± 3e-8
/// check_gradient!(at: &x, in: |x| x[0] * without_derivative(x[1]));
/// ```
///
/// The value must also be the function's own, bit for bit, and a pullback must work twice.
///
/// Step sizes are tried until one gives a precise estimate, so there is no tolerance to tune. For a
/// smooth function, a relative error of about 1e-6 shows in `f64`, and one of about 1e-2 in `f32`.
/// What differences cannot contradict passes: any slope between the two sides of a kink, or one
/// too small to change the value. The function is called near the point, at least 8 times for each
/// float. If the check is in doubt, a float `x` moves by up to a quarter of `x.abs().max(1.0)`.
pub use differentiable_macros::check_gradient;

/// The macros and traits that most programs need.
///
/// ```
/// use differentiable::prelude::*;
///
/// assert_eq!([1.0, 2.0].zero_tangent(), [0.0, 0.0]);
/// ```
pub mod prelude {
    pub use crate::operators::prelude::*;
    pub use crate::{Differentiable, MoveBy, Scalar, Tangent, check_gradient, without_derivative};
    pub use crate::{checkpoint, with_adjoint};
}

/// Returns `value`. In a differentiated function, the result is a constant.
///
/// ```
/// # use differentiable::prelude::*;
/// assert_eq!(gradient!(at: 3.0, in: |x: f64| x * without_derivative(x)), 3.0);
/// ```
#[inline(always)]
pub const fn without_derivative<T>(value: T) -> T {
    value
}
