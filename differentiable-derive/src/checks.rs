//! The mistakes that only the compiler can find, each turned into one error.

use crate::input::{Field, Input, member_name};
use crate::{opaque, paths, syntax};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericArgument, Member, PathArguments, Type, Visibility};

pub fn expand(input: &Input) -> TokenStream {
    let fields = input.fields().filter_map(|field| check_field(input, field));
    let objects = input.opaque_fields().filter_map(|field| check_object(input, field));
    let mut all = input.fields().chain(input.opaque_fields());
    let no_drop = all.any(|field| may_hold_mutable(&field.ty)).then(|| no_drop(input));
    let no_drop = no_drop.or_else(|| nothing_implicit(input));
    let (hiders, private_fields) = (hiders(input), private_fields(input));
    quote!(#(#fields)* #(#objects)* #no_drop #hiders #private_fields)
}

/// Where a field is private, `value.field` may mean that of the type that `value` derefs to.
fn private_fields(input: &Input) -> Option<TokenStream> {
    let (runtime, derived, self_type) = (paths::runtime(), paths::derived(), input.self_type());
    let check = |(position, field): (usize, &syn::Field)| {
        let member: Member = field.ident.clone().map_or(position.into(), Member::Named);
        // Where the two shadows differ and both have floats, a use of the wrong one is refused.
        let own = input.fields().find(|it| {
            it.member == member && !syntax::is_discrete(&it.ty) && !syntax::is_phantom(&it.ty)
        });
        let shadow: TokenStream = own.map_or(quote!(_), |own| {
            let (ty, judgement) = (&own.ty, judgement(input, own));
            quote!(<#ty as #runtime::ShadowIf<#judgement>>::Shadow)
        });
        let (name, span) = (
            member_name(&member),
            Span::call_site()
                .located_at(field.ident.as_ref().map_or(field.ty.span(), syn::Ident::span)),
        );
        let ask: TokenStream = if own.is_some() { quote!(has_this) } else { quote!(has_any) };
        quote_spanned! {span=>
            let hides = #derived::InTarget::<#self_type, { #runtime::key(#name) }, #shadow>::NEW.#ask();
            OwnField::check(question(hides).judgement());
        }
    };
    let syn::Data::Struct(data) = &input.item.data else { return None };
    let private =
        data.fields.iter().enumerate().filter(|(_, it)| !matches!(it.vis, Visibility::Public(_)));
    let checks: Vec<_> = private.map(check).collect();
    let (mirror, live) = (quote!(#runtime::Mirror), quote!(#runtime::Live));
    let generics = input.shadow_parameters.bind(&mirror, &quote!(Shadow), &live).generics;
    let (generics, _, where_clause) = generics.split_for_impl();
    (!checks.is_empty()).then(|| {
        quote! {
            #[allow(dead_code, unused_imports)]
            fn __private_fields #generics(_: &#self_type) #where_clause {
                use #runtime::{prelude::*, question};
                use #derived::{NoneInTarget as _, NotInTarget as _};
                #[diagnostic::on_unimplemented(
                    message = "cannot differentiate a private field whose struct derefs to a field of the same name",
                    label = "in another module, this name means the other field",
                    note = "rename the field, or make it `pub`"
                )]
                trait OwnField: ::core::marker::Sized { fn check(_: Self) {} }
                #[diagnostic::do_not_recommend]
                impl OwnField for () {}
                #(#checks)*
            }
        }
    })
}

/// Looks for inherent methods that hide those of `Clone` and `ToOwned`, whose rules every type has.
fn hiders(input: &Input) -> TokenStream {
    let (generics, _, where_clause) = input.item.generics.split_for_impl();
    let (runtime, self_type) = (paths::runtime(), input.self_type());
    quote! {
        #runtime::find_hiders! {
            impl #generics #self_type #where_clause {}
            clone 1 false ByRef, clone_from 2 false ByMut, to_owned 1 false ByRef
        }
    }
}

/// A constant block that says whether the field's type is differentiable, if that is in doubt.
pub fn probe(input: &Input, field: &Field) -> Option<TokenStream> {
    let is_known =
        syntax::is_primitive(&field.ty) || input.shadow_parameters.name_of(&field.ty).is_some();
    (!field.is_recursive && !is_known).then(|| {
        let (derived, example) = (paths::derived(), input.shadow_parameters.example(&field.ty));
        quote!({
            #[allow(unused_imports)]
            use #derived::ProbeFallback as _;
            <#derived::Probe<#example>>::IS_DIFFERENTIABLE
        })
    })
}

/// The result of the [`probe`], for use beside the output of [`expand`].
pub fn judgement(input: &Input, field: &Field) -> TokenStream {
    let name = format_ident!("__IS_DIFFERENTIABLE_{}", field.index);
    if probe(input, field).is_some() { quote!(#name) } else { quote!(true) }
}

fn check_field(input: &Input, field: &Field) -> Option<TokenStream> {
    let (probe, judgement) = (probe(input, field)?, judgement(input, field));
    let message = format!(
        "field `{}` of `{}` is not differentiable: add `#[derive(Differentiable)]` to its type, or \
         mark it `#[no_derivative]` if it is a constant{}",
        member_name(&field.member),
        input.item.ident,
        release_advice(),
    );
    let span = Span::call_site().located_at(field.ty.span());
    let assertion = quote_spanned!(span=> ::core::assert!(#judgement, #message));
    Some(quote! {
        const #judgement: ::core::primitive::bool = #probe;
        const _: () = #assertion;
    })
}

fn release_advice() -> String {
    let used = ["glam", "nalgebra", "ndarray"]
        .into_iter()
        .filter(|name| proc_macro_crate::crate_name(name).is_ok());
    used.map(|name| format!(". A type of {name} needs the feature `{name}` of `differentiable`, and the version that it is for")).collect()
}

fn check_object(input: &Input, field: &Field) -> Option<TokenStream> {
    let opaque::Core::Object(object) = opaque::core(&field.ty, &input.item.generics)? else {
        return None;
    };
    let message = format!(
        "field `{}` of `{}` is not differentiable: add `#[differentiable]` to the trait and to its impls, or \
         mark the field `#[no_derivative]` if it is a constant",
        member_name(&field.member),
        input.item.ident,
    );
    let (probe, span) =
        (opaque::probe(input, object), Span::call_site().located_at(field.ty.span()));
    let assertion = quote_spanned!(span=> ::core::assert!(#probe, #message));
    Some(quote!(const _: () = #assertion;))
}

/// A destructor, a `deref` or the `next` of a loop may run without a derivative. So none may lead to a cell
/// among the type's `contents`.
pub fn nothing_implicit_beside(input: &Input, contents: &TokenStream) -> TokenStream {
    let (runtime, derived, name) = (paths::runtime(), paths::derived(), &input.item.ident);
    let example = example(input).into_iter();
    let message = format!(
        "`{name}` is not differentiable, as its `Drop`, its `Iterator` or its `Deref` could write to a shared \
         `Cell` or `RefCell`, or through a borrow: do that in a `#[differentiable]` method, and write a `deref` as `&self.field`"
    );
    let assertion = quote_spanned!(Span::call_site().located_at(name.span())=>
        ::core::assert!(!#contents.has(#runtime::implicit_writes!(#name #(, #derived::Implicit<#example>)*)), #message)
    );
    quote!({
        #[allow(unused_imports)]
        use #derived::ImplicitFallback as _;
        #assertion
    })
}

/// The type, if it has no type parameters.
fn example(input: &Input) -> Option<Type> {
    let ty: Type = syn::parse2(input.self_type()).ok()?;
    input.item.generics.type_params().next().is_none().then(|| input.shadow_parameters.example(&ty))
}

/// That of a generic type is a part of its contents, which only a build evaluates.
fn nothing_implicit(input: &Input) -> Option<TokenStream> {
    let (runtime, example) = (paths::runtime(), example(input)?);
    let contents = quote!(<<#example as #runtime::Mirror>::Shadow as #runtime::Shadow>::CONTENTS);
    let check: TokenStream = nothing_implicit_beside(input, &contents);
    input
        .fields()
        .any(|field| !syntax::is_primitive(&field.ty))
        .then(|| quote!(const _: () = #check;))
}

/// A named type with a lifetime counts, because it may have a `&mut` inside.
fn may_hold_mutable(ty: &Type) -> bool {
    let borrows = |argument: &_| matches!(argument, GenericArgument::Lifetime(lifetime) if lifetime.ident != "static");
    syntax::contains(ty, &|part| match part {
        Type::Reference(reference) => reference.mutability.is_some(),
        Type::TraitObject(object) => object.bounds.iter().any(
            |bound| matches!(bound, syn::TypeParamBound::Lifetime(it) if it.ident != "static"),
        ),
        Type::Path(path) => path.path.segments.iter().any(|segment| match &segment.arguments {
            PathArguments::AngleBracketed(arguments) => arguments.args.iter().any(borrows),
            _ => false,
        }),
        _ => false,
    }) && !syntax::is_phantom(ty)
}

/// The two impls conflict if the type has `Drop`, and the error quotes the trait's name.
fn no_drop(input: &Input) -> TokenStream {
    let (generics, _, where_clause) = input.item.generics.split_for_impl();
    let self_type = input.self_type();
    quote! {
        #[allow(dead_code)]
        trait DifferentiableTypeWithMutableBorrowMustNotImplementDrop {}
        #[allow(drop_bounds)]
        impl<T: ::core::ops::Drop> DifferentiableTypeWithMutableBorrowMustNotImplementDrop for T {}
        impl #generics DifferentiableTypeWithMutableBorrowMustNotImplementDrop for #self_type
        #where_clause {}
    }
}
