//! `#[differentiable]`: the item as the user wrote it, with its derivatives beside it.

mod clone;
mod coordinates;
mod declaration;
mod demand;
mod deref;
mod function;
mod hiding;
mod implementation;
mod implicit;
mod inner;
mod literals;
mod members;
mod module;
mod overload;
mod second;

pub use hiding::expand as find_hiders;
pub use implicit::expand as implicit_writes;

use crate::expand::Answers;
use crate::signature::{Arguments, arguments};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{Attribute, Error, Item, Result};

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let parsed = crate::depth::check(&tokens)
        .map(|()| syn::parse2::<Item>(crate::syntax::with_visible_groups(tokens.clone())));
    let item = match parsed {
        Ok(Ok(item)) => item,
        // Rustc has the better message for a syntax error.
        Ok(Err(_)) => return tokens,
        Err(error) => return [error.into_compile_error(), tokens].into_iter().collect(),
    };
    if let Some(variants) = crate::configure::split_item(&arguments, &item) {
        return variants;
    }
    let annotated = Answers::split(arguments).and_then(|(macros, arguments)| {
        let asks: bool = matches!(item, Item::Fn(_) | Item::Impl(_) | Item::Trait(_));
        match asks.then(|| macros.ask("differentiable", true, &arguments, &tokens)).flatten() {
            Some(question) => Ok(question),
            None => annotate(&Arguments::parse(arguments)?.with_macros(macros), item.clone()),
        }
    });
    annotated.map(crate::constants::renamed_around).unwrap_or_else(|error| {
        let (error, mut item) = (error.into_compile_error(), item);
        Unmark.visit_item_mut(&mut item);
        quote!(#error #item)
    })
}

fn annotate(arguments: &Arguments, item: Item) -> Result<TokenStream> {
    if arguments.required.is_present() && !matches!(item, Item::Trait(_)) {
        return Err(Error::new(arguments.required.span(), "`required` goes on a trait"));
    }
    match item {
        Item::Fn(function) if function.sig.receiver().is_some() => {
            members::lone_method(arguments, function)
        }
        Item::Fn(function) => function::expand(arguments, function),
        Item::Impl(block) if coordinates::is_implemented_by(&block) => {
            Ok(coordinates::expand(&block))
        }
        Item::Impl(block) => {
            let twin: Option<TokenStream> = literals::refuse_plain_twins(&block);
            implementation::expand(&arguments.for_block()?, block).map(|it| quote!(#it #twin))
        }
        Item::Trait(declaration) => Ok(declaration::expand(&arguments.for_block()?, declaration)),
        Item::Mod(module) => module::expand(&arguments.for_block()?, module),
        Item::Use(import) => Ok(second::export(&import)),
        Item::Macro(definition) if definition.ident.is_some() => {
            crate::expand::answering(definition)
        }
        Item::Struct(_) | Item::Enum(_) | Item::Union(_) => Err(Error::new(
            Span::call_site(),
            "a type takes `#[derive(Differentiable)]`, not this attribute",
        )),
        _ => Err(Error::new(
            Span::call_site(),
            "`#[differentiable]` goes on a function, an `impl`, a trait, a `macro_rules!` or an inline `mod`",
        )),
    }
}

/// Removes the marks that only this attribute understands, so that one error is not followed by more.
struct Unmark;

impl VisitMut for Unmark {
    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        arguments::unmark(signature);
    }
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        arguments::take(attributes, "no_derivative");
    }
    fn visit_item_struct_mut(&mut self, _: &mut syn::ItemStruct) {}
    fn visit_item_enum_mut(&mut self, _: &mut syn::ItemEnum) {}
}

/// The attributes of a generated item: hidden, free of lints, and configured as its original is.
fn generated(original: &[Attribute]) -> TokenStream {
    let conditions = original
        .iter()
        .filter(|attribute| attribute.path().is_ident("cfg"))
        .map(ToTokens::to_token_stream);
    // What the user allows in a body must be allowed in its copies.
    let allowed = original
        .iter()
        .filter(|attribute| {
            attribute.path().is_ident("allow") || attribute.path().is_ident("expect")
        })
        .filter_map(|attribute| attribute.meta.require_list().ok().map(|list| &list.tokens));
    let lints = crate::names::allow_lints();
    quote!(#(#conditions)* #[doc(hidden)] #lints #(#[allow(#allowed)])*)
}
