//! An impl of `Coordinates` makes its type differentiable. A blanket impl would overlap with those
//! for references.

use super::generated;
use crate::names;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ItemImpl;

pub(super) fn is_implemented_by(block: &ItemImpl) -> bool {
    let defines = |item: &syn::ImplItem| matches!(item, syn::ImplItem::Fn(it) if it.sig.ident == "set_coordinates");
    block.trait_.as_ref().and_then(|(path, _)| crate::syntax::segment(path, 0)).as_deref()
        == Some("Coordinates")
        && block.items.iter().any(defines)
}

pub(super) fn expand(block: &ItemImpl) -> TokenStream {
    let (rt, attributes, this) = (names::runtime(), generated(&block.attrs), &block.self_ty);
    let (parameters, _, bounds) = block.generics.split_for_impl();
    let numbers = quote!(<#this as #rt::Coordinates>::Numbers);
    let delegate = quote!(<#numbers as #rt::Differentiable>);
    let (shadow, tangent) =
        (quote!(#rt::Sealed<#rt::ShadowOf<#numbers>>), quote!(#delegate::TangentVector));
    quote! {
        #block
        #attributes
        impl #parameters #rt::Mirror for #this #bounds {
            type Shadow = #shadow;
            const AUTHOR: #rt::Author = #rt::Author::User;
            fn digest_into(this: &Self, digest: &mut #rt::Digest) {
                digest.part(&#rt::Coordinates::coordinates(this));
            }
        }
        #attributes
        impl #parameters #rt::Differentiable for #this #bounds {
            type TangentVector = #tangent;
            fn tangent_like<const ZERO: bool>(this: &Self) -> #tangent {
                #delegate::tangent_like::<ZERO>(&#rt::Coordinates::coordinates(this))
            }
            fn new_shadow(&self, tape: &#rt::Tape, _: bool) -> #shadow {
                #rt::Sealed(#delegate::new_shadow(&#rt::Coordinates::coordinates(self), tape, false))
            }
            fn seed_shadow(shadow: &mut #shadow, tangent: &#tangent) {
                #delegate::seed_shadow(&mut shadow.0, tangent);
            }
            fn read_shadow(shadow: &#shadow, tangent: &mut #tangent) {
                #delegate::read_shadow(&shadow.0, tangent);
            }
        }
        #attributes
        impl #parameters #rt::derived::Advance<#tangent> for #this #bounds {
            fn admits(this: &Self, direction: &#tangent) -> bool {
                <#numbers as #rt::derived::Advance<#tangent>>::admits(&#rt::Coordinates::coordinates(this), direction)
            }
            fn advance(this: &mut Self, direction: &#tangent, how: &mut impl #rt::derived::Combine) {
                let mut numbers = #rt::Coordinates::coordinates(this);
                <#numbers as #rt::derived::Advance<#tangent>>::advance(&mut numbers, direction, how);
                #rt::Coordinates::set_coordinates(this, numbers);
            }
        }
    }
}
