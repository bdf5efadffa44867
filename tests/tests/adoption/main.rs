//! What published crates do, with only attributes added.

mod bounds;
mod macros;
mod names;
mod paths;
mod signatures;
