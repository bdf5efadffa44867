//! `let squares = x.iter().map(..); squares.sum()` becomes one chain, which can be fused.

use super::{is_variable, names_in, only_name};
use crate::{syntax, vocabulary};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, Stmt};

pub fn join(body: &mut Expr) {
    Blocks.visit_expr_mut(body);
}

struct Blocks;

impl VisitMut for Blocks {
    fn visit_block_mut(&mut self, block: &mut Block) {
        for at in (0..block.stmts.len()).rev() {
            if let [first, later @ ..] = &mut block.stmts[at..]
                && let Some((name, chain)) = definition(first)
                && later.iter().flat_map(names_in).filter(|it| name == it).count() == 1
                && let Some(place) = first_value(&mut later[0], name)
            {
                *place = chain.clone();
                block.stmts.remove(at);
            }
        }
        visit_mut::visit_block_mut(self, block);
    }
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

/// A chain with a closure in it. It leaves no temporary, which would now live longer.
fn definition(statement: &Stmt) -> Option<(&Ident, &Expr)> {
    let Stmt::Local(syn::Local { attrs, pat, init: Some(init), .. }) = statement else {
        return None;
    };
    let binding = only_name(pat).filter(|it| it.mutability.is_none() && attrs.is_empty())?;
    let has_closure: bool = syntax::contains(&init.expr, |it| matches!(it, Expr::Closure(_)));
    (is_chain(&init.expr) && has_closure && !syntax::makes_temporary(&init.expr, |it| !is_link(it)))
        .then_some((&binding.ident, &init.expr))
}

/// Whether `expr` starts to iterate, and then has only adaptors.
pub(super) fn is_chain(expr: &Expr) -> bool {
    match syntax::ungrouped(expr) {
        Expr::MethodCall(call) => {
            let name: String = syntax::name(&call.method);
            vocabulary::starts_iteration(&name)
                || (vocabulary::is_adaptor(&name) && is_chain(&call.receiver))
        }
        other => matches!(other, Expr::Range(_)),
    }
}

pub(super) fn is_link(expr: &Expr) -> bool {
    let Expr::MethodCall(call) = expr else { return false };
    let name: String = syntax::name(&call.method);
    vocabulary::is_adaptor(&name) || vocabulary::starts_iteration(&name)
}

/// The use of `name`, if the statement consumes it before it does anything else.
fn first_value<'a>(statement: &'a mut Stmt, name: &Ident) -> Option<&'a mut Expr> {
    match statement {
        Stmt::Local(local) if local.attrs.is_empty() => {
            first_in(&mut local.init.as_mut()?.expr, name)
        }
        Stmt::Expr(expr, _) if !syntax::has_attributes(expr) => first_in(expr, name),
        _ => None,
    }
}

fn first_in<'a>(expr: &'a mut Expr, name: &Ident) -> Option<&'a mut Expr> {
    let is_idle = |it: &Expr| matches!(it, Expr::Lit(_) | Expr::Path(_));
    let (first, consumes): (&mut Expr, bool) = match expr {
        Expr::MethodCall(call) => {
            let method: String = syntax::name(&call.method);
            (
                &mut call.receiver,
                vocabulary::is_adaptor(&method) || vocabulary::is_consumer(&method),
            )
        }
        Expr::ForLoop(it) => (&mut it.expr, true),
        Expr::Binary(syn::ExprBinary { left, op, right, .. }) => {
            (if syntax::is_assigning(*op) && is_idle(left) { right } else { left }, false)
        }
        Expr::Assign(it) => (&mut it.right, false),
        Expr::Call(it) => (it.args.first_mut().filter(|_| is_idle(&it.func))?, false),
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Return(syn::ExprReturn { expr: Some(expr), .. }) => (expr, false),
        _ => return None,
    };
    if consumes && is_variable(first, name) { Some(first) } else { first_in(first, name) }
}
