//! `Option` and `Result`. An error is a constant.

pub(super) mod borrowed;
pub(super) mod owned;
pub(super) mod shadow;
