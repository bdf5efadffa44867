//! What changes something outside an iteration of a loop.

use super::Induction;
use crate::syntax;
use crate::tree::{Call, Callee, Expr, Id, Kind, Lending, Path, Statement, Var};

impl Induction<'_> {
    pub fn changes_outside(&self, expr: &Expr) -> bool {
        let is_own = |var: Var| {
            let variable = &self.program.variables[var.0];
            self.effects.declares.contains(&var)
                && variable.assignable
                && !variable.reference
                && variable.lending == Lending::No
        };
        let (effects, activity) = (&expr.facts.effects, &self.program.activity);
        effects.changes.iter().any(|path| activity.is_active(path.root) && !is_own(path.root))
            || activity.any_active(&effects.escapes)
            || matches!(&expr.kind, Kind::Call(Call { callee: Callee::Value, .. }))
    }

    /// Whether `expr` is like `m = m.min(x)`, which changes nothing unless its call finds a new extreme.
    pub fn await_extreme(&mut self, expr: &Expr) -> bool {
        let found: Option<(Id, usize)> = extreme(expr);
        self.awaited.extend(found);
        found.is_some()
    }

    /// The position of the old extreme among the operands, if `call` is awaited.
    pub fn take_extreme(&mut self, call: &Expr) -> Option<usize> {
        self.awaited.pop_if(|(awaited, _)| *awaited == call.id).map(|(_, position)| position)
    }

    pub fn awaits_extreme(&self) -> bool {
        !self.awaited.is_empty()
    }
}

/// The call in `m = m.min(x)` or `m = x.max(m)`, and the position of `m`. A `fold` renames `m` first.
fn extreme(expr: &Expr) -> Option<(Id, usize)> {
    let Kind::Assign { place, op: None, value } = &expr.kind else { return None };
    let variable =
        |expr: &Expr| expr.path().filter(|it| *it == Path::whole(it.root)).map(|it| it.root);
    let (mut names, mut value) = (vec![variable(place)?], &**value);
    if value
        .facts
        .effects
        .changes
        .iter()
        .any(|path| !value.facts.effects.declares.contains(&path.root))
    {
        return None;
    }
    while let Kind::Block { label: None, statements, tail: Some(tail), .. } = &value.kind {
        for statement in statements {
            if let Statement::Let { pattern, value: Some(old), .. } = statement
                && let ([binding], Some(old)) = (&pattern.bindings[..], variable(old))
                && binding.route.is_empty()
                && names.contains(&old)
                && !value.facts.effects.changes_variable(binding.var)
            {
                names.push(binding.var);
            }
        }
        value = tail;
    }
    let Kind::Call(Call { callee: Callee::Method { name, .. }, operands, .. }) = &value.kind else {
        return None;
    };
    let is_old = |operand: &Expr| variable(operand).is_some_and(|var| names.contains(&var));
    let old = operands.iter().position(is_old)?;
    matches!(&*syntax::name(name), "min" | "max").then_some((value.id, old))
}
