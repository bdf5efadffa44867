//! The questions about types that spare generated code one to rustc. `lower/inference.rs` finds the answers.

use super::Program;
use crate::source::Float;
use crate::syntax;
use crate::tree::{Call, Expr};

impl Program {
    /// Whether `expr` is sure not to have the open type of a literal.
    pub fn is_settled(&self, expr: &Expr) -> bool {
        self.has_signature && expr.known.is_settled
    }

    /// The integer that `expr` is. A macro may have declared a name anew.
    pub fn literal(&self, expr: &Expr) -> Option<usize> {
        let is_clear: bool = self.redeclared.is_empty() && !self.has_items;
        syntax::integer(&expr.source).or(expr.known.literal.filter(|_| is_clear))
    }

    /// Whether both are floats of one kind, or refer to such.
    pub fn are_floats(&self, a: &Expr, b: &Expr) -> bool {
        let [a, b] = [a, b].map(|expr| expr.known.ty.operand());
        self.has_signature && a.is_some() && a == b
    }
}

/// The kind of float that the receiver is, if the call is of one of its own methods.
pub fn float_receiver(call: &Call) -> Option<Float> {
    let (receiver, name) = call.as_float_method()?;
    let is_its_own = |float: &Float| {
        // The rule would take a type parameter too.
        (*float == Float::Primitive && receiver.known.is_numeric)
            || !crate::vocabulary::is_only_on_primitives(&name)
    };
    receiver.known.ty.float().filter(is_its_own)
}
