//! `From`, `Into` and `AsRef`, as calls and as bounds.

pub(super) mod bounds;
pub(super) mod from_std;
pub(super) mod methods;
