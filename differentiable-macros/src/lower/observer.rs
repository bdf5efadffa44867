//! Code that is kept as it is, because it should only look: guards, predicates and printing.
//!
//! It is lowered only to learn what it touches. `check` has rustc confirm that it keeps no float.

use super::Lowerer;
use crate::tree::{Condition, Effects, Expr, Facts, Guard, Kind, Path, PendingUse, Var, Vars};
use crate::{syntax, vocabulary};
use std::mem::take;
use syn::{BinOp, Expr as E};

impl Lowerer {
    /// Whether `var` is from outside the observer that is being lowered.
    pub(super) fn is_observed(&self, var: Var) -> bool {
        self.observer_start.is_some_and(|first_own| var.0 < first_own)
    }

    /// The variables that running one of these would change.
    pub(super) fn changed_by_closures(&self, closures: &Vars) -> Vars {
        let pending = closures.iter().flat_map(|var| self.variables[var.0].pending.keys());
        pending.filter(|(_, how)| *how == PendingUse::Changes).map(|(var, _)| *var).collect()
    }

    /// An `if let` in a guard declares variables for its arm.
    pub(super) fn guard(&mut self, source: &E) -> Guard {
        let mut conditions = Vec::new();
        let test = self
            .observing(source, |this, effects| this.conditions(source, &mut conditions, effects));
        let patterns = conditions.into_iter().filter_map(|condition| match condition {
            Condition::Let(pattern, _) => Some(pattern),
            Condition::Test(_) => None,
        });
        let binds: Vars =
            patterns.flat_map(|pattern| pattern.bindings).map(|binding| binding.var).collect();
        self.obstacles.guards.push((source.clone(), &surely_changed(&test) | &binds));
        Guard { test, binds }
    }

    /// Whether an argument is likely to be a function that only decides, as that of std's `method` does.
    pub(super) fn is_predicate(&self, method: &str, receiver: &Expr, argument: &E) -> bool {
        let is_std = !self.is_user_defined(receiver);
        vocabulary::takes_predicate(method)
            && match syntax::ungrouped(argument) {
                E::Closure(closure) if may_write(method, receiver, closure) => false,
                E::Closure(closure) => match last_value(&closure.body) {
                    value if decides(value) => true,
                    value => {
                        is_std && (vocabulary::takes_any_result(method) || !is_arithmetic(value))
                    }
                },
                E::Path(path) => {
                    is_std
                        && self.resolve_path(path).is_none_or(|var| {
                            let variable = &self.variables[var.0];
                            variable.callable || variable.closure_depth == 0
                        })
                }
                _ => false,
            }
    }

    pub(super) fn predicate(&mut self, call: &syn::ExprMethodCall, source: &E) -> Expr {
        let mut parameters = Vars::new();
        let mut predicate = self.observing(source, |this, effects| {
            let function = this.expr(source);
            effects.extend(&function.facts.effects);
            match &function.kind {
                Kind::Closure(closure) => {
                    let bindings = closure.function.parameters.iter().flat_map(|it| &it.bindings);
                    parameters.extend(bindings.map(|binding| binding.var));
                }
                _ => {
                    let called = function
                        .path()
                        .map(|path| path.root)
                        .filter(|var| this.variables[var.0].callable);
                    called.iter().for_each(|var| this.variables[var.0].is_predicate = true);
                    effects.changes.extend(
                        called.filter(|_| !function.facts.lends.is_empty()).map(Path::whole),
                    );
                }
            }
        });
        if let Kind::Observer { parameters: own, method: callee, .. } = &mut predicate.kind {
            (*own, *callee) = (parameters, Some(call.method.clone()));
        }
        self.obstacles.predicates.push((call.clone(), surely_changed(&predicate)));
        predicate
    }

    /// A predicate may be shown anything that its fellow operands hold.
    pub(super) fn pass_items_to_predicates(&mut self, operands: &[Expr]) {
        for operand in operands {
            let Kind::Observer { parameters, .. } = &operand.kind else { continue };
            for (&parameter, other) in
                parameters.iter().flat_map(|it| operands.iter().map(move |other| (it, other)))
            {
                self.dependencies.flow(parameter, &other.facts.flows);
            }
        }
    }

    pub(super) fn observer<'e>(
        &mut self,
        source: &E,
        parts: impl IntoIterator<Item = &'e E>,
    ) -> Expr {
        self.observing(source, |this, effects| {
            parts.into_iter().for_each(|part| effects.extend(&this.expr(part).facts.effects));
        })
    }

    fn observing(&mut self, source: &E, work: impl FnOnce(&mut Self, &mut Effects)) -> Expr {
        let (first_own, outer) = (self.variables.len(), self.observer_start);
        self.observer_start.get_or_insert(first_own);
        let mut effects = Effects::default();
        work(self, &mut effects);
        self.observer_start = outer;
        // It may call any closure that it names.
        for var in self.changed_by_closures(&effects.mentions) {
            if self.resolve(&self.variables[var.0].name) != Some(var) {
                let message: String = format!(
                    "cannot differentiate a closure here that changes another `{}`: rename one of the two",
                    self.variables[var.0].name
                );
                self.errors.push(syn::Error::new_spanned(source, message));
            }
            effects.changes.insert(Path::whole(var));
        }
        let mut passed = if outer.is_some() { Vars::new() } else { take(&mut self.passed) };
        passed.retain(|&var| !effects.changes_variable(var));
        effects.changes.extend(passed.iter().copied().map(Path::whole));
        // Its own variables end with it, so it may do as it likes with them.
        effects.changes.retain(|path| path.root.0 < first_own);
        effects.mentions.retain(|var| var.0 < first_own);
        let kind = Kind::Observer { encodes: false, passed, parameters: Vars::new(), method: None };
        self.node(source, kind, Facts { effects, ..Facts::default() })
    }
}

/// The variables that an observer changes, whatever their types are.
fn surely_changed(observer: &Expr) -> Vars {
    let changed: Vars = observer.facts.effects.changes.iter().map(|path| path.root).collect();
    if let Kind::Observer { passed, .. } = &observer.kind { &changed - passed } else { changed }
}

/// Whether a closure is likely to be given a `&mut`, so that it needs a derivative although it decides.
fn may_write(method: &str, receiver: &Expr, closure: &syn::ExprClosure) -> bool {
    let lends =
        |expr: &E| matches!(expr, E::MethodCall(it) if syntax::name(&it.method).ends_with("_mut"));
    vocabulary::may_lend_to_predicate(method, closure.inputs.len())
        && (method == "retain" || syntax::contains(&receiver.source, lends))
}

/// The expression at the end of `body`, which gives its value.
pub(super) fn last_value(body: &E) -> &E {
    match syntax::ungrouped(body) {
        E::Block(block) => match block.block.stmts.last() {
            Some(syn::Stmt::Expr(tail, None)) => last_value(tail),
            _ => body,
        },
        value => value,
    }
}

fn is_arithmetic(value: &E) -> bool {
    matches!(value, E::Binary(it) if matches!(it.op, BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_)))
}

/// Whether `value` is likely a truth value or an ordering.
fn decides(value: &E) -> bool {
    match value {
        E::Unary(unary) => matches!(unary.op, syn::UnOp::Not(_)),
        E::MethodCall(call) => {
            let name = syntax::name(&call.method);
            name.starts_with("is_")
                || name.ends_with("cmp")
                || decides(syntax::ungrouped(&call.receiver))
        }
        _ => syntax::is_truth_value(value),
    }
}
