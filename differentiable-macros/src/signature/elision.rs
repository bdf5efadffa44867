//! Lifetimes that a signature leaves out. Some do not even show, as in `row: Row`.
//!
//! A derivative's signature leaves them out too, and rustc fills them in as it does for the function.
//! So what the derivative adds must not take part. A function pointer's type has an elision of its own,
//! which makes it the place to hide a lifetime in, or to give one to a type that hides it.

use crate::names;
use crate::syntax::types::may_hide;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Lifetime, Type, parse_quote, spanned::Spanned};

/// `ty`, with `lifetime` for each that it leaves out. No elision around it sees any of them.
pub(super) fn sealed(ty: impl ToTokens, lifetime: &Lifetime) -> TokenStream {
    let (runtime, span) = (names::runtime(), names::generated(ty.span()));
    quote_spanned!(span=> <fn(&#lifetime ()) -> *const (#ty) as #runtime::Elision>::Type)
}

/// Whether `ty` may have a lifetime other than that of a reference.
pub(super) fn has_inner_lifetime(ty: &Type, parameters: &[Ident]) -> bool {
    struct Search<'a>(&'a [Ident], bool);
    impl Visit<'_> for Search<'_> {
        fn visit_type(&mut self, ty: &Type) {
            self.1 |= matches!(ty, Type::Macro(_)) || may_hide(ty, self.0);
            match ty {
                Type::Reference(reference) => self.visit_type(&reference.elem),
                _ => visit::visit_type(self, ty),
            }
        }
        fn visit_lifetime(&mut self, _: &Lifetime) {
            self.1 = true;
        }
    }
    let mut search = Search(parameters, false);
    search.visit_type(ty);
    search.1
}

pub(super) fn may_borrow(ty: &Type, parameters: &[Ident]) -> bool {
    ty.to_token_stream().to_string().contains('&') || has_inner_lifetime(ty, parameters)
}

/// Gives `lifetime` to all that `ty` leaves out.
pub(super) fn name(ty: &mut Type, lifetime: &Lifetime, parameters: &[Ident]) {
    struct Namer<'a>(&'a Lifetime, &'a [Ident]);
    impl VisitMut for Namer<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                // Function types have their own elision.
                Type::FnPtr(_) => return,
                Type::Reference(reference) => {
                    reference.lifetime.get_or_insert_with(|| parse_quote!('_));
                }
                _ => {}
            }
            visit_mut::visit_type_mut(self, ty);
            if may_hide(ty, self.1) && super::can_annotate(ty) {
                *ty = Type::Verbatim(sealed(&*ty, self.0));
            }
        }
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            if lifetime.ident == "_" {
                lifetime.clone_from(self.0);
            }
        }
        fn visit_parenthesized_generic_arguments_mut(
            &mut self,
            _: &mut syn::ParenthesizedGenericArguments,
        ) {
        }
    }
    Namer(lifetime, parameters).visit_type_mut(ty);
}
