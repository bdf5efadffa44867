//! What the macro can tell of the type of a value.

use crate::source::{Scope, Type};
use crate::syntax;

#[derive(Clone, Default)]
pub struct Known {
    /// It may rest on the crate's text, so only code that rustc confirms may count on it.
    pub ty: Type,
    /// The function's own syntax shows that it is a float, or a slice or an array of floats.
    pub is_numeric: bool,
    /// It is not the open type of a literal, which later code may still settle.
    pub is_settled: bool,
    /// The integer that it is.
    pub literal: Option<usize>,
}

impl Known {
    pub fn of_type(ty: &syn::Type, scope: &Scope) -> Self {
        let is_float = |ty: &syn::Type| {
            let name: String = quote::quote!(#ty).to_string();
            crate::vocabulary::is_float_type(&name)
                || (name != "Self" && scope.iter().any(|it| it.0 == name && it.1.float().is_some()))
        };
        let referent: &syn::Type = match syntax::ungrouped_type(ty) {
            syn::Type::Reference(reference) => syntax::ungrouped_type(&reference.elem),
            other => other,
        };
        let is_numeric: bool = match referent {
            syn::Type::Slice(syn::TypeSlice { elem, .. })
            | syn::Type::Array(syn::TypeArray { elem, .. }) => is_float(elem),
            _ => is_float(ty),
        };
        Self {
            ty: Type::written(ty, scope),
            is_numeric,
            literal: None,
            is_settled: !syntax::types::mentions_any(ty, &["_"]),
        }
    }
}
