//! Gives a slice its cells on entry, and not at each index.

use crate::names;
use crate::names::code;
use crate::tree::Parameter;
use proc_macro2::{Span, TokenStream};
use syn::visit::{self, Visit};
use syn::{Expr, Ident, Pat, Type};

/// `types` are those of the parameters after the receiver.
pub(super) fn prologue(parameters: &[Parameter], types: &[Type], body: &syn::Block) -> TokenStream {
    let mut indexed = Indexed::default();
    indexed.visit_block(body);
    let slices = parameters.iter().enumerate().rev().zip(types.iter().rev());
    let slices = slices.filter(|((_, parameter), ty)| {
        parameter.differentiated
            && matches!(ty, Type::Reference(reference) if matches!(*reference.elem, Type::Slice(_)))
            && matches!(&parameter.pattern, Pat::Ident(binding) if indexed.0.contains(&&binding.ident))
    });
    let statements = slices.map(|((position, _), _)| {
        let (shadow, value) = (names::shadow(position), names::argument(position));
        code!(Span::call_site() => let #shadow = #shadow.indexable(tape, &*#value);)
    });
    statements.collect()
}

/// The names that are followed by an index.
#[derive(Default)]
struct Indexed<'a>(Vec<&'a Ident>);

impl<'a> Visit<'a> for Indexed<'a> {
    fn visit_expr_index(&mut self, index: &'a syn::ExprIndex) {
        if let Expr::Path(base) = &*index.expr {
            self.0.extend(base.path.get_ident());
        }
        visit::visit_expr_index(self, index);
    }
}
