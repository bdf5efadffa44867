//! Errors that only types can find. The runtime gives a *judgement*, and a local trait gives the words.

use super::Checker;
use crate::names::code;
use crate::{names, syntax, wording};
use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::Ident;

/// The first and the last token of what an error underlines.
#[derive(Clone, Copy)]
pub struct Blame(Span, Span);

impl Blame {
    pub fn at(span: Span) -> Self {
        Self(span, span)
    }

    pub fn of(syntax: &impl ToTokens) -> Self {
        let mut spans = syntax.to_token_stream().into_iter().map(|token| token.span());
        let first = spans.next().unwrap_or_else(Span::call_site);
        Self(first, spans.last().unwrap_or(first))
    }
}

pub struct Fault<'a> {
    /// What the value at fault is not. Rustc shows it as the name of a missing trait.
    pub wanted: &'static str,
    pub message: &'a str,
    pub label: &'a str,
    pub advice: &'a str,
    pub blame: Blame,
}

/// Why a private function of a module is differentiated: the function that asked for a derivative,
/// and then each call on the way down, at its place in its caller. Empty for any other function.
#[derive(Clone, Default)]
pub struct Demand(pub Vec<Ident>);

impl Demand {
    /// The call that an error at `fault` is moved to, its message there, and the way down.
    fn explain(&self, message: &str, fault: Span) -> Option<(Span, String, String)> {
        let [root, calls @ ..] = &self.0[..] else { return None };
        let step = |call: &Ident| format!("calls `{call}` on line {}", names::line(call.span()));
        let steps = calls.iter().map(step).collect::<Vec<_>>().join(", which ");
        let way = format!("`{root}` {steps}, which is at fault on line {}", names::line(fault));
        Some((calls.first()?.span(), format!("in a function that `{root}` calls: {message}"), way))
    }

    pub fn relocate(&self, error: syn::Error) -> syn::Error {
        match self.explain(&error.to_string(), error.span()) {
            Some((call, message, way)) => syn::Error::new(call, format!("{message}\n{way}")),
            None => error,
        }
    }
}

impl Checker<'_> {
    /// A statement that never runs, and fails to compile unless all `judgements` are `()`. Rustc shows
    /// identical errors once, so several faults of one expression make one.
    pub fn check(&self, fault: &Fault, judgements: &[TokenStream]) -> TokenStream {
        if judgements.is_empty() {
            return TokenStream::new();
        }
        let &Fault { wanted, message, label, advice, blame: Blame(first, last) } = fault;
        let (shown, words) = match self.demand.explain(message, first) {
            None => (fault.blame, code!(first => message = #message, label = #label)),
            Some((call, message, way)) => {
                let label =
                    format!("needs the derivative of `{}`", syntax::name(&self.demand.0[1]));
                (Blame::at(call), code!(first => message = #message, label = #label, note = #way))
            }
        };
        let (on_trait, on_impl) = wording::attributes(&code!(first => #words, note = #advice));
        let name = names::unique(wanted, first);
        // With the user's own spans, the error is not said to come from a macro.
        let (function, judgement) =
            (quote_spanned!(last=> ::check), Ident::new("_judgement", shown.0));
        let mut field = Literal::usize_unsuffixed(0);
        field.set_span(shown.1);
        let argument = quote_spanned!(shown.0=> #judgement.#field);
        code!(self.span => if false {
            rt::UNTAKEN.enter();
            #on_trait
            trait #name { fn check(_: Self) where Self: ::core::marker::Sized {} }
            #on_impl
            impl #name for () {}
            #(let #judgement = (#judgements,); #name #function(#argument);)*
        })
    }
}
