//! The derivative of an annotated `Clone` is an inherent rule, which wins over that of every type.

use super::implementation::{siblings, unmarked};
use super::members::Siblings;
use super::{Arguments, generated};
use crate::names;
use crate::signature::Owner;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{ImplItem, ItemImpl, parse_quote};

pub(super) fn expand(
    arguments: &Arguments,
    block: ItemImpl,
    owner: Owner,
    confirmation: Option<TokenStream>,
) -> TokenStream {
    let mut inherent: ItemImpl = block.clone();
    for item in &mut inherent.items {
        if let ImplItem::Fn(function) = item {
            function.vis = parse_quote!(pub);
        }
    }
    let Siblings { items, errors, .. } =
        siblings(arguments, &mut inherent, &Owner { implemented: None, ..owner });
    let (runtime, attributes, block) = (names::runtime(), generated(&block.attrs), unmarked(block));
    let (this, (parameters, _, bounds)) = (&block.self_ty, block.generics.split_for_impl());
    quote! {
        #errors #confirmation #block
        #attributes
        impl #parameters #this #bounds {
            #items
            fn __clone_is_not_hidden() {
                #runtime::same(Self::clone, <Self as ::core::clone::Clone>::clone);
            }
        }
    }
}
