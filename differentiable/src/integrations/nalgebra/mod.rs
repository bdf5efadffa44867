//! The derivatives of `nalgebra`.

pub mod prelude {}
