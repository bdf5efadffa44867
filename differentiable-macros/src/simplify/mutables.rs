//! The names of a body that may stand for a `mut` variable or for a `&mut`, wherever they are bound.

use super::{Bound, names_in};
use crate::syntax;
use crate::tree::{self, Lending};
use syn::visit::{self, Visit};
use syn::{Expr, Ident, Pat, Type};

#[derive(Default)]
pub struct Mutables {
    names: Bound,
    /// The names that are bound to what cannot change.
    others: Bound,
}

impl Mutables {
    pub fn of(parameters: &[(&Pat, Option<&Type>)], body: &Expr) -> Self {
        let mut all = Self::default();
        for &(pattern, ty) in parameters {
            all.bind(pattern, ty.is_none_or(|ty| tree::lending(ty) != Lending::No));
        }
        all.visit_expr(body);
        all
    }

    /// One that is bound outside the body may be anything.
    pub fn has(&self, name: &Ident) -> bool {
        let name: String = syntax::name(name);
        self.names.0.contains(&name) || !self.others.0.contains(&name)
    }

    fn bind(&mut self, pattern: &Pat, may_lend: bool) {
        let may_lend: bool = match pattern {
            Pat::Type(typed) => tree::lending(&typed.ty) != Lending::No,
            _ => may_lend,
        };
        let is_mutable: bool = may_lend || names_in(pattern).iter().any(|word| word == "mut");
        (if is_mutable { &mut self.names } else { &mut self.others }).visit_pat(pattern);
    }

    fn bind_to(&mut self, pattern: &Pat, value: &Expr) {
        self.visit_expr(value);
        let lends = |word: &String| word == "mut" || self.names.0.contains(word);
        self.bind(pattern, names_in(value).iter().any(lends));
    }
}

impl Visit<'_> for Mutables {
    fn visit_local(&mut self, local: &syn::Local) {
        match &local.init {
            Some(init) if init.diverge.is_none() => self.bind_to(&local.pat, &init.expr),
            _ => visit::visit_local(self, local),
        }
    }
    fn visit_expr_for_loop(&mut self, it: &syn::ExprForLoop) {
        self.bind_to(&it.pat, &it.expr);
        self.visit_block(&it.body);
    }
    fn visit_pat(&mut self, pattern: &Pat) {
        self.bind(pattern, true);
    }
    fn visit_item(&mut self, _: &syn::Item) {}
}
