//! Keeps a derivative quiet about the ordinary mistakes in its function.
//!
//! A *rehearsal* is a copy of the function's body, whose errors rustc merges with the original's
//! because they are identical. Its result is opaque, so the derivative can ask whether it compiled
//! (see the runtime's `rehearsed`). If it did not, the derivative's arguments have the type of an
//! error, and rustc says nothing about what is done with them.

use super::{arguments_of, can_annotate};
use crate::emit::{self, code};
use crate::{names, syntax};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Block, FnArg, ReturnType, Signature, parse_quote};

#[derive(Default)]
pub struct Rehearsal {
    /// An associated function.
    pub item: TokenStream,
    /// The first statements of the derivative, which stands in the same inherent impl.
    pub prologue: TokenStream,
}

impl Rehearsal {
    /// `None` if the body would not compile in a closure, or is costly to compile once more.
    pub fn of(signature: &Signature, body: &Block) -> Option<Self> {
        let result = match &signature.output {
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, ty) => (**ty).clone(),
        };
        if !can_annotate(&result) || !syntax::operator_inputs(body.to_token_stream()).is_empty() {
            return None;
        }
        let (mut inputs, mut annotated, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (position, input) in signature.inputs.iter().enumerate() {
            let FnArg::Typed(syn::PatType { pat, colon_token, ty, .. }) = input else { continue };
            let value = emit::value(position);
            inputs.push(quote!(#value: #ty));
            annotated.push(if can_annotate(ty) {
                quote!(#pat #colon_token #ty)
            } else {
                quote!(#pat)
            });
            values.push(value);
        }
        let (runtime, span, safety) = (names::runtime(), Span::call_site(), &signature.safety);
        let name = format_ident!("__rehearse_{}", signature.ident, span = names::generated(span));
        let receiver: Vec<_> = signature.receiver().into_iter().collect();
        let this = receiver.iter().map(|receiver| receiver.self_token);
        let types: Vec<_> = (0..values.len()).map(|i| format_ident!("A{i}")).collect();
        let (given, (parameters, _, bounds)) =
            (arguments_of(&signature.generics), signature.generics.split_for_impl());
        let item = code!(span =>
            #safety fn #name #parameters(#(#receiver,)* #(#inputs,)* _: &()) -> impl ::core::marker::Sized #bounds {
                fn once<#(#types,)* R>(#(_: #types,)* _: impl ::core::ops::FnOnce(#(#types),*) -> R) {}
                once(#(#values,)* move |#(#annotated),*| -> #result #body);
                #runtime::COMPILED
            }
        );
        let prologue = code!(span =>
            let rehearsal = if false {
                #runtime::SHUT.enter();
                #runtime::probe(&Self::#name::<#(#given),*>(#(#this,)* #(#values,)* &())).rehearsed()
            } else {
                #runtime::default()
            };
            let (tape, shadows, #(#values),*) = rehearsal.keep((tape, shadows, #(#values),*));
        );
        Some(Self { item, prologue })
    }
}
