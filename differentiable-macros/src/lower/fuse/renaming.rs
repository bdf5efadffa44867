//! Gives the parameters of a closure names that hide nothing.

use crate::lower::Lowerer;
use crate::syntax;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{ExprClosure, Ident};

impl Lowerer {
    /// `None` if a name is used where its meaning is not clear.
    pub(super) fn with_new_parameters(&mut self, closure: &ExprClosure) -> Option<ExprClosure> {
        let mut parameters = Parameters(Vec::new());
        let mut renamed: ExprClosure = closure.clone();
        renamed.inputs.iter_mut().for_each(|input| parameters.visit_pat_mut(input));
        for old in parameters.0 {
            let new: Ident = self.fresh_name(old.span());
            let is_clear: bool = !syntax::is_capitalised(&syntax::name(&old));
            let mut renaming = Renaming { old, new, is_clear };
            renaming.visit_expr_closure_mut(&mut renamed);
            renaming.is_clear.then_some(())?;
        }
        Some(renamed)
    }
}

struct Parameters(Vec<Ident>);

impl VisitMut for Parameters {
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        self.0.push(binding.ident.clone());
        visit_mut::visit_pat_ident_mut(self, binding);
    }
}

struct Renaming {
    old: Ident,
    new: Ident,
    is_clear: bool,
}

impl Renaming {
    fn rename(&mut self, name: &mut Ident) {
        if syntax::name(name) == syntax::name(&self.old) {
            self.is_clear &= syntax::hygiene(name.span()) == syntax::hygiene(self.old.span());
            let span = self.new.span().located_at(name.span());
            *name = self.new.clone();
            name.set_span(span);
        }
    }
}

impl VisitMut for Renaming {
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        self.rename(&mut binding.ident);
        visit_mut::visit_pat_ident_mut(self, binding);
    }

    fn visit_expr_path_mut(&mut self, it: &mut syn::ExprPath) {
        if it.qself.is_none() && it.path.get_ident().is_some() {
            self.rename(&mut it.path.segments[0].ident);
        }
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_value_mut(self, field);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_pat_mut(self, field);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let names: Vec<Ident> = syntax::identifiers(call.to_token_stream());
        self.is_clear &= names.iter().all(|name| syntax::name(name) != syntax::name(&self.old));
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {
        self.is_clear = false;
    }
}
