//! The derivatives of `num-complex`.

pub mod prelude {}
