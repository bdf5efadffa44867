//! Rewrites a body into one that means the same, and whose derivative is a plain loop.
//!
//! A call of a closure, or an item of a chain that is not fused, costs some twenty times an operator.

mod arrays;
mod chains;
mod closures;
mod escapes;
mod mutables;
mod unroll;
mod vectors;

use crate::passes::{Pass, Passes};
use crate::syntax;
use mutables::Mutables;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Type};

/// `parameters` come with their types, if those are not in their patterns.
pub fn simplify<'a>(
    parameters: impl Iterator<Item = (&'a Pat, Option<&'a Type>)>,
    result: Option<&Type>,
    body: &mut Expr,
) {
    let parameters: Vec<(&Pat, Option<&Type>)> = parameters.collect();
    closures::inline(&Mutables::of(&parameters, body), body);
    chains::join(body);
    escapes::copy_references(&parameters, result, body);
    vectors::spell_out(parameters.into_iter(), result, body);
    if Passes::chosen().is_ok_and(|passes| passes.has(Pass::Unroll)) {
        arrays::fill_in_loops(body);
        unroll::unroll(body);
    }
}

/// The names that patterns bind, each as often as it is bound.
#[derive(Default)]
struct Bound(Vec<String>);

impl Visit<'_> for Bound {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.0.push(syntax::name(&binding.ident));
        visit::visit_pat_ident(self, binding);
    }
}

/// The name of `let name = ..`.
fn only_name(pattern: &Pat) -> Option<&syn::PatIdent> {
    let Pat::Ident(binding) = pattern else { return None };
    (binding.by_ref.is_none() && binding.subpat.is_none()).then_some(binding)
}

fn is_variable(expr: &Expr, name: &syn::Ident) -> bool {
    let Expr::Path(syn::ExprPath { qself: None, path, .. }) = expr else { return false };
    path.get_ident()
        .is_some_and(|it| it == name && syntax::hygiene(it.span()) == syntax::hygiene(name.span()))
}

fn names_in(code: impl quote::ToTokens) -> Vec<String> {
    syntax::identifiers(code.into_token_stream()).iter().map(syntax::name).collect()
}
