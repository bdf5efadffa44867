//! `let f = Type::function;`, whose rule can be found only where the number of arguments is known.

use super::desugar;
use crate::source::{self, Declaration};
use crate::{names, syntax};
use quote::quote;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, Pat, Stmt, spanned::Spanned};

/// Makes a closure of each such variable that is only ever called.
pub fn as_closures(body: &mut Expr) {
    Blocks.visit_expr_mut(body);
}

struct Blocks;

impl VisitMut for Blocks {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let mut statements: &mut [Stmt] = &mut block.stmts;
        while let [first, later @ ..] = statements {
            if let Stmt::Local(syn::Local { pat: Pat::Ident(binding), init: Some(init), .. }) =
                first
                && is_associated_function(&init.expr)
                && let Some(arity) = arity(&binding.ident, later)
            {
                let given: Vec<Ident> = (0..arity).map(|i| names::local("given", i)).collect();
                let path: &Expr = &init.expr;
                *init.expr = desugar!(path.span() => |#(#given),*| #path(#(#given),*));
            }
            statements = later;
        }
        visit_mut::visit_block_mut(self, block);
    }
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

/// A generic one would leave the closure without types.
fn is_associated_function(expr: &Expr) -> bool {
    let Expr::Path(syn::ExprPath { path, .. }) = expr else { return false };
    let is_own = |name: String| {
        source::declares(Declaration::Function, &name)
            && !source::declares(Declaration::GenericFunction, &name)
    };
    syntax::segment(path, 1).is_some_and(|owner| syntax::is_capitalised(&owner))
        && syntax::segment(path, 0).is_some_and(is_own)
}

/// `None` unless each mention of `name` is a call. None may borrow: a closure would tie the borrows together.
fn arity(name: &Ident, statements: &[Stmt]) -> Option<usize> {
    struct Calls<'a>(&'a Ident, Vec<usize>);
    impl Visit<'_> for Calls<'_> {
        fn visit_expr_call(&mut self, call: &syn::ExprCall) {
            if matches!(&*call.func, Expr::Path(callee) if callee.path.is_ident(self.0))
                && !call.args.iter().any(|it| matches!(it, Expr::Reference(_)))
            {
                self.1.push(call.args.len());
            }
            visit::visit_expr_call(self, call);
        }
    }
    let mut calls = Calls(name, Vec::new());
    statements.iter().for_each(|statement| calls.visit_stmt(statement));
    let mentions: Vec<Ident> = syntax::identifiers(quote!(#(#statements)*));
    let is_only_called: bool = mentions.iter().filter(|it| *it == name).count() == calls.1.len();
    calls.1.pop().filter(|&arity| is_only_called && arity > 0)
}
