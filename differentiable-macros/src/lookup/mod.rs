//! The code by which rustc finds out whether a callee has a rule.

mod fallback;
mod function;
mod method;

pub use fallback::{Fallback, fallbacks};
pub use function::{
    associated_marker, companion, companion_anywhere, rule_of_function, unless_hidden,
};
pub use method::{method_marker, read_only};
