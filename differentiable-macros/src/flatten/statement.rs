//! Statements and parameters, and the variables that they define.

use super::place::Reached;
use super::{Flattener, Operand, Use, plain};
use crate::ir::{Code, Name, Op, Reach, Shadow, Sink};
use crate::names::{self, code};
use crate::syntax::types;
use crate::tree::{Binding, BindingMode, Expr, Kind, Pattern, Statement, TypeKind, Var};
use quote::ToTokens;

impl Flattener<'_> {
    /// Ends a scope that began with name number `first`: its vectors' cells can be used again.
    pub(super) fn release_owners(&mut self, first: usize) {
        let owners: Vec<Shadow> =
            self.owners.extract_if(.., |shadow| shadow.name.number > first).collect();
        for shadow in owners {
            let record: Name = self.name("r");
            self.push(Op::Release { record, shadow });
        }
    }

    pub(super) fn block_statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Item(item) => plain!(self, #item),
            Statement::Expr(expr) => self.statement(expr),
            Statement::Let { pattern, value: None, source, .. } => {
                plain!(self, #source);
                for Binding { var, .. } in self.active_bindings(pattern) {
                    let shadow: Name = self.name("s");
                    self.push(Op::Zero { shadow, ty: None });
                    self.pin_and_define(*var, shadow);
                }
            }
            Statement::Let { pattern, ty, value: Some(value), otherwise, .. } => {
                let outer: bool = self.temporaries.may_last(false);
                self.temporaries.end_with_let(pattern, value);
                self.at(value.span, |this| {
                    this.local(pattern, ty.as_ref(), value, otherwise.as_ref())
                });
                self.temporaries.may_last(outer);
            }
        }
    }

    /// The statement's temporaries end with it.
    pub(super) fn statement(&mut self, expr: &Expr) {
        let (mut body, code) = self.nested(|this| {
            let outer: bool = this.temporaries.may_last(true);
            let (first, operand): (usize, Operand) =
                (this.names.count, this.expr(expr, Use::Discarded));
            this.temporaries.may_last(outer);
            if expr.facts.effects.jumps.is_empty() {
                this.release_owners(first);
            }
            operand.value()
        });
        let drop = Op::Value { code, sink: Sink::Dropped };
        if body.is_empty() {
            return self.push(drop);
        }
        body.push(drop.at(self.span));
        self.push_block(None, body, Sink::Dropped);
    }

    fn local(
        &mut self,
        pattern: &Pattern,
        ty: Option<&syn::Type>,
        value: &Expr,
        otherwise: Option<&Expr>,
    ) {
        let usage: Use =
            if self.active_bindings(pattern).is_empty() { Use::Observed } else { Use::Value };
        let (syntax, annotation) = (&pattern.syntax, ty.map(|ty| code!(self.span => : #ty)));
        if ty.is_none() && usage == Use::Value {
            self.expect_common_pointer(value);
        }
        let (first, mut operand): (usize, Operand) =
            (self.names.count, self.typed_expr(value, usage, ty));
        // The temporaries of a call end with the statement.
        if matches!(value.kind, Kind::Call(_))
            && operand.temporary
            && value.facts.effects.jumps.is_empty()
        {
            self.release_owners(first);
        }
        let whole: Option<&Binding> = pattern.bindings.first().filter(|binding| binding.is_whole());
        // Rust does not coerce what a `ref` binds into.
        let coerces: bool = ty.is_some_and(types::may_coerce)
            && pattern.bindings.iter().all(|binding| binding.mode == BindingMode::Default);
        if operand.shadow.is_some() && (coerces || (whole.is_some() && operand.is_indexed())) {
            operand = if coerces {
                self.coerced(operand, annotation.as_ref())
            } else {
                self.hold(operand)
            };
        }
        self.note_definition(pattern, value);
        let scrutinee: Reached = self.matched(value, operand, usage, [pattern]);
        // What the pattern leaves of a value is dropped with the statement.
        let has_parts = pattern
            .bindings
            .iter()
            .all(|it| !it.route.is_empty() && it.mode == BindingMode::Default);
        let mut code: Code = scrutinee.value.clone();
        if has_parts && scrutinee.is_temporary && value.place().is_none() {
            code = code!(self.span => { #code });
        }
        let declared: Code = code!(self.span => #syntax #annotation);
        match otherwise {
            Some(otherwise) => {
                let (otherwise, ()) = self.nested(|this| this.statement(otherwise));
                self.push(Op::LetElse { pattern: declared, value: code, otherwise });
            }
            None => match self.code.last_mut().map(|last| &mut last.op) {
                // One `let` for the user's one, so that a long function has no more scopes than it had.
                Some(Op::Scope { value, variable: variable @ None, ty: declared, .. })
                    if !coerces
                        && matches!(syntax, syn::Pat::Ident(it) if it.by_ref.is_none() && it.subpat.is_none())
                        && value.to_string() == code.to_string() =>
                {
                    (*variable, *declared) =
                        (Some(syntax.to_token_stream()), ty.map(ToTokens::to_token_stream));
                }
                _ => self.push(Op::Value { code, sink: Sink::Let(declared) }),
            },
        }
        self.bind(pattern, &scrutinee, otherwise.is_some());
        if let Some(Binding { var, .. }) =
            whole.filter(|_| value.may_make_vector() && pattern.bindings.len() == 1)
        {
            let variable = &self.program.variables[var.0];
            self.owners.extend(
                self.shadows.get(var).filter(|_| variable.moves == 0 && variable.borrows > 0),
            );
        }
    }

    fn coerced(&mut self, operand: Operand, annotation: Option<&Code>) -> Operand {
        let operand: Operand = if operand.is_indexed() { self.hold(operand) } else { operand };
        let (from, name): (Reached, Name) = (self.reach(operand, Reach::Shared), self.name("v"));
        self.push(Op::Value {
            code: from.value.clone(),
            sink: Sink::Let(code!(self.span => mut #name #annotation)),
        });
        let shadow: Name = self.canonical(&from, name);
        Operand { temporary: true, ..Operand::constant(name.into_token_stream(), self.span) }
            .with_shadow(shadow)
    }

    /// Returns its shadow.
    pub(super) fn parameter(&mut self, position: usize, pattern: &Pattern) -> Name {
        let (operand, _, shadow) = self.temporary();
        let (value, syntax): (syn::Ident, &syn::Pat) = (names::argument(position), &pattern.syntax);
        let is_captured: bool = self.frames.len() == 1
            && position + self.program.captured >= self.program.function.parameters.len();
        match syntax {
            syn::Pat::Ident(binding) if binding.ident == "self" || is_captured => {}
            syn::Pat::Ident(binding) if binding.by_ref.is_none() => {
                plain!(self, let #syntax = #value;)
            }
            // What the pattern leaves is dropped in the parameter's turn.
            _ => plain!(self, let mut #value = #value; let #syntax = #value;),
        }
        let scrutinee: Reached = self.reach(operand, Reach::Shared);
        self.bind(pattern, &scrutinee, false);
        shadow
    }

    /// Makes `shadow` that of a variable. One that changes needs a shadow that fits all its values.
    pub(super) fn define(&mut self, var: Var, mut shadow: Name) {
        let variable = &self.program.variables[var.0];
        if variable.assignable && variable.changed {
            let from: Reached = self.reach(Operand::temporary(shadow, self.span), Reach::Shared);
            shadow = self.canonical(&from, &variable.name);
            if variable.kind == TypeKind::UserDefined {
                self.adopt(&variable.name, shadow);
            }
        }
        self.pin_and_define(var, shadow);
    }

    fn pin_and_define(&mut self, var: Var, name: Name) {
        let pinned: bool = self.program.variables[var.0].pinned;
        let shadow: Shadow = if pinned { self.pin(name) } else { Shadow { name, pinned } };
        self.shadows.insert(var, shadow);
        self.declare_stand_ins(var);
    }

    pub(super) fn pin(&mut self, shadow: Name) -> Shadow {
        let address: Name = self.name("a");
        self.push(Op::Pin { address, record: address.with_role("r"), shadow });
        Shadow { name: address, pinned: true }
    }
}
