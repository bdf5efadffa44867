//! When its second iterator ends, `zip` may or may not have drawn once more from the first: std does
//! either, by their types. A closure's changes there could differ between a function and its derivative.

use super::Emitter;
use crate::ir::{Callee, Expr, Kind, Var};
use crate::syntax;

impl Emitter<'_> {
    pub(super) fn refuse_change_before_zip(&mut self, expr: &Expr) {
        let iterators = in_lockstep(expr);
        // An endless range, such as the counter of `enumerate`, never ends first.
        let last = iterators.iter().rposition(|it| !is_endless(it)).unwrap_or_default();
        let mut pending = iterators[..last].iter().flat_map(|it| &it.facts.pending);
        // Any other variable is most likely a number, which only might have been a `&mut`.
        let matters = |var: Var| {
            let variable = &self.program.variables[var.0];
            variable.assignable || variable.reference || self.program.activity.is_active(var)
        };
        if let Some((_, &closure)) = pending.find(|(var, _)| matters(**var)) {
            self.at(closure, |this| {
                this.refuse(
                    "cannot differentiate a change in a closure before `zip`, which may run it once more \
                     than it has pairs: move the closure after `zip`",
                );
            });
        }
    }
}

/// The operands of a `zip`, whether it is still a call or has become a loop.
fn in_lockstep(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        Kind::Loop { sources, .. } => sources.iter().map(|source| &source.iterable).collect(),
        Kind::Call(call) => {
            let name = match &call.callee {
                Callee::Method { name, .. } => Some(syntax::name(name)),
                Callee::Free(function) => syntax::segment(&function.path, 0),
                _ => None,
            };
            call.operands.iter().filter(|_| name.as_deref() == Some("zip")).collect()
        }
        _ => Vec::new(),
    }
}

fn is_endless(iterator: &Expr) -> bool {
    matches!(syntax::ungrouped(&iterator.source), syn::Expr::Range(range) if range.end.is_none())
}
