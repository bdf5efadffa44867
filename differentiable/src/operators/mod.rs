//! The ways to ask for a derivative.

mod macros;

pub use macros::*;

pub(crate) mod prelude {
    pub use super::macros::*;
}
