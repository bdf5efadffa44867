//! The definition of the tangent type.

use crate::input::{Field, Input, Storage, Variant, member_name};
use crate::parameters::Binding;
use crate::{checks, paths, syntax};
use darling::ast::Style;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Member, Type};

/// The traits that every tangent has, which `derive(..)` may list again.
const ALWAYS_IMPLEMENTED: &[&str] = &["Clone", "Debug", "Default", "PartialEq"];

pub fn definition(input: &Input) -> TokenStream {
    let (library, name, visibility) = (paths::library(), &input.tangent_name, &input.item.vis);
    let declared = input.tangent_parameters.declared(&quote!(#library::Tangent));
    let documentation = format!("The tangent of [`{}`].", input.item.ident);
    let non_exhaustive = input.item.attrs.iter().filter(|a| a.path().is_ident("non_exhaustive"));
    let derives = input.tangent_derives.iter().filter(|path| {
        let last = path.segments.last();
        !last.is_some_and(|last| ALWAYS_IMPLEMENTED.iter().any(|name| last.ident == name))
    });
    let variants = input.variants.iter().map(|variant| variant_definition(input, variant));
    let item = match input.zero_variant() {
        Some(zero) => quote! {
            enum #name<#declared> {
                #(#variants,)*
                /// The default: a zero that fits every variant.
                #zero,
            }
        },
        None => quote!(struct #name<#declared> #(#variants)*),
    };
    quote! {
        #[doc = #documentation]
        #[derive(::core::clone::Clone, ::core::fmt::Debug, ::core::cmp::PartialEq, #(#derives),*)]
        #[allow(dead_code, nonstandard_style, private_interfaces, unreachable_pub)]
        #[allow(clippy::all, clippy::pedantic, clippy::derive_partial_eq_without_eq)]
        #(#non_exhaustive)*
        #visibility #item
    }
}

/// The generics of an impl for the user's type that needs its tangent, and that tangent.
pub fn bind(input: &Input) -> (syn::Generics, TokenStream) {
    let (library, name) = (paths::library(), &input.tangent_name);
    let (differentiable, tangent) = (quote!(#library::Differentiable), quote!(#library::Tangent));
    if input.is_own_tangent {
        let own = |ty: &Type| quote!(#differentiable<TangentVector = #ty> + #tangent);
        let mut generics = input.shadow_parameters.bind_each(own);
        if generics.type_params().next().is_some() {
            generics.make_where_clause().predicates.push(syn::parse_quote! {
                Self: ::core::clone::Clone + ::core::fmt::Debug + ::core::cmp::PartialEq + 'static
            });
        }
        return (generics, input.self_type());
    }
    let Binding { generics, arguments } =
        input.tangent_parameters.bind(&differentiable, &quote!(TangentVector), &tangent);
    (generics, quote!(#name #arguments))
}

fn variant_definition(input: &Input, variant: &Variant) -> TokenStream {
    let fields = variant.fields.iter().map(|field| {
        let documentation = format!("The tangent of field `{}`.", member_name(&field.member));
        let (visibility, ty) = (&field.visibility, field_type(input, field));
        match &field.member {
            Member::Named(name) => quote!(#[doc = #documentation] #visibility #name: #ty),
            Member::Unnamed(_) => quote!(#[doc = #documentation] #visibility #ty),
        }
    });
    let body = match variant.style {
        Style::Struct => quote!({ #(#fields),* }),
        Style::Tuple => quote!((#(#fields),*)),
        Style::Unit => quote!(),
    };
    match &variant.name {
        Some(name) => {
            let documentation = format!("The tangent of variant `{name}`.");
            quote!(#[doc = #documentation] #name #body)
        }
        None if variant.style == Style::Struct => body,
        None => quote!(#body;),
    }
}

pub fn field_type(input: &Input, field: &Field) -> TokenStream {
    let (derived, ty) = (paths::derived(), &field.ty);
    let tangent_of = |ty: &Type| match input.tangent_parameters.name_of(ty) {
        Some(name) => quote!(#name),
        None if syntax::is_one_of(ty, syntax::FLOATS) => quote!(#ty),
        None => {
            let ty = input.tangent_parameters.substitute(
                ty,
                &quote!(#derived::Along),
                &input.tangent_name,
            );
            let probe = checks::probe(input, field);
            quote!(#derived::TangentOf<#ty, #probe>)
        }
    };
    let element = syntax::contents(ty, &["Option", "Vec"]).map(tangent_of);
    match (field.storage, element) {
        (Storage::InOptionalBox, element) => {
            quote!(::core::option::Option<#derived::Box<#element>>)
        }
        (Storage::InBox, _) => {
            let whole = tangent_of(ty);
            quote!(#derived::Box<#whole>)
        }
        (_, Some(element)) if field.is_recursive && syntax::contents(ty, &["Vec"]).is_some() => {
            quote!(#derived::Vec<#element>)
        }
        (Storage::Inline, _) => tangent_of(ty),
    }
}
