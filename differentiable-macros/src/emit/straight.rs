//! Code that is only a sequence of operations, with no branch, loop or closure. If each of those turns
//! out to be arithmetic, it has no effects and can be vectorised. `runtime/cost.rs` adds them up.

use super::definitions::Definitions;
use super::invariance::indices;
use super::{Emitter, Use, code};
use crate::ir::{Callee, Expr, Kind, Root, Statement};
use crate::{syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use syn::Ident;

const MOST_NODES: usize = 256;

/// The parts of such code.
#[derive(Default)]
pub(super) struct Straight<'e> {
    pub definitions: Definitions<'e>,
    /// Every use of a variable or of a part of one.
    pub places: Vec<&'e Expr>,
    pub assignments: Vec<&'e Expr>,
    /// The products and quotients that the syntax shows.
    pub products: usize,
    /// Whether it calls other than the floats' methods.
    pub has_callees: bool,
    /// How many calls it has, and operators on active values.
    pub operations: usize,
    nodes: usize,
}

impl Emitter<'_> {
    /// Lists the operations of a function that can tell its cost, and returns their number. With
    /// callees, a pullback's type would name theirs twice, and so double at each level of calls.
    pub(super) fn plan_cost(&mut self, body: &Expr) -> Option<usize> {
        let straight =
            self.straight(body).filter(|it| self.frames.len() == 1 && !it.has_callees)?;
        self.frame().operations = Some(Vec::new());
        Some(straight.operations)
    }

    pub(super) fn straight<'e>(&self, body: &'e Expr) -> Option<Straight<'e>> {
        let mut straight = Straight::default();
        self.add_node(body, &mut straight)?;
        Some(straight)
    }

    fn add_node<'e>(&self, expr: &'e Expr, to: &mut Straight<'e>) -> Option<()> {
        to.nodes = Some(to.nodes + 1).filter(|nodes| *nodes <= MOST_NODES)?;
        let parts: Vec<&Expr> = match &expr.kind {
            Kind::Constant => Vec::new(),
            Kind::Place(place) => {
                match &place.root {
                    Root::Variable(_) => to.places.push(expr),
                    Root::Value(value) => self.add_node(value, to)?,
                }
                indices(place)
            }
            Kind::Borrow { mutable: false, place: value } | Kind::Cast { value, .. } => vec![value],
            Kind::Build { operands, .. } => operands.iter().collect(),
            Kind::Operator { op, left, right, .. } => {
                let is_active = self.needs_shadow(expr, Use::Value);
                to.operations += usize::from(is_active);
                to.products += usize::from(is_active && matches!(*op, "Mul" | "Div"));
                [&**left].into_iter().chain(right.as_deref()).collect()
            }
            Kind::Assign { place, op, value } => {
                let is_active = self.changes_active(expr) || self.needs_shadow(value, Use::Value);
                to.operations += usize::from(op.is_some() && is_active);
                to.assignments.push(expr);
                vec![place, value]
            }
            Kind::Call(call) if self.needs_shadow(expr, Use::Value) => {
                match &call.callee {
                    Callee::Method { name, .. } => match &*syntax::name(name) {
                        name if vocabulary::is_instruction(name) => to.products += 1,
                        name if vocabulary::float_arity(name).is_some() => return None,
                        _ => to.has_callees = true,
                    },
                    Callee::Free(_) | Callee::Associated { .. } => to.has_callees = true,
                    Callee::Builtin(_) | Callee::Operator(_) | Callee::Value => return None,
                }
                to.operations += 1;
                call.operands.iter().collect()
            }
            Kind::Block { label: None, statements, tail, unsafety: false } => {
                statements.iter().try_for_each(|statement| self.add_statement(statement, to))?;
                tail.as_deref().into_iter().collect()
            }
            _ => return None,
        };
        parts.into_iter().try_for_each(|part| self.add_node(part, to))
    }

    fn add_statement<'e>(&self, statement: &'e Statement, to: &mut Straight<'e>) -> Option<()> {
        match statement {
            Statement::Expr(expr) => self.add_node(expr, to),
            Statement::Let { pattern, value: Some(value), otherwise: None, .. } => {
                if pattern.bindings.iter().all(|it| !self.program.variables[it.var.0].changed) {
                    to.definitions.add(pattern, value);
                }
                self.add_node(value, to)
            }
            _ => None,
        }
    }

    /// The records of the current frame's operations, for the runtime's `Cost`. Of the `expected` number,
    /// one whose result is not useful runs as it was written, and may do anything.
    pub(super) fn cost(&mut self, expected: usize) -> TokenStream {
        let span = self.span;
        match self.frame().operations.take().filter(|it| it.len() == expected) {
            Some(records) => tree(span, &records),
            None => code!(span => rt::UnknownCost),
        }
    }
}

/// Nested tuples. Each level takes one from rustc's recursion limit, so they are wide.
pub(super) fn tree(span: Span, leaves: &[Ident]) -> TokenStream {
    const WIDEST: usize = 8;
    if leaves.len() <= WIDEST {
        return code!(span => (#(#leaves,)*));
    }
    let parts = leaves.chunks(leaves.len().div_ceil(WIDEST)).map(|part| tree(span, part));
    code!(span => (#(#parts,)*))
}
