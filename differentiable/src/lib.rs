//! Automatic differentiation for plain Rust on the stable compiler.

extern crate alloc;
// Generated code names the crate from outside, and some of it is generated here.
extern crate self as differentiable;

mod custom;
#[path = "differentiable.rs"]
mod differentiable_trait;
mod operators;
mod rules;
#[doc(hidden)]
pub mod runtime;
mod scalar;
mod tangent;
mod types;

pub use custom::{Coordinates, with_adjoint};
pub use differentiable_derive::Differentiable;
pub use differentiable_trait::{Differentiable, MoveBy};
pub use operators::*;
pub use scalar::Scalar;
pub use tangent::Tangent;

/// The macros and traits that most programs need.
///
/// ```
/// use differentiable::prelude::*;
///
/// assert_eq!([1.0, 2.0].zero_tangent(), [0.0, 0.0]);
/// ```
pub mod prelude {
    pub use crate::operators::prelude::*;
    pub use crate::{Differentiable, MoveBy, Scalar, Tangent, without_derivative};
    pub use crate::{checkpoint, with_adjoint};
}

/// Returns `value`. In a differentiated function, the result is a constant.
///
/// ```
/// assert_eq!(differentiable::without_derivative(2.5), 2.5);
/// ```
#[inline(always)]
pub const fn without_derivative<T>(value: T) -> T {
    value
}
