//! Drops temporaries when the function does: at the end of their statement or condition.
//!
//! An operand that is evaluated by a `let` of its own would lose its temporaries too early. So the rest
//! of its block goes into `match operand { v => .. }`. A temporary that gets a variable would last too
//! long, so the initialiser of a `let` gets a block.

use super::{Flattener, Operand};
use crate::ir::{Block, Code, Op, Sink};
use crate::tree::{BindingMode, Expr, Id, Kind, Pattern, Statement};
use crate::{syntax, vocabulary};
use std::collections::HashSet;
use syn::Expr as E;
use syn::visit::{self, Visit};

#[derive(Default)]
pub(super) struct Temporaries {
    /// The expressions whose temporaries end with them.
    scopes: HashSet<Id>,
    /// Whether the current block ends with the current statement.
    may_last: bool,
    /// Whether code with temporaries has been kept verbatim in this statement.
    are_pending: bool,
    /// Declarations for before the innermost scope, if there is one.
    outside: Option<Block>,
}

impl Temporaries {
    /// Begins or ends a statement, and returns the earlier setting.
    pub fn may_last(&mut self, may_last: bool) -> bool {
        std::mem::replace(&mut self.may_last, may_last)
    }

    /// Whether `expr` has temporaries that last as long as the current block.
    pub fn would_keep(&self, expr: &E) -> bool {
        self.may_last && syntax::makes_temporaries(expr)
    }

    pub fn note(&mut self, verbatim: &E) {
        self.are_pending |= syntax::makes_temporaries(verbatim);
    }

    pub fn take_pending(&mut self) -> bool {
        std::mem::take(&mut self.are_pending)
    }

    pub fn add_pending(&mut self, are_pending: bool) {
        self.are_pending |= are_pending;
    }

    /// An iterator may borrow any value, such as an array, that is made for it.
    pub fn note_source(&mut self, iterable: &E) {
        let is_variable = |it: &E| syntax::root_name(it).is_some();
        let borrows_variables = match syntax::ungrouped(iterable) {
            E::Range(_) => true,
            E::MethodCall(call) => is_variable(&call.receiver) && call.args.is_empty(),
            E::Reference(borrow) => is_variable(&borrow.expr),
            other => is_variable(other),
        };
        self.are_pending |= !borrows_variables;
    }

    pub fn end_with(&mut self, expr: &Expr) {
        if syntax::makes_temporaries(&expr.source) && !expr.branches() {
            self.scopes.insert(expr.id);
        }
    }

    /// In a long block, a value gets a scope even if it has no temporaries. The generated variables would
    /// stay in scope otherwise, and each deepens a recursion in LLVM.
    pub fn shorten(&mut self, statements: &[Statement]) {
        const LONG: usize = 50;
        for statement in statements.iter().filter(|_| statements.len() > LONG) {
            let Statement::Let { pattern, ty, value: Some(value), .. } = statement else {
                continue;
            };
            let is_plain: bool = matches!(&pattern.bindings[..], [binding] if binding.is_whole())
                && !ty.as_ref().is_some_and(syntax::types::may_coerce);
            let is_self_contained: bool = match &value.kind {
                Kind::Operator { .. } => true,
                Kind::Call(_) => !may_keep_borrowing(&value.source),
                Kind::Place(place) => !place.steps.is_empty() && value.path().is_some(),
                _ => false,
            };
            self.scopes.extend((is_plain && is_self_contained).then_some(value.id));
        }
    }

    /// A `let` extends the life of what its value borrows directly, and of what its pattern does.
    pub fn end_with_let(&mut self, pattern: &Pattern, value: &Expr) {
        let is_whole = matches!(&pattern.bindings[..], [binding] if binding.route.is_empty());
        if pattern.bindings.iter().all(|binding| binding.mode == BindingMode::Default)
            && (is_whole || value.place().is_none())
        {
            self.end_with_unextended(value);
        }
    }

    fn end_with_unextended(&mut self, value: &Expr) {
        match &value.kind {
            Kind::Borrow { place, .. } if place.place().is_none() => {
                self.end_with_unextended(place)
            }
            Kind::Borrow { .. } => {}
            Kind::Cast { value, .. } if is_extending(value) => self.end_with_unextended(value),
            Kind::Build { operands, .. } if is_extending(value) => {
                operands.iter().for_each(|operand| self.end_with_unextended(operand));
            }
            Kind::Operator { .. } | Kind::Opaque { .. } => self.end_with(value),
            _ if may_keep_borrowing(&value.source) && !may_hold_guard(&value.source) => {}
            _ => self.end_with(value),
        }
    }
}

fn is_extending(value: &Expr) -> bool {
    match &value.kind {
        Kind::Borrow { .. } => true,
        Kind::Cast { value, .. } => is_extending(value),
        Kind::Build { operands, .. } => operands.iter().any(is_extending),
        _ => false,
    }
}

fn is_iterator(expr: &E) -> bool {
    let E::MethodCall(call) = syntax::ungrouped(expr) else { return false };
    let name = syntax::name(&call.method);
    vocabulary::is_lazy(&name) || vocabulary::starts_iteration(&name)
}

/// Whether `expr` has a temporary that must not last too long, even at the risk of a borrow error.
fn may_hold_guard(expr: &E) -> bool {
    !is_iterator(expr) && syntax::makes_temporary(expr, |made| !is_iterator(made))
}

/// Whether the value of `expr` may hold on to a part that would not outlast a block.
fn may_keep_borrowing(expr: &E) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_expr(&mut self, expr: &E) {
            let is_number = match expr {
                E::MethodCall(call) => call.method == "sum" || call.method == "product",
                _ => matches!(expr, E::Binary(_)),
            };
            if !is_number {
                self.0 |= may_be_borrowed_for_good(expr);
                visit::visit_expr(self, expr);
            }
        }
    }
    let mut search = Search(false);
    search.visit_expr(expr);
    search.0
}

/// A closure borrows variables of the generated code, and a constant that is a receiver becomes one.
/// Either would not outlast a block.
fn may_be_borrowed_for_good(expr: &E) -> bool {
    let is_constant = |receiver: &E| match syntax::root_name(receiver) {
        Some(name) => syntax::is_capitalised(&syntax::name(name)),
        None => !syntax::is_made(receiver),
    };
    match expr {
        E::Closure(_) => true,
        E::MethodCall(call) => is_constant(&call.receiver),
        _ => false,
    }
}

impl Flattener<'_> {
    /// `let pattern = value;`, whose temporaries last as long as the user's statement.
    pub(super) fn keep_temporaries(&mut self, pattern: Code, code: Code) {
        let keeps: bool = self.temporaries.take_pending() && self.temporaries.may_last;
        self.push(Op::Value {
            code,
            sink: if keeps { Sink::Kept(pattern) } else { Sink::Let(pattern) },
        });
    }

    /// For a variable that the value of the current expression may borrow.
    pub(super) fn declare_outside_scope(&mut self, code: Code) {
        let block: &mut Block = self.temporaries.outside.as_mut().unwrap_or(&mut self.code);
        block.push(Op::Plain { code }.at(self.span));
    }

    /// Flattens code that may run many times or later, and so declares its own variables.
    pub(super) fn repeatable<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.temporaries.outside.take();
        let result = work(self);
        self.temporaries.outside = outside;
        result
    }

    /// Flattens `expr` with `work`, in a block if its temporaries end with it.
    pub(super) fn in_scope_of_its_own(
        &mut self,
        expr: &Expr,
        work: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        if !self.temporaries.scopes.remove(&expr.id) {
            return work(self);
        }
        let outer =
            (self.temporaries.may_last(true), self.temporaries.outside.replace(Block::new()));
        let (statements, operand) = self.nested(|this| {
            let (first, mut operand) = (this.names.count, work(this));
            if !this.code.is_empty() {
                operand = this.hold(operand);
            }
            if expr.facts.effects.jumps.is_empty() {
                this.release_owners(first);
            }
            operand
        });
        self.temporaries.may_last(outer.0);
        let declarations = std::mem::replace(&mut self.temporaries.outside, outer.1);
        if !statements.is_empty() {
            self.code.extend(declarations.into_iter().flatten());
            let shadow = operand.shadow.map(|shadow| shadow.name);
            self.push(Op::Scope {
                shadow,
                value: operand.value(),
                variable: None,
                ty: None,
                body: statements,
            });
        }
        operand
    }
}
