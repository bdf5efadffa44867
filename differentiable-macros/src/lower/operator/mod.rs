//! The closure of an operator, and an operator inside differentiated code.

mod call;
pub mod captures;
mod nested;
pub mod places;

pub use nested::{Given, Nested};
