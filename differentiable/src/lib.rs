//! Automatic differentiation for plain Rust on the stable compiler.

extern crate alloc;
// Generated code names the crate from outside, and some of it is generated here.
extern crate self as differentiable;

#[doc(hidden)]
pub mod runtime;
mod scalar;

pub use scalar::Scalar;
