//! The derivatives of `ndarray`.

pub mod prelude {}
