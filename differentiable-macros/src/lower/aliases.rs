//! `let f = Type::function;`, whose rule can be found only where the number of arguments is known.

use crate::{source, syntax};
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprPath, Ident, Pat, Stmt};

/// Writes the path in place of each such variable that is only ever called.
pub fn inline(body: &mut Expr) {
    Blocks.visit_expr_mut(body);
}

struct Blocks;

impl VisitMut for Blocks {
    fn visit_block_mut(&mut self, block: &mut Block) {
        for at in (0..block.stmts.len()).rev() {
            let rest: Option<Vec<Stmt>> = alias(&block.stmts[at])
                .and_then(|(name, path)| substituted(name, path, &block.stmts[at + 1..]));
            if let Some(rest) = rest {
                block.stmts.splice(at.., rest);
            }
        }
        visit_mut::visit_block_mut(self, block);
    }
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

fn alias(statement: &Stmt) -> Option<(&Ident, &ExprPath)> {
    let Stmt::Local(syn::Local { pat: Pat::Ident(binding), init: Some(init), .. }) = statement
    else {
        return None;
    };
    let Expr::Path(path) = &*init.expr else { return None };
    let is_function: bool = source::is_owner(&syntax::segment(&path.path, 1)?)
        && !syntax::is_capitalised(&syntax::segment(&path.path, 0)?);
    (is_function && binding.by_ref.is_none()).then_some((&binding.ident, path))
}

/// `None` unless each mention of `name` is a call, and `path` has the same meaning there.
fn substituted(name: &Ident, path: &ExprPath, statements: &[Stmt]) -> Option<Vec<Stmt>> {
    struct Calls<'a> {
        name: &'a Ident,
        path: &'a ExprPath,
        count: usize,
        may_declare: bool,
    }
    impl VisitMut for Calls<'_> {
        fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
            let hygiene = |name: &Ident| syntax::hygiene(name.span());
            if let Expr::Path(callee) = &mut *call.func
                && callee
                    .path
                    .get_ident()
                    .is_some_and(|it| it == self.name && hygiene(it) == hygiene(self.name))
            {
                (*callee, self.count) = (self.path.clone(), self.count + 1);
            }
            visit_mut::visit_expr_call_mut(self, call);
        }
        fn visit_item_mut(&mut self, _: &mut syn::Item) {
            self.may_declare = true;
        }
        fn visit_stmt_macro_mut(&mut self, _: &mut syn::StmtMacro) {
            self.may_declare = true;
        }
    }
    let mentions: Vec<Ident> = syntax::identifiers(quote!(#(#statements)*));
    let mut calls = Calls { name, path, count: 0, may_declare: false };
    let mut statements: Vec<Stmt> = statements.to_vec();
    statements.iter_mut().for_each(|statement| calls.visit_stmt_mut(statement));
    let is_whole: bool = calls.count == mentions.iter().filter(|it| *it == name).count();
    (is_whole && calls.count > 0 && !calls.may_declare).then_some(statements)
}
