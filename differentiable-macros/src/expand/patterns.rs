//! Declares the variables of a pattern.

use super::Expander;
use super::marks::{unmark, unmark_string, unmarked};
use crate::source::{self, Declaration};
use crate::syntax;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Macro, Pat};

impl Expander {
    /// A pattern that always matches, in which a name is a variable however it is spelled.
    pub(super) fn bind(&mut self, pattern: &mut Pat) {
        Binder { first: self.variables.count(), expander: self, may_fail: false }
            .visit_pat_mut(pattern);
    }

    pub(super) fn bind_refutable(&mut self, pattern: &mut Pat) {
        Binder { first: self.variables.count(), expander: self, may_fail: true }
            .visit_pat_mut(pattern);
    }
}

struct Binder<'a> {
    expander: &'a mut Expander,
    /// The number of the pattern's first variable.
    first: usize,
    may_fail: bool,
}

impl VisitMut for Binder<'_> {
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        let name: String = unmarked(&binding.ident);
        let is_bare: bool =
            binding.by_ref.is_none() && binding.mutability.is_none() && binding.subpat.is_none();
        let may_be_constant =
            || syntax::is_capitalised(&name) || source::declares(Declaration::Constant, &name);
        if name == "None" {
            unmark(&mut binding.ident);
        } else if self.may_fail && is_bare && may_be_constant() {
            self.expander.variables.declare_doubtful(&mut binding.ident);
        } else {
            self.expander.variables.declare("", &mut binding.ident, self.first);
        }
        binding.subpat.iter_mut().for_each(|(_, inner)| self.visit_pat_mut(inner));
    }

    fn visit_pat_or_mut(&mut self, cases: &mut syn::PatOr) {
        let outer: bool = std::mem::replace(&mut self.may_fail, true);
        visit_mut::visit_pat_or_mut(self, cases);
        self.may_fail = outer;
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        visit_mut::visit_field_pat_mut(self, field);
        field.colon_token.get_or_insert_default();
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expander.visit_expr_mut(expr);
    }

    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        self.expander.visit_type_mut(ty);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        self.expander.visit_macro_mut(call);
    }

    fn visit_ident_mut(&mut self, name: &mut Ident) {
        unmark(name);
    }

    fn visit_lit_str_mut(&mut self, text: &mut syn::LitStr) {
        unmark_string(text);
    }
}
