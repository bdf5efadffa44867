//! The derivatives of `libm`.
