//! The shadow: what travels beside a value of the type in a differentiated function.

use crate::input::{Field, Input, Variant, member_name};
use crate::parameters::Binding;
use crate::{checks, paths, syntax};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Ident, Member};

/// The most numbers that a shared reference carries a copy of.
const SMALL_FIELDS: usize = 8;

pub fn name(input: &Input) -> Ident {
    format_ident!("__{}Shadow", input.item.ident)
}

pub fn expand(input: &Input) -> TokenStream {
    let (runtime, name, self_type) = (paths::runtime(), name(input), input.self_type());
    let declared = input.shadow_parameters.declared(&quote!(#runtime::Live));
    let own_arguments = input.shadow_parameters.arguments();
    let shadow = quote!(#name #own_arguments);
    let owners = || input.fields().filter(|field| field.slot_index == field.index);
    let slots: Vec<_> = owners().map(Field::slot).collect();
    let types: Vec<_> = owners().map(|field| slot_type(input, field)).collect();

    let is_small = input.zero_variant().is_none()
        && slots.len() <= SMALL_FIELDS
        && input.fields().all(|field| syntax::is_primitive(&field.ty));
    let small = if is_small { quote!(Yes) } else { quote!(No) };
    // Asking a recursive field would be a cycle, and it has a pointer anyway.
    let pointers = if input.fields().any(|field| field.is_recursive) {
        quote!(true)
    } else {
        quote!(false #(|| <#types as #runtime::Shadow>::POINTERS)*)
    };
    let read_only = input.item.generics.lifetimes().next().is_none().then(|| {
        let declared =
            input.shadow_parameters.declared(&quote!(#runtime::Live + #runtime::ReadOnly));
        quote!(impl<#declared> #runtime::ReadOnly for #shadow {})
    });
    let fields = input.variants.iter().map(|variant| field_impls(input, variant, &shadow));
    let Binding { generics, arguments } = input.shadow_parameters.bind(
        &quote!(#runtime::Mirror),
        &quote!(Shadow),
        &quote!(#runtime::Live),
    );
    let (generics, _, where_clause) = generics.split_for_impl();

    let visits = visits(input);

    // `end` lets rustc see that a recursive shadow is `Sized` without looking at the others.
    quote! {
        #[allow(dead_code, unnameable_types, unreachable_pub)]
        pub struct #name<#declared> {
            #(#slots: #types,)*
            end: (),
        }
        #[doc(hidden)]
        impl #generics #runtime::Mirror for #self_type #where_clause {
            type Shadow = #name #arguments;
            const AUTHOR: #runtime::Author = #runtime::Author::User;
            #visits
        }
        impl<#declared> ::core::marker::Copy for #shadow {}
        impl<#declared> ::core::clone::Clone for #shadow {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<#declared> #runtime::Shadow for #shadow {
            type Small = #runtime::#small;
            type Floats = #runtime::Yes;
            type Real = #runtime::No;
            const POINTERS: ::core::primitive::bool = #pointers;
            const USER_DEFINED: ::core::primitive::bool = true;
            #[inline(always)]
            fn zero() -> Self {
                Self { #(#slots: #runtime::Shadow::zero(),)* end: () }
            }
            #[inline(always)]
            fn accumulate(&mut self, __other: Self) {
                #(#runtime::Shadow::accumulate(&mut self.#slots, __other.#slots);)*
            }
            #[inline(always)]
            fn duplicate(self, __tape: &#runtime::Either) -> Self {
                Self { #(#slots: #runtime::Shadow::duplicate(self.#slots, __tape),)* end: () }
            }
            #[inline]
            fn relocate(self, __collector: &mut #runtime::Collector<'_>) -> Self {
                Self { #(#slots: #runtime::Shadow::relocate(self.#slots, __collector),)* end: () }
            }
        }
        impl<#declared> #runtime::Live for #shadow {}
        impl<#declared> #runtime::Terminal for #shadow {}
        impl<#declared> #runtime::Varying for #shadow {}
        impl<#declared> #runtime::Derived for #shadow {}
        #read_only
        #(#fields)*
    }
}

/// The methods of `Mirror` that go through the fields, with which a clone is checked.
fn visits(input: &Input) -> TokenStream {
    let runtime = paths::runtime();
    let arms = |method: TokenStream, is_numbered: bool| -> TokenStream {
        let arm = |(number, variant): (u64, &Variant)| {
            let pattern = input.value_pattern(variant, "own");
            let number = is_numbered.then(|| quote!(__visitor.word(#number);));
            let calls = variant.fields.iter().map(|field| {
                let (judgement, binding) = (checks::judgement(input, field), field.binding("own"));
                quote!(#runtime::ShadowIf::<#judgement>::#method(#binding, __visitor);)
            });
            quote!(#pattern => { #number #(#calls)* })
        };
        (0..).zip(&input.variants).map(arm).collect()
    };
    if input.variants.is_empty() {
        return TokenStream::new();
    }
    let digests = arms(quote!(digest_field), input.variants.len() > 1);
    let tags = arms(quote!(tag_field), false);
    quote! {
        #[inline]
        fn digest_into(__this: &Self, __visitor: &mut #runtime::Digest) {
            match __this { #digests }
        }
        #[inline]
        fn tag_floats(__this: &mut Self, __visitor: &mut #runtime::Tags) {
            match __this { #tags }
        }
    }
}

fn slot_type(input: &Input, field: &Field) -> TokenStream {
    let (runtime, judgement) = (paths::runtime(), checks::judgement(input, field));
    let ty = input.shadow_parameters.substitute(&field.ty, &quote!(#runtime::Having), &name(input));
    quote!(<#ty as #runtime::ShadowIf<#judgement>>::Shadow)
}

fn field_impls(input: &Input, variant: &Variant, shadow: &TokenStream) -> TokenStream {
    let runtime = paths::runtime();
    let mut declared = input.shadow_parameters.declared(&quote!(#runtime::Live));
    let variant_key = if let Some(name) = &variant.name {
        let name = name.unraw().to_string();
        quote!({ #runtime::key(#name) })
    } else {
        declared.extend(quote!(const __VARIANT: ::core::primitive::u64));
        quote!(__VARIANT)
    };
    let field_impl = |member: &Member, part: TokenStream, offset: TokenStream| {
        let name = member_name(member);
        quote! {
            impl<#declared> #runtime::Field<#variant_key, { #runtime::key(#name) }, #part> for #shadow {
                const OFFSET: ::core::primitive::usize = #offset;
            }
        }
    };
    let fields = variant.fields.iter().map(|field| {
        let slot = field.slot();
        field_impl(
            &field.member,
            slot_type(input, field),
            quote!(::core::mem::offset_of!(Self, #slot)),
        )
    });
    let constant = |member| field_impl(member, quote!(#runtime::Cut), quote!(0));
    fields.chain(variant.constants.iter().map(constant)).collect()
}
