//! The functions that a closure hands its first argument to. On dual numbers they must be generic,
//! and asking them gives a better error than the mismatch of types would.

use super::captures::Names;
use crate::syntax::request::is_free_function;
use crate::{syntax, vocabulary};
use syn::visit::{self, Visit};
use syn::{Expr, ExprClosure, ExprPath, Ident};

pub fn of(closure: &ExprClosure) -> Vec<ExprPath> {
    let Names { bound, .. } = Names::of(closure);
    let Some((first, rest)) = bound.split_first().filter(|(first, rest)| !rest.contains(first))
    else {
        return Vec::new();
    };
    let mut callees = Callees { first, bound: rest, found: Vec::new() };
    callees.visit_expr(&closure.body);
    callees.found
}

struct Callees<'a> {
    first: &'a Ident,
    bound: &'a [Ident],
    found: Vec<ExprPath>,
}

impl Callees<'_> {
    /// Whether `expr` has scalars of the first argument. A field might not.
    fn carries(&self, expr: &Expr) -> bool {
        match syntax::ungrouped(expr) {
            Expr::Path(path) => path.path.is_ident(self.first),
            Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Index(syn::ExprIndex { expr, .. }) => self.carries(expr),
            Expr::MethodCall(call) => {
                vocabulary::float_arity(&syntax::name(&call.method)).is_some()
                    && self.carries(&call.receiver)
            }
            _ => false,
        }
    }
}

impl Visit<'_> for Callees<'_> {
    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if let Expr::Path(path) = syntax::ungrouped(&call.func)
            && is_free_function(path)
            && !self.bound.iter().any(|name| path.path.is_ident(name))
            && !self.found.contains(path)
            && call.args.iter().any(|argument| self.carries(argument))
        {
            self.found.push(path.clone());
        }
        visit::visit_expr_call(self, call);
    }

    /// The names that a block's own items declare mean nothing outside it.
    fn visit_block(&mut self, block: &syn::Block) {
        if !block.stmts.iter().any(|statement| matches!(statement, syn::Stmt::Item(_))) {
            visit::visit_block(self, block);
        }
    }
}
