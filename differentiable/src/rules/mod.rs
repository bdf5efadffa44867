//! The derivatives of std's operations, by topic. Rustc picks a rule from the types, so adding one
//! needs no change to the macros.

mod arithmetic;
mod float;
mod iterator;

pub use arithmetic::*;
pub use float::*;
pub use iterator::{FeedsItems, iter_functions};

/// The traits that hold rules and their markers.
pub mod prelude {
    pub use super::float::{FloatAssignRules as _, FloatMarkers as _};
    pub use super::iterator::prelude::*;
}
