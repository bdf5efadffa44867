//! Rustc gives `0.1` in `v * 0.1` the type of the only impl, and `f64` only if there are several. A derivative sees
//! just the impls with the attribute. So one for `f32` must not be there without its *twin* for `f64`, and
//! likewise for `i32`.

use super::{generated, hiding};
use crate::source::{self, Type};
use crate::{names, signature, syntax};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::cell::Cell;
use syn::{Ident, ItemImpl, spanned::Spanned};

/// Says that `block` has the attribute, and refuses it if a twin has not.
pub(super) fn refuse_plain_twins(block: &ItemImpl) -> Option<TokenStream> {
    let ((path, _), this) = (block.trait_.as_ref()?, &block.self_ty);
    let last: &syn::PathSegment = path.segments.last()?;
    let name: String = syntax::name(&last.ident);
    if !source::may_be_plain(&name, &[], None) {
        return None;
    }
    let (annotated, mark): (TokenStream, Option<TokenStream>) =
        if source::is_own_trait(&syntax::segments(path)) {
            let (second, arguments) =
                (signature::second_trait(&last.ident, &source::apart(&name)?), &last.arguments);
            (quote!(crate #second #arguments), None)
        } else {
            let (runtime, key, attributes) =
                (names::runtime(), names::key(&name), generated(&block.attrs));
            let (parameters, _, bounds) = block.generics.split_for_impl();
            let arguments: Vec<TokenStream> = type_arguments(last, &block.generics)?;
            let annotated: TokenStream = quote!(#runtime::HasAttribute<#key, #(#arguments),*>);
            (
                annotated.clone(),
                Some(quote!(#attributes impl #parameters #annotated for #this #bounds {})),
            )
        };
    let Some(ty) = hiding::example(this, &block.generics) else { return mark };
    let unaliased = |tokens: TokenStream| {
        syntax::replaced(tokens, &|word| {
            source::alias_with_numbers(&syntax::name(word)).filter(|_| *word != name)?.parse().ok()
        })
    };
    let parts: [TokenStream; 3] = [ty, quote!(#path), annotated]
        .map(|it| unaliased(hiding::substituted(it, &block.generics)));
    let checks = twins(&parts, &name)
        .into_iter()
        .filter_map(|(default, twin)| check(block, &name, &default, twin));
    Some(mark.into_iter().chain(checks).collect())
}

/// Those of a trait, if it has no others and `HasAttribute` has room for them. That of an operator is `Self` by default.
fn type_arguments(
    implemented: &syn::PathSegment,
    generics: &syn::Generics,
) -> Option<Vec<TokenStream>> {
    let syn::PathArguments::AngleBracketed(all) = &implemented.arguments else {
        return Some(vec![quote!(Self)]);
    };
    let is_type =
        |ty: &&syn::Type| generics.const_params().all(|it| it.ident != quote!(#ty).to_string());
    let types: Vec<TokenStream> = syntax::type_arguments(&implemented.arguments)
        .filter(is_type)
        .map(|it| quote!(#it))
        .collect();
    (types.len() == all.args.len() && types.len() <= 2).then_some(types)
}

/// The type of a literal that nothing else settles, if `word` is another of its kind.
fn default_for(word: &Ident) -> Option<Ident> {
    let default: &str = match Type::written(word, &[]) {
        Type::Float(_) => "f64",
        Type::Integer if word != "bool" && word != "char" => "i32",
        _ => return None,
    };
    (word != default).then(|| format_ident!("{default}"))
}

/// A type and two bounds with the same arguments, with the default for one number in them, or for all of a kind.
fn twins(
    [ty, written, annotated]: &[TokenStream; 3],
    name: &str,
) -> Vec<(Ident, [TokenStream; 3])> {
    // An alias elsewhere may have the trait's name.
    let default_for = |word: &Ident| default_for(word).filter(|_| word != name);
    let defaults: Vec<Ident> =
        syntax::identifiers(quote!(#ty #written)).iter().filter_map(default_for).collect();
    let twin = |default: &Ident, only: Option<usize>| {
        let replaced = |tokens: &TokenStream, seen: &Cell<usize>| {
            syntax::replaced(tokens.clone(), &|word| {
                let (own, position): (Ident, usize) =
                    (default_for(word)?, seen.replace(seen.get() + 1));
                (own == *default && only.is_none_or(|it| it == position)).then(|| quote!(#own))
            })
        };
        let seen: Cell<usize> = Cell::new(0);
        (
            default.clone(),
            [replaced(ty, &seen), replaced(written, &seen.clone()), replaced(annotated, &seen)],
        )
    };
    let choices = |(position, default)| {
        [Some(twin(default, Some(position))), (defaults.len() > 1).then(|| twin(default, None))]
    };
    defaults.iter().enumerate().flat_map(choices).flatten().collect()
}

/// Only a type that the text seems to have an impl for is sure to be valid.
fn check(
    block: &ItemImpl,
    name: &str,
    default: &Ident,
    [ty, written, annotated]: [TokenStream; 3],
) -> Option<TokenStream> {
    let [written, annotated] = [written, annotated]
        .map(|it| syntax::replaced(it, &|word| (word == "Self").then(|| ty.clone())));
    let words: Vec<String> =
        syntax::identifiers(quote!(#ty #written)).iter().map(syntax::name).collect();
    let generic: Vec<String> = words.into_iter().filter(|it| source::is_generic_type(it)).collect();
    let is_unsized: bool = matches!(
        syntax::ungrouped_type(&block.self_ty),
        syn::Type::Slice(_) | syn::Type::TraitObject(_)
    );
    let sized: Option<TokenStream> = is_unsized.then(|| quote!(+ ?::core::marker::Sized));
    let message: String = format!(
        "cannot differentiate this impl unless that for `{default}` has `#[differentiable]` too: a literal would get another type in a derivative"
    );
    let attributes: TokenStream = generated(&block.attrs);
    source::may_be_plain(name, &generic, Some(&default.to_string())).then(|| {
        names::code!(block.self_ty.span() => #attributes const _: () = {
        struct Twin<T: ?::core::marker::Sized>(::core::marker::PhantomData<T>);
        trait Absent { const IS_THERE: bool = false; const IS_ANNOTATED: bool = false; }
        impl<T: ?::core::marker::Sized> Absent for Twin<T> {}
        impl<T: #written #sized> Twin<T> { const IS_THERE: bool = true; }
        impl<T: #annotated #sized> Twin<T> { const IS_ANNOTATED: bool = true; }
        ::core::assert!(!<Twin<#ty>>::IS_THERE || <Twin<#ty>>::IS_ANNOTATED, #message);
    };)
    })
}
