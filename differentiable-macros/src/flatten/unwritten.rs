//! Buffers that plain code fills before they become active, as in `let mut v = vec![0.0; n]; fill(&mut v);`.

use crate::tree::{Callee, Expr, Id, Kind, Shape, Statement, Var};
use crate::{names, syntax};
use syn::Expr as E;

/// The operands by which these statements first use a buffer of literals that they have made.
pub(super) fn first_borrows(statements: &[Statement]) -> impl Iterator<Item = Id> {
    statements.iter().enumerate().filter_map(|(at, statement)| {
        let Statement::Let { pattern, value: Some(value), .. } = statement else { return None };
        let [binding] = &pattern.bindings[..] else { return None };
        (binding.is_whole() && is_buffer(value))
            .then(|| first_borrow(binding.var, &statements[at + 1..]))?
    })
}

fn first_borrow(buffer: Var, statements: &[Statement]) -> Option<Id> {
    let mentions = |it: &&Expr| it.facts.effects.mentions.contains(&buffer);
    let first: &Expr = statements.iter().flat_map(expressions).find(mentions)?;
    let Kind::Call(call) = &first.kind else { return None };
    let [operand] = call.operands.iter().filter(mentions).collect::<Vec<&Expr>>()[..] else {
        return None;
    };
    let place: &Expr = match (&operand.kind, &call.callee) {
        (Kind::Borrow { mutable: true, place }, _) => place,
        (_, Callee::Method { .. }) if operand.id == call.operands[0].id => operand,
        _ => return None,
    };
    let is_direct: bool = !place.place()?.indices().iter().any(mentions);
    (place.path()?.root == buffer && is_direct).then_some(operand.id)
}

fn expressions(statement: &Statement) -> Vec<&Expr> {
    match statement {
        Statement::Let { value, otherwise, .. } => value.iter().chain(otherwise).collect(),
        Statement::Expr(expr) => vec![expr],
        Statement::Item(_) => Vec::new(),
    }
}

/// Whether it is an array or a `vec!` of literals.
fn is_buffer(value: &Expr) -> bool {
    let holds_literals = |it: &Expr| matches!(it.source, E::Lit(_)) || is_buffer(it);
    match (&value.kind, syntax::ungrouped(&value.source)) {
        (Kind::Build { shape: Shape::Array | Shape::Repeat, operands, .. }, _) => {
            operands.iter().all(holds_literals)
        }
        (Kind::Call(call), E::Macro(_)) => {
            matches!(&call.callee, Callee::Builtin(rule) if names::is_in_runtime(&rule.path))
                && call.operands.first().is_some_and(holds_literals)
        }
        _ => false,
    }
}
