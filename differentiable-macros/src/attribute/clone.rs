//! The derivative of an annotated `Clone` is an inherent rule, which wins over that of every type.

use super::implementation::{siblings, unmarked};
use super::members::Siblings;
use super::{Arguments, generated};
use crate::signature::Owner;
use crate::{names, syntax};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{ImplItem, ItemImpl, parse_quote};

pub(super) fn expand(
    arguments: &Arguments,
    block: ItemImpl,
    owner: Owner,
    confirmation: Option<TokenStream>,
) -> TokenStream {
    // No bit of the clone would show it, so a `Vec`'s rule would take that for a copy.
    let names: Vec<syn::Ident> = syntax::identifiers(quote!(#block));
    let cut = names
        .iter()
        .find(|name| *name == "without_derivative" || *name == "with_adjoint")
        .map(|name| {
            let message: String = format!(
                "cannot differentiate `{name}` in a `Clone`: move it to a method of its own"
            );
            syn::Error::new(name.span(), message).into_compile_error()
        });
    let mut inherent: ItemImpl = block.clone();
    for item in &mut inherent.items {
        if let ImplItem::Fn(function) = item {
            function.vis = parse_quote!(pub);
        }
    }
    let Siblings { rules, items, errors, .. } =
        siblings(arguments, &mut inherent, &Owner { implemented: None, ..owner });
    let (runtime, attributes, block) = (names::runtime(), generated(&block.attrs), unmarked(block));
    let (this, (parameters, _, bounds)) = (&block.self_ty, block.generics.split_for_impl());
    quote! {
        #cut #errors #confirmation #block
        #attributes
        impl #parameters #this #bounds {
            #rules
            #items
            fn __clone_is_not_hidden() {
                #runtime::same(Self::clone, <Self as ::core::clone::Clone>::clone);
            }
        }
    }
}
