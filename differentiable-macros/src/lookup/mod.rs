//! The code by which rustc finds out whether a callee has a rule.

mod associated;
mod fallback;
mod function;
mod method;

pub use associated::{associated_marker, by_trait, own_rule, unless_hidden};
pub use fallback::{Fallback, fallbacks};
pub use function::{companion, companion_anywhere, is_registered, is_reserved, rule_of_function};
pub use method::{method_marker, read_only};
