//! The derivatives of `nalgebra`. This source is compiled once for each release, which it knows as `na`.
//!
//! The shadow of a matrix is its floats in column-major order (`shadow`). A rule calls nalgebra for
//! the value. The commonest ones then describe the Jacobian of each operand (`jacobian`). All others
//! have one formula on symbols (`call`), which by default is nalgebra's own method.

mod argument;
mod call;
mod curved;
mod direct;
mod fallback;
mod formulas;
pub mod free;
mod geometric;
mod jacobian;
mod kept;
mod matrices;
mod norms;
mod pair;
mod places;
mod product;
mod repeated;
mod results;
mod rotations;
mod rules;
#[cfg(feature = "serde")]
mod serial;
mod shadow;
mod solver;
mod spectrum;
mod symbol;
mod tangent;
mod window;
mod without_rules;

use super::{na, simba};
pub use rules::prelude;
