//! What the code around a variable tells about mutable access to it, where no type does.

use super::Parameter;
use crate::syntax;
use crate::tree::Lending;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, Local, Pat, Stmt};

/// A parameter that is written through without being `mut` must lend. What stays unclear is left for
/// rustc to check.
pub(super) fn judged(parameter: &Parameter, body: &Expr) -> Parameter {
    let pattern =
        if let Pat::Type(typed) = &parameter.pattern { &typed.pat } else { &parameter.pattern };
    let is_written = || match pattern {
        Pat::Ident(binding) if binding.mutability.is_none() && parameter.lending == Lending::No => {
            let mut search = Writes(&binding.ident, false);
            search.visit_expr(body);
            search.1
        }
        _ => false,
    };
    if parameter.lending == Lending::Parts || (!parameter.unclear_types.is_empty() && is_written())
    {
        return Parameter {
            lending: Lending::Parts,
            unclear_types: Vec::new(),
            ..parameter.clone()
        };
    }
    parameter.clone()
}

/// For `let mut f = || ..`, the statements before the last of `rest` that uses `f`. The closure is
/// alive in them, so it has no `&mut` to the whole of a variable that they mention.
pub(super) fn used_beside(local: &Local, rest: &[Stmt]) -> TokenStream {
    let (Pat::Ident(name), Some(Expr::Closure(closure))) =
        (&local.pat, local.init.as_ref().map(|init| &*init.expr))
    else {
        return TokenStream::new();
    };
    if name.mutability.is_none() || closure.capture.is_some() {
        return TokenStream::new();
    }
    let uses =
        |statement: &Stmt| syntax::identifiers(statement.to_token_stream()).contains(&name.ident);
    let last = rest.iter().rposition(uses).unwrap_or_default();
    let mut names = Names::default();
    rest[..last].iter().for_each(|statement| names.visit_stmt(statement));
    names
        .used
        .iter()
        .filter(|name| !names.bound.contains(name))
        .map(ToTokens::to_token_stream)
        .collect()
}

#[derive(Default)]
struct Names<'a> {
    used: Vec<&'a Ident>,
    bound: Vec<&'a Ident>,
}

impl<'a> Visit<'a> for Names<'a> {
    fn visit_expr_path(&mut self, path: &'a syn::ExprPath) {
        self.used.extend(path.path.get_ident());
    }

    fn visit_pat_ident(&mut self, binding: &'a syn::PatIdent) {
        self.bound.push(&binding.ident);
    }
}

struct Writes<'a>(&'a Ident, bool);

impl Visit<'_> for Writes<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let place = match expr {
            Expr::Assign(assign) => Some(&assign.left),
            Expr::Binary(binary) if syntax::is_assigning(binary.op) => Some(&binary.left),
            Expr::Reference(borrow) if borrow.mutability.is_some() => Some(&borrow.expr),
            Expr::MethodCall(call) if syntax::name(&call.method).ends_with("_mut") => {
                Some(&call.receiver)
            }
            _ => None,
        };
        self.1 |= place.and_then(|place| syntax::root_name(place)) == Some(self.0);
        visit::visit_expr(self, expr);
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
