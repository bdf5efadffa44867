//! Rustc gives `0.1` in `v * 0.1` the type of the only impl, and `f64` only if there are several. A derivative sees
//! just the impls with the attribute. So one for `f32` must not be there without its twin for `f64`, and
//! likewise for `i32`.

use super::{generated, hiding};
use crate::{names, source, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Ident, ItemImpl, spanned::Spanned};

pub(super) fn refuse_plain_twin(block: &ItemImpl) -> Option<TokenStream> {
    let ((path, _), this) = (block.trait_.as_ref()?, &block.self_ty);
    let implemented: String = syntax::segment(path, 0)?;
    let (bound, ty): (TokenStream, TokenStream) =
        (quote!(#path), hiding::example(this, &block.generics)?);
    let bound: TokenStream = syntax::replaced(hiding::substituted(bound, &block.generics), &|it| {
        (it == "Self").then(|| ty.clone())
    });
    let written: Vec<Ident> = syntax::identifiers(quote!(#path #this));
    let is_other_integer = |name: &str| {
        name != "i32" && vocabulary::is_integer_type(name) && name.starts_with(['i', 'u'])
    };
    let check = |default: &str, is_other: &dyn Fn(&str) -> bool| {
        let default: Ident = format_ident!("{default}");
        let twin = |tokens: &TokenStream| {
            syntax::replaced(tokens.clone(), &|it| {
                is_other(&syntax::name(it)).then(|| quote!(#default))
            })
        };
        let names: Vec<String> = syntax::identifiers(twin(&quote!(#this)))
            .iter()
            .chain([&default])
            .map(syntax::name)
            .collect();
        let names: Vec<String> = names
            .into_iter()
            .filter(|it| default == it || source::declares(source::Declaration::Definition, it))
            .collect();
        if !written.iter().any(|it| is_other(&syntax::name(it)))
            || !source::may_be_plain(&implemented, &names)
        {
            return None;
        }
        let message: String = format!(
            "cannot differentiate this impl unless that for `{default}` has `#[differentiable]` too: a literal would get another type in a derivative"
        );
        let (bound, ty, attributes) = (twin(&bound), twin(&ty), generated(&block.attrs));
        Some(names::code!(path.span() => #attributes const _: () = {
            struct Twin<T: ?::core::marker::Sized>(::core::marker::PhantomData<T>);
            trait Absent { const IS_THERE: bool = false; }
            impl<T: ?::core::marker::Sized> Absent for Twin<T> {}
            impl<T: #bound + ?::core::marker::Sized> Twin<T> { const IS_THERE: bool = true; }
            ::core::assert!(!<Twin<#ty>>::IS_THERE, #message);
        };))
    };
    Some(
        [check("f64", &|name| name == "f32"), check("i32", &is_other_integer)]
            .into_iter()
            .flatten()
            .collect(),
    )
}
