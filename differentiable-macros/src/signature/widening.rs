//! Which functions run their way forward with wider vectors, if all their slices are long.
//!
//! The whole body is compiled twice, as a loop alone would have to borrow the variables around it.
//! Its parameters must be numbers or slices of them: in the copy, LLVM no longer knows that a write
//! leaves a vector's header alone.

use super::Rule;
use crate::emit::{self, Vectorises, code};
use crate::{names, syntax};
use proc_macro2::{Span, TokenStream};
use syn::Type;

impl Rule {
    /// `statements` leave `value`, `shadow` and `pullback`.
    pub(super) fn widened(&self, vectorises: Vectorises, statements: TokenStream) -> TokenStream {
        let slices: Vec<_> = (self.values().into_iter().zip(&self.types))
            .filter(|(_, ty)| !self.is_number(ty))
            .map(|(value, ty)| self.is_slice(ty).then_some(value))
            .collect::<Option<_>>()
            .unwrap_or_default();
        if vectorises == Vectorises::Never || self.receiver.is_some() || slices.is_empty() {
            return statements;
        }
        let (span, runtime) = (Span::call_site(), names::runtime());
        let trips = code!(span => ::core::primitive::usize::MAX #(.min(#slices.len()))*);
        let trips = match vectorises {
            Vectorises::InForwardMode => {
                code!(span => if #runtime::Mode::is_forward(tape) { #trips } else { 0 })
            }
            _ => trips,
        };
        let widely =
            emit::widely(span, trips, code!(span => #statements (value, shadow, pullback)));
        code!(span => let (value, shadow, pullback) = #widely;)
    }

    fn is_slice(&self, ty: &Type) -> bool {
        let Type::Reference(reference) = syntax::ungrouped_type(ty) else { return false };
        matches!(&*reference.elem, Type::Slice(slice) if self.is_number(&slice.elem))
    }
}
