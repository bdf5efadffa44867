//! Shadows, the tape, and the ways to reach and to find things. It knows no rule.
//!
//! Shadows and records hold raw pointers into a [`Tape`]. Generated code keeps two promises that
//! make them valid: a shadow travels with the value that it mirrors, and neither a shadow nor a
//! record is used after its tape is gone. The feature `checked` tests both at each access.

mod build;
pub mod differentiable;
mod dispatch;
mod graph;
#[cfg(feature = "find-non-finite")]
pub mod non_finite;
mod place;
mod rare;
pub mod scalar;
mod shadow;
mod std_sequences;
mod stream;
pub mod tangent;
mod tape;

pub use crate::raw::flag::*;
pub use build::*;
pub use dispatch::*;
pub use graph::*;
pub use place::*;
pub(crate) use rare::rare;
pub use shadow::*;
pub use stream::*;
pub use tape::*;
