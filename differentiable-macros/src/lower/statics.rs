//! A derivative has a copy of each item in its function, and two copies of a `static` would differ.

use crate::{syntax, vocabulary};
use syn::visit::{self, Visit};

pub(super) const DUPLICATED: &str =
    "the derivative would get its own copy of this `static`: move it out of the function";

/// An error for each `static` in `item` that may change. A table of numbers or a string cannot.
pub(super) fn with_state(item: &syn::Item) -> Vec<syn::Error> {
    let mut search = Statics(Vec::new());
    search.visit_item(item);
    search.0
}

struct Statics(Vec<syn::Error>);

impl Visit<'_> for Statics {
    fn visit_item_static(&mut self, item: &syn::ItemStatic) {
        if matches!(item.mutability, syn::StaticMutability::Mut(_)) || !is_data(&item.ty) {
            self.0.push(syn::Error::new_spanned(item, DUPLICATED));
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if syntax::segment(&call.path, 0).is_some_and(|name| name == "thread_local") {
            self.0.push(syn::Error::new_spanned(call, DUPLICATED));
        }
    }
}

fn is_data(ty: &syn::Type) -> bool {
    struct Names(bool);
    impl Visit<'_> for Names {
        fn visit_path_segment(&mut self, segment: &syn::PathSegment) {
            let name = syntax::name(&segment.ident);
            self.0 &= vocabulary::is_float_type(&name) || vocabulary::is_inert_type(&name);
            visit::visit_path_segment(self, segment);
        }

        /// The length of an array.
        fn visit_expr(&mut self, _: &syn::Expr) {}
    }
    let mut names = Names(true);
    names.visit_type(ty);
    names.0
}
