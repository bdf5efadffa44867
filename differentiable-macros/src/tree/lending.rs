//! Whether a parameter may give mutable access to something else.

use super::Lending;
use crate::syntax::types::{may_hide, mentions_any};
use crate::{syntax, vocabulary};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Ident, Type};

/// What the spelling of a type says. It misses a `&mut` behind one of the [`unclear_types`].
pub fn lending(ty: &Type) -> Lending {
    let holds_borrow = |ty: &Type| {
        let (tokens, text) = (ty.to_token_stream(), ty.to_token_stream().to_string());
        mentions_any(ty, &["mut", "FnOnce"])
            || syntax::identifiers(tokens).iter().any(|it| vocabulary::says_mut(&syntax::name(it)))
            || (text.contains('\'') && !text.contains("'static"))
    };
    match syntax::ungrouped_type(ty) {
        Type::Reference(reference) if reference.mutability.is_none() => Lending::No,
        Type::Reference(reference) if !holds_borrow(&reference.elem) => Lending::Itself,
        other if holds_borrow(other) => Lending::Parts,
        _ => Lending::No,
    }
}

/// The types in `ty` whose names may stand for a `&mut`, or for a struct that holds one.
pub fn unclear_types(ty: &Type, parameters: &[Ident]) -> Vec<Type> {
    struct Search<'a>(&'a [Ident], Vec<Type>);
    impl Visit<'_> for Search<'_> {
        fn visit_type(&mut self, ty: &Type) {
            let is_whole = || {
                !mentions_any(ty, &["_", "impl"]) && !ty.to_token_stream().to_string().contains('&')
            };
            match ty {
                Type::Reference(reference) if reference.mutability.is_none() => {}
                Type::FnPtr(_) | Type::ImplTrait(_) | Type::TraitObject(_) => {}
                _ if may_hide(ty, self.0) && is_whole() => self.1.push(ty.clone()),
                _ => visit::visit_type(self, ty),
            }
        }
    }
    let mut search = Search(parameters, Vec::new());
    search.visit_type(ty);
    search.1
}
