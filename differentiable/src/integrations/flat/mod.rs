//! What the types that are a few floats by value share: glam's, and complex numbers.
//!
//! A rule takes its value from the crate, and its derivative from a formula on plain arrays.

#![cfg_attr(not(all(feature = "glam", feature = "num-complex")), allow(dead_code, unused))]

mod formula;
mod operator;
mod shadow;
mod table;
mod value;
mod without_rules;

pub use formula::*;
pub use operator::*;
pub use shadow::*;
pub(crate) use table::*;
pub use value::*;
