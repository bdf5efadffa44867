//! The derivative of an annotated `Clone` is an inherent rule, which wins over that of every type.

use super::implementation::{siblings, unmarked};
use super::members::Siblings;
use super::{Arguments, generated};
use crate::signature::Owner;
use crate::source::{self, Declaration};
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
    let bodies = block
        .items
        .iter()
        .filter_map(|it| if let ImplItem::Fn(it) = it { Some(&it.block) } else { None });
    let callees: Vec<syn::Ident> = bodies.flat_map(syntax::callees).collect();
    let may_cut = |name: &&syn::Ident| {
        *name == "without_derivative"
            || *name == "with_adjoint"
            || (*name != "clone"
                && *name != "clone_from"
                && source::declares(Declaration::Spelling, "without_derivative")
                && source::declares(Declaration::Function, &syntax::name(name)))
    };
    let cut = callees.iter().find(may_cut).map(|name| {
            let message: String = format!(
                "cannot differentiate `{name}` in a `Clone`, where it may cut a derivative off: move it to a method of \
                 its own, or remove the attribute if the clone is a copy"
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
