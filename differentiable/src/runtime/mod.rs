//! Everything that only generated code needs. Nothing here is public API.
//!
//! Shadows and records hold raw pointers into a [`Tape`]. Generated code keeps two promises that
//! make them valid: a shadow travels with the value that it mirrors, and neither a shadow nor a
//! record is used after its tape is gone. Code written by hand against this module must too. The
//! feature `checked` tests both at each access.

mod boundary;
mod build;
pub mod check;
mod dispatch;
mod feed;
pub mod macros;

/// The traits that answer for a common method or a free function that has no rule.
#[allow(clippy::all, reason = "they are named after other methods")]
pub mod fallbacks {
    differentiable_macros::fallbacks!();
}

mod place;
mod rare;
mod session;
mod shadow;
mod tape;

pub use crate::{Coordinates, Differentiable, Tangent, without_derivative};
pub use crate::{integrations::foreign, rules::*, types::derived};

#[cfg(feature = "ndarray")]
pub use crate::integrations::ndarray;
#[cfg(feature = "rayon")]
pub use crate::integrations::rayon;
#[cfg(feature = "find-non-finite")]
pub use crate::non_finite::now_at;
pub use crate::raw::flag::*;
pub use crate::raw::widely;
pub use crate::scalar::Orders;
pub use alloc::{rc::Rc, sync::Arc, vec::Vec};
pub use boundary::*;
pub use build::*;
pub use differentiable_macros::find_hiders;
pub use dispatch::{prelude, *};
pub use feed::*;
pub use place::*;
pub(crate) use rare::rare;
pub use session::*;
pub use shadow::*;
pub use tape::*;
