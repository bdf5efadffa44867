//! Conversions, as calls and as bounds.

pub(super) mod as_mut;
pub(super) mod as_ref;
pub(super) mod bounds;
pub(super) mod cast;
pub(super) mod from;
pub(crate) mod from_std;
pub(super) mod try_into;
