//! The impl of `Differentiable`.

use crate::input::{Field, Input};
use crate::{checks, paths, tangent};
use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(input: &Input) -> TokenStream {
    let (library, runtime, derived) = (paths::library(), paths::runtime(), paths::derived());
    let part = |field: &Field| {
        let (ty, judgement, storage) = (&field.ty, checks::judgement(input, field), field.storage);
        quote!(<#ty as #derived::Part<#judgement, #storage>>)
    };

    let (mut like, mut shadow, mut seed, mut read) = (quote!(), quote!(), quote!(), quote!());
    let mut clear = quote!();
    for variant in &input.variants {
        let value = input.value_pattern(variant, "field");
        let tangent = input.tangent_pattern(variant, "field");
        let parts: Vec<_> = variant.fields.iter().map(part).collect();
        let slots: Vec<_> = variant.fields.iter().map(Field::slot).collect();
        let fields: Vec<_> = variant.fields.iter().map(|field| field.binding("field")).collect();
        let literal = input.tangent_literal(variant, |field| {
            let (part, binding) = (part(field), field.binding("field"));
            quote!(#part::tangent_like::<__ZERO>(#binding))
        });
        like.extend(quote!(#value => #literal,));
        let old = input.tangent_pattern(variant, "old");
        let olds = variant.fields.iter().map(|field| field.binding("old"));
        clear.extend(quote!((#value, #old) => { #(#parts::clear_tangent(#fields, #olds);)* }));
        shadow.extend(quote! {
            #value => { #(__shadow.#slots = #parts::new_shadow(#fields, __tape, __frozen);)* }
        });
        seed.extend(
            quote!(#tangent => { #(#parts::seed_shadow(&mut __shadow.#slots, #fields);)* }),
        );
        read.extend(quote!(#tangent => { #(#parts::read_shadow(&__shadow.#slots, #fields);)* }));
    }
    let name = &input.tangent_name;
    let default_arm = input.zero_variant().map(|zero| quote!(#name::#zero => {}));
    // A reference to an enum without variants does not count as empty.
    let star = input.variants.is_empty().then(|| quote!(*));

    let (mut generics, tangent) = tangent::bind(input);
    // A parameter that only the signature of a function field names is in the shadow alone.
    for syn::TypeParam { ident, .. } in input.item.generics.type_params() {
        let ty: syn::Type = syn::parse_quote!(#ident);
        if input.shadow_parameters.name_of(&ty).is_some()
            && input.tangent_parameters.name_of(&ty).is_none()
        {
            generics.make_where_clause().predicates.push(syn::parse_quote!(#ty: #runtime::Mirror));
        }
    }
    let (generics, _, where_clause) = generics.split_for_impl();
    let self_type = input.self_type();
    let (shadow_type, tangent_type) = (
        quote!(<Self as #runtime::Mirror>::Shadow),
        quote!(<Self as #library::Differentiable>::TangentVector),
    );
    quote! {
        #[automatically_derived]
        #[allow(unreachable_code, unreachable_patterns)]
        impl #generics #library::Differentiable for #self_type #where_clause {
            type TangentVector = #tangent;
            #[inline]
            fn tangent_like<const __ZERO: ::core::primitive::bool>(__this: &Self) -> #tangent_type {
                match #star __this { #like }
            }
            #[inline]
            fn clear_tangent(__this: &Self, __tangent: &mut #tangent_type) {
                match (__this, __tangent) {
                    #clear
                    (_, __tangent) => *__tangent = #library::Differentiable::zero_tangent(__this),
                }
            }
            #[inline]
            fn new_shadow(&self, __tape: &#runtime::Tape, __frozen: ::core::primitive::bool) -> #shadow_type {
                let mut __shadow: #shadow_type = #runtime::Shadow::zero();
                match #star self { #shadow }
                __shadow
            }
            #[inline]
            fn seed_shadow(__shadow: &mut #shadow_type, __tangent: &#tangent_type) {
                match __tangent { #seed #default_arm }
            }
            #[inline]
            fn read_shadow(__shadow: &#shadow_type, __tangent: &mut #tangent_type) {
                match __tangent { #read #default_arm }
            }
        }
    }
}
