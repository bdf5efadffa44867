//! What signatures, literals and casts show of the types of values. It only ever spares generated code
//! a question: rustc still refuses a value that is taken for a float and is none.

use super::Program;
use crate::tree::{Call, Callee, Expr, Float, Kind, Known, Root, Step, TypeKind, Variable};
use crate::{syntax, vocabulary};

impl Program {
    /// Whether `expr` is sure not to have the open type of a literal.
    pub fn is_settled(&self, expr: &Expr) -> bool {
        self.has_signature && known(&self.variables, expr).is_settled
    }

    /// The integer that `expr` is. A macro may have declared a name anew.
    pub fn literal(&self, expr: &Expr) -> Option<usize> {
        let is_clear: bool = self.redeclared.is_empty() && !self.has_items;
        syntax::integer(&expr.source).or(known(&self.variables, expr).literal.filter(|_| is_clear))
    }

    /// Whether both are sure to be floats of one kind.
    pub fn are_floats(&self, a: &Expr, b: &Expr) -> bool {
        let [a, b] = [a, b].map(|expr| known(&self.variables, expr).float);
        self.has_signature && a.is_some() && a == b
    }

    /// The kind of float that the receiver is, if the call is of one of its own methods.
    pub fn float_receiver(&self, call: &Call) -> Option<Float> {
        float_call(&self.variables, call).and_then(|(receiver, _)| receiver.float)
    }
}

/// What is known of the receiver, and the method's name.
fn float_call(
    variables: &[Variable],
    Call { callee, operands, .. }: &Call,
) -> Option<(Known, String)> {
    let Callee::Method { name, turbofish: None, .. } = callee else { return None };
    let name: String = syntax::name(name);
    let arity: usize = if name == "powi" { 2 } else { vocabulary::float_arity(&name)? };
    let mut receiver: Known =
        known(variables, operands.first().filter(|_| operands.len() == arity)?);
    receiver
        .float
        .take_if(|float| *float == Float::Generic && vocabulary::is_only_on_primitives(&name));
    Some((receiver, name))
}

pub fn known(variables: &[Variable], expr: &Expr) -> Known {
    let of = |expr: &Expr| known(variables, expr);
    let settled = |is_settled: bool| Known { is_settled, ..Known::default() };
    match &expr.kind {
        Kind::Constant => match syntax::ungrouped(&expr.source) {
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(it), .. }) => {
                Known { float: Some(Float::Primitive), ..settled(!it.suffix().is_empty()) }
            }
            other => Known {
                literal: syntax::integer(other),
                ..settled(matches!(other, syn::Expr::Path(_)))
            },
        },
        Kind::Place(place) => {
            let root: Known = match &place.root {
                Root::Variable(var) => variables[var.0].known,
                Root::Value(value) => of(value),
            };
            match &place.steps[..] {
                [] => {
                    let may_change: bool =
                        matches!(place.root, Root::Variable(var) if variables[var.0].assignable);
                    Known { literal: root.literal.filter(|_| !may_change), ..root }
                }
                [Step::Index(index)] if is_number(variables, index) => {
                    Known { float: root.elements, ..settled(root.is_settled) }
                }
                _ => settled(root.is_settled),
            }
        }
        Kind::Borrow { place, .. } => settled(of(place).is_settled),
        Kind::Operator { left, right, .. } => {
            let a: Known = of(left);
            let b: Known = right.as_deref().map_or(a, of);
            Known {
                float: a.float.filter(|_| a.float == b.float),
                ..settled(a.is_settled || b.is_settled)
            }
        }
        Kind::Cast { to, .. } => Known::of_type(to, &[]),
        Kind::Call(call) => match float_call(variables, call) {
            Some((receiver, name)) => Known {
                float: receiver.float.filter(|_| name != "sin_cos"),
                ..settled(receiver.is_settled)
            },
            None => settled(call.operands.iter().all(|operand| of(operand).is_settled)),
        },
        Kind::Block { label: None, tail: Some(tail), .. } => of(tail),
        _ => Known::default(),
    }
}

/// Whether an index is surely no range.
pub fn is_number(variables: &[Variable], value: &Expr) -> bool {
    match &value.kind {
        Kind::Place(place) if place.steps.is_empty() => {
            value.path().is_some_and(|path| variables[path.root.0].kind == TypeKind::Number)
        }
        Kind::Operator { left, right, .. } => {
            [left].into_iter().chain(right).all(|it| is_number(variables, it))
        }
        _ => syntax::integer::<u128>(&value.source).is_some(),
    }
}
