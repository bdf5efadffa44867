//! Std's macros whose arguments are evaluated like those of a call, and may have effects.

use super::{Lowerer, desugar};
use crate::syntax;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr as E, Pat, Token, parse::ParseStream, spanned::Spanned};

impl Lowerer {
    /// An assertion, with what it tests evaluated before it. Its message stays in it.
    pub(super) fn assertion(&mut self, name: &str, call: &syn::Macro) -> Option<E> {
        let tested = name.strip_prefix("debug_").unwrap_or(name);
        let count =
            ["assert", "assert_eq", "assert_ne"].iter().position(|it| *it == tested)?.min(1) + 1;
        let (operands, message) =
            call.parse_body_with(|input: ParseStream| split(input, count)).ok()?;
        // Here the operands are variables already.
        if operands.iter().all(|operand| {
            syntax::root_name(operand).is_some() && !syntax::contains(operand, is_index)
        }) {
            return None;
        }
        let (path, span) = (&call.path, call.span());
        let [left, right] = [(); 2].map(|()| self.fresh_name(span));
        let evaluated: E = match &operands[..] {
            [test] if message.is_empty() => {
                let text: String = quote!(#test).to_string();
                desugar!(span => { let #left = #test; #path!(#left, "assertion failed: {}", #text); })
            }
            [test] => desugar!(span => { let #left = #test; #path!(#left, #message); }),
            _ => desugar!(span => match (#(&(#operands),)*) {
                (#left, #right) => { #path!(*#left, *#right, #message); }
            }),
        };
        Some(if name == tested {
            evaluated
        } else {
            desugar!(span => if ::core::cfg!(debug_assertions) { #evaluated })
        })
    }
}

fn is_index(expr: &E) -> bool {
    matches!(expr, E::Index(_))
}

/// The first `count` arguments, and the rest.
pub(super) fn split(input: ParseStream, count: usize) -> syn::Result<(Vec<E>, TokenStream)> {
    let operand =
        |_| input.parse().and_then(|operand| input.parse::<Option<Token![,]>>().map(|_| operand));
    Ok(((0..count).map(operand).collect::<syn::Result<_>>()?, input.parse()?))
}

/// The `match` that `matches!` stands for.
pub fn as_match(call: &syn::Macro) -> Option<E> {
    let parser = |input: ParseStream| {
        let (value, _): (E, Token![,]) = (input.parse()?, input.parse()?);
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard: Option<E> =
            input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        let guard = guard.into_iter();
        Ok(quote!(match (#value) { #pattern #(if #guard)* => true, _ => false }))
    };
    syntax::segment(&call.path, 0).filter(|name| name == "matches")?;
    syn::parse2(call.parse_body_with(parser).ok()?).ok()
}
