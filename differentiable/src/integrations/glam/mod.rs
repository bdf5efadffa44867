//! The derivatives of `glam`.

pub mod prelude {}
