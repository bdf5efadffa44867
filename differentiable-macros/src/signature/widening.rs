//! Which functions run their way forward with wider vectors, if all their slices are long.
//!
//! The whole body is compiled twice, as a loop alone would have to borrow the variables around it.
//! In the copy, LLVM no longer knows that a write leaves a vector's header alone. So the parameters must
//! be numbers or slices of them.

use super::Rule;
use crate::names::code;
use crate::syntax;
use proc_macro2::{Span, TokenStream};
use syn::Type;

impl Rule {
    /// `statements` leave `value`, `shadow` and `pullback`.
    pub(super) fn widened(&self, vectorises: bool, statements: TokenStream) -> TokenStream {
        let parameters = || self.values().into_iter().zip(&self.types);
        let slices: Vec<_> =
            parameters().filter_map(|(value, ty)| element(ty).and(Some(value))).collect();
        let has_only_numbers =
            self.types.iter().all(|ty| self.is_number(element(ty).unwrap_or(ty)));
        if !vectorises || !has_only_numbers || self.receiver.is_some() || slices.is_empty() {
            return statements;
        }
        let span = Span::call_site();
        let trips = code!(span => ::core::primitive::usize::MAX #(.min(#slices.len()))*);
        let result = code!(span => (value, shadow, pullback));
        let widely = crate::codegen::widely(span, trips, code!(span => #statements #result));
        code!(span => let #result = #widely;)
    }
}

/// The `T` of `&[T]` or `&mut [T]`.
fn element(ty: &Type) -> Option<&Type> {
    let Type::Reference(reference) = syntax::ungrouped_type(ty) else { return None };
    if let Type::Slice(slice) = &*reference.elem { Some(&slice.elem) } else { None }
}
