//! The closure of an operator, and its copy on dual numbers for a second derivative or for several directions.

mod callees;
pub mod captures;
mod lifting;
mod nested;
mod substitution;

pub use lifting::Lifted;
pub use nested::{Given, Nested};
