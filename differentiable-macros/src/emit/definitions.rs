//! The `let`s of an iteration, through all its blocks, for shortcuts that are chosen before it is emitted.

use crate::ir::{BindingMode, Expr, Kind, Path, Pattern, Statement};

#[derive(Default)]
pub(super) struct Definitions<'e>(Vec<(&'e Pattern, &'e Expr)>);

impl<'e> Definitions<'e> {
    pub fn add(&mut self, pattern: &'e Pattern, value: &'e Expr) {
        self.0.push((pattern, value));
    }

    /// The last thing that `expr` does, if only `let`s come before.
    pub fn end_of(&mut self, expr: &'e Expr) -> Option<&'e Expr> {
        let Kind::Block { label: None, statements, tail, unsafety: false } = &expr.kind else {
            return Some(expr);
        };
        let (last, before) = match (tail, statements.split_last()) {
            (Some(tail), _) => (&**tail, &statements[..]),
            (None, Some((Statement::Expr(last), before))) => (last, before),
            (None, _) => return None,
        };
        for statement in before {
            let Statement::Let { pattern, value: Some(value), otherwise: None, .. } = statement
            else {
                return None;
            };
            let value = self.end_of(value)?;
            self.add(pattern, value);
        }
        self.end_of(last)
    }

    pub fn values(&self) -> impl Iterator<Item = &'e Expr> {
        self.0.iter().map(|(_, value)| *value)
    }

    /// What `expr` is only a name for.
    pub fn meaning(&self, expr: &'e Expr) -> &'e Expr {
        let defines = |pattern: &Pattern| match &pattern.bindings[..] {
            [binding] if binding.route.is_empty() && binding.mode == BindingMode::Default => {
                expr.path() == Some(Path::whole(binding.var))
            }
            _ => false,
        };
        let definition = self.0.iter().find(|(pattern, _)| defines(pattern));
        definition.map_or(expr, |(_, value)| self.meaning(value))
    }
}
