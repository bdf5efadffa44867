//! When its second iterator ends, `zip` may or may not have drawn once more from the first: std does
//! either, by their types. A closure's changes there could differ between a function and its derivative.

use super::Emitter;
use crate::ir::{Call, Callee, Expr, Kind};
use crate::{syntax, vocabulary};

impl Emitter<'_> {
    pub(super) fn refuse_change_before_zip(&mut self, call: &Call) {
        let name = match &call.callee {
            Callee::Method { name, .. } => Some(syntax::name(name)),
            Callee::Free(function) => syntax::segment(&function.path, 0),
            _ => None,
        };
        let first = call.operands.first().filter(|_| name.as_deref() == Some("zip"));
        if let Some(closure) = first.and_then(|first| self.changing_closure(first)) {
            self.at(closure.span, |this| {
                this.refuse(
                    "cannot differentiate a change in a closure before `zip`, which may run it once more \
                     than it has pairs: move the closure after `zip`",
                );
            });
        }
    }

    fn changing_closure<'e>(&self, chain: &'e Expr) -> Option<&'e Expr> {
        match &chain.kind {
            Kind::Closure(_) => self.changes_active(chain).then_some(chain),
            Kind::Call(link) if is_lazy(link) => {
                link.operands.iter().find_map(|operand| self.changing_closure(operand))
            }
            _ => None,
        }
    }
}

fn is_lazy(call: &Call) -> bool {
    match &call.callee {
        Callee::Method { name, .. } => vocabulary::is_adaptor(&syntax::name(name)),
        Callee::Free(function) => syntax::segment(&function.path, 0)
            .is_some_and(|name| ["from_fn", "repeat_with", "successors"].contains(&&*name)),
        _ => false,
    }
}
