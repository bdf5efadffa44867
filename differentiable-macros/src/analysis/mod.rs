//! What follows from the tree: which variables are active, which are floats, and how they move in loops.

mod activity;
mod effects;
mod induction;
mod proof;
mod scalars;
mod sharing;

pub use activity::{Activity, Dependencies};
pub use induction::Induction;
pub use proof::Conditions;
pub use scalars::float_receiver;
pub use sharing::Write;

use crate::tree::{Function, Id, Var, Variable};
use std::collections::{HashMap, HashSet};

/// A lowered function with everything known about its variables.
pub struct Program {
    pub function: Function,
    pub variables: Vec<Variable>,
    pub activity: Activity,
    /// See [`Dependencies::origins`].
    pub origins: HashMap<Id, Option<Var>>,

    /// How many of the first variables are those around an operator's closure.
    pub surrounding: usize,
    /// How many of the last parameters are such variables, which are given only their shadows.
    pub captured: usize,
    /// The names of the calls that might, under some condition, lead back to it.
    pub conditional_calls: HashSet<String>,
    /// Whether it has an `unsafe` block, where a path may name a `static mut`.
    pub has_unsafe: bool,
    pub has_items: bool,
    /// Whether it is a function, which rustc also compiles as it was written.
    pub has_signature: bool,
    /// The names that a macro is given in a statement, and so may declare anew.
    pub redeclared: HashSet<String>,
    pub errors: Vec<syn::Error>,
    /// Whether the derivative gives the last shadow of `self` in place of that of its result.
    pub receiver_in_hand: bool,
    /// The const parameters.
    pub constants: Vec<String>,
}

impl Program {
    /// Whether a generic argument of this name is a constant, which its syntax does not tell.
    pub fn is_constant(&self, name: &str) -> bool {
        self.constants.iter().any(|constant| constant == name)
            || (name.len() > 1 && !name.contains(char::is_lowercase))
    }
}
