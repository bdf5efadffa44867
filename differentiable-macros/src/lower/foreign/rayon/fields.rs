//! Lets a chain's closures capture `model.field` in place of `model`, because each piece copies
//! the shadows of all that they capture.

use crate::lower::{Lowerer, desugar};
use crate::syntax;
use crate::tree::{Effects, Statement};
use std::collections::HashSet;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr as E, spanned::Spanned};

impl Lowerer {
    /// Puts `*borrow` in place of each such field, and returns `let borrow = &model.field;`.
    pub(super) fn borrow_fields(&mut self, chain: &mut E, effects: &mut Effects) -> Vec<Statement> {
        let mut bound = Bound::default();
        bound.visit_expr(chain);
        let mut fields = Fields { lowerer: self, bound: bound.0, borrows: Vec::new() };
        fields.visit_expr_mut(chain);
        let borrows = fields.borrows;
        let lowered = |statement| match statement {
            syn::Stmt::Local(local) => Some(self.local(&local, effects)),
            _ => None,
        };
        borrows.into_iter().filter_map(lowered).collect()
    }
}

/// The names that a chain declares, and so may not mean the variables outside it.
#[derive(Default)]
struct Bound(HashSet<String>);

impl Visit<'_> for Bound {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.0.insert(syntax::name(&binding.ident));
        visit::visit_pat_ident(self, binding);
    }

    /// A macro may declare any name that it is given.
    fn visit_macro(&mut self, call: &syn::Macro) {
        self.0.extend(syntax::identifiers(call.tokens.clone()).iter().map(syntax::name));
    }
}

struct Fields<'a> {
    lowerer: &'a mut Lowerer,
    bound: HashSet<String>,
    borrows: Vec<syn::Stmt>,
}

impl Fields<'_> {
    /// Whether `place` is a variable from outside the chain, or a path of fields in one.
    fn is_captured(&self, place: &E) -> bool {
        match place {
            E::Field(field) => self.is_captured(&field.base),
            E::Path(path) => {
                let is_bound = |name| self.bound.contains(&syntax::name(name));
                self.lowerer.resolve_path(path).is_some()
                    && !path.path.get_ident().is_some_and(is_bound)
            }
            _ => false,
        }
    }
}

impl VisitMut for Fields<'_> {
    fn visit_expr_mut(&mut self, expr: &mut E) {
        if !matches!(expr, E::Field(_)) || !self.is_captured(expr) {
            return visit_mut::visit_expr_mut(self, expr);
        }
        let name = self.lowerer.fresh_name(expr.span());
        self.borrows.push(desugar!(expr.span() => let #name = &#expr;));
        *expr = desugar!(expr.span() => (*#name));
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
