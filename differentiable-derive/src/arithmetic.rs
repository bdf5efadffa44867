//! The tangent's impls of `Tangent` and of the operators.

use crate::input::{Input, Variant, member_name};
use crate::{paths, tangent};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

pub fn tangent_impl(input: &Input) -> TokenStream {
    let (library, derived) = (paths::library(), paths::derived());
    let tangent = quote!(#library::Tangent);
    let header = if input.is_own_tangent {
        let (generics, self_type) = tangent::bind(input);
        let (generics, _, where_clause) = generics.split_for_impl();
        quote!(impl #generics #tangent for #self_type #where_clause)
    } else {
        let (name, arguments) = (&input.tangent_name, input.tangent_parameters.arguments());
        let declared = input.tangent_parameters.declared(&tangent);
        quote!(impl<#declared> #tangent for #name #arguments)
    };

    let (mut agree, mut read, mut update, mut shape) = (quote!(), quote!(), quote!(), quote!());
    let (mut default, mut take_shape) = (quote!(), quote!());
    for variant in &input.variants {
        let left = input.tangent_pattern(variant, "this");
        let right = input.tangent_pattern(variant, "other");
        let this: Vec<_> = variant.fields.iter().map(|field| field.binding("this")).collect();
        let other: Vec<_> = variant.fields.iter().map(|field| field.binding("other")).collect();
        let (title, names) = labels(input, variant);
        let (some, none) =
            (quote!(::core::option::Option::Some), quote!(::core::option::Option::None));
        let nones = other.iter().map(|_| &none);
        let partners = quote! {
            let (#(#other,)*) = match __other {
                #some(#right) => (#(#some(#other),)*),
                _ => (#(#nones,)*),
            };
        };
        agree.extend(quote! {
            (#left, #right) => true #(&& #tangent::shapes_agree(#this, #other, __symmetric))*,
        });
        read.extend(quote! {
            #left => { #partners #(#tangent::read_floats(#this, #other, __read);)* }
        });
        update.extend(quote! {
            #left => { #partners #(#tangent::update_floats(#this, #other, __how);)* }
        });
        shape.extend(quote! {
            #left => #derived::Shape::Fields(#title, ::core::convert::From::from([#((#names, #tangent::shape_of(#this))),*])),
        });
        default = input.tangent_literal(variant, |_| quote!(#tangent::default_tangent()));
    }
    if let Some(zero) = input.zero_variant() {
        let title = zero.to_string();
        default = quote!(Self::#zero);
        agree.extend(quote! {
            (Self::#zero, _) => true,
            _ => __symmetric && ::core::matches!(__other, Self::#zero),
        });
        take_shape = quote! {
            if let (Self::#zero, ::core::option::Option::Some(__other)) = (&*__this, __other) {
                #derived::take_shape(__this, __other);
            }
        };
        read.extend(quote!(Self::#zero => {}));
        update.extend(quote!(Self::#zero => {}));
        shape.extend(quote!(Self::#zero => #derived::Shape::Fields(#title, #derived::Vec::new()),));
    }

    let other = quote!(__other: ::core::option::Option<&Self>);
    let primitive = quote!(::core::primitive);
    quote! {
        #[automatically_derived]
        #[allow(unreachable_patterns)]
        #header {
            #[inline]
            fn default_tangent() -> Self {
                #default
            }
            #[inline]
            fn shapes_agree(__this: &Self, __other: &Self, __symmetric: #primitive::bool) -> #primitive::bool {
                match (__this, __other) { #agree }
            }
            #[inline]
            fn read_floats<__S: #library::Scalar>(__this: &Self, #other, __read: &mut impl ::core::ops::FnMut(__S, __S)) {
                match __this { #read }
            }
            #[inline]
            fn update_floats(__this: &mut Self, #other, __how: &mut impl #derived::Combine) {
                #take_shape
                match __this { #update }
            }
            #[inline]
            fn shape_of(__this: &Self) -> #derived::Shape {
                match __this { #shape }
            }
        }
    }
}

/// The names of a variant and its fields, as a description of a shape gives them.
fn labels(input: &Input, variant: &Variant) -> (String, Vec<String>) {
    let title = variant.name.as_ref().unwrap_or(&input.item.ident).to_string();
    (title, variant.fields.iter().map(|field| member_name(&field.member)).collect())
}

pub fn operators(input: &Input) -> TokenStream {
    let library = paths::library();
    let (tangent, ops) = (quote!(#library::Tangent), quote!(::core::ops));
    let declared = input.tangent_parameters.declared(&tangent);
    let (name, arguments) = (&input.tangent_name, input.tangent_parameters.arguments());
    let ty = quote!(#name #arguments);

    let (none, scalar) = (quote!(), quote!(__Factor: #library::Scalar));
    let binary = [
        ("Add", &none, quote!(Self), quote!(add_tangent(self, &__other))),
        ("Add", &none, quote!(&Self), quote!(add_tangent(self, __other))),
        ("Sub", &none, quote!(Self), quote!(subtract_tangent(self, &__other))),
        ("Sub", &none, quote!(&Self), quote!(subtract_tangent(self, __other))),
        // One impl for all scalars, so that the type of a product with a literal is known at once.
        ("Mul", &scalar, quote!(__Factor), quote!(scale_tangent(self, __other))),
    ];
    let binary = binary.map(|(operator, parameter, operand, call)| {
        let (pure, assigning) = (format_ident!("{operator}"), format_ident!("{operator}Assign"));
        let method = format_ident!("{}", operator.to_lowercase());
        let assign = format_ident!("{method}_assign");
        quote! {
            impl<#declared #parameter> #ops::#assigning<#operand> for #ty {
                #[inline]
                #[track_caller]
                fn #assign(&mut self, __other: #operand) {
                    #tangent::#call;
                }
            }
            impl<#declared #parameter> #ops::#pure<#operand> for #ty {
                type Output = Self;
                #[inline]
                #[track_caller]
                fn #method(mut self, __other: #operand) -> Self {
                    #ops::#assigning::#assign(&mut self, __other);
                    self
                }
            }
        }
    });
    quote! {
        #(#binary)*
        impl<#declared> #ops::Neg for #ty {
            type Output = Self;
            #[inline]
            fn neg(mut self) -> Self {
                #tangent::negate_tangent(&mut self);
                self
            }
        }
        impl<#declared> ::core::default::Default for #ty {
            #[inline]
            fn default() -> Self {
                #tangent::default_tangent()
            }
        }
    }
}
