//! A predicate that changes an active variable, written as the closure of a method that has a derivative for it.

use super::desugar;
use crate::names;
use crate::source::{self, Declaration};
use crate::syntax::{self, formulas};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, ExprClosure, ExprMethodCall, Ident};

/// `items.filter(|it| test)` as `items.filter_map(|item| if test { Some(item) } else { None })`, and so on.
pub(super) fn with_derivative(call: &ExprMethodCall) -> Option<Expr> {
    let ExprMethodCall { receiver, method, args, turbofish: None, .. } = call else { return None };
    let Expr::Closure(ExprClosure { capture, inputs, body, .. }) = syntax::ungrouped(args.first()?)
    else {
        return None;
    };
    let (name, span, input) = (syntax::name(method), method.span(), inputs.first()?);
    let is_own = |name: &str| source::declares(Declaration::Function, name);
    if inputs.len() != 1 || is_own(&name) || formulas::may_return(body) {
        return None;
    }
    let [item, number, answer]: [Ident; 3] =
        ["tested", "number", "answer"].map(|role| names::local(role, 0));
    let test = |given: TokenStream| quote!({ let #input = #given; let #answer = #body; #answer });
    let (of_item, of_borrow, runtime) =
        (test(quote!(#item)), test(quote!(&#item)), names::runtime());
    let only_if = |test: &TokenStream, value: TokenStream| quote!(if (#test) { ::core::option::Option::Some(#value) } else { ::core::option::Option::None });
    let (kept, moved, lent) = (
        only_if(&of_borrow, quote!(#item)),
        quote!(#runtime::Known::iterator(#receiver)),
        quote!(#receiver.by_ref()),
    );
    let (other, before, closure, after): (&str, TokenStream, TokenStream, TokenStream) =
        match &*name {
            "filter" => ("filter_map", moved, quote!(|#item| #kept), quote!()),
            "take_while" => ("map_while", moved, quote!(|#item| #kept), quote!()),
            "inspect" => ("map", moved, quote!(|#item| { #of_borrow; #item }), quote!()),
            "find" => ("find_map", lent, quote!(|#item| #kept), quote!()),
            "any" | "all" => {
                let (stops, verdict) = if name == "any" {
                    (of_item, quote!(is_some))
                } else {
                    (quote!(!#of_item), quote!(is_none))
                };
                let found: TokenStream = only_if(&stops, quote!(()));
                ("find_map", lent, quote!(|#item| #found), quote!(.#verdict()))
            }
            "position" => {
                let found: TokenStream = only_if(&of_item, quote!(#number));
                ("find_map", quote!(#lent.enumerate()), quote!(|(#number, #item)| #found), quote!())
            }
            "retain" => {
                let keeps: TokenStream = test(quote!(&*#item));
                ("retain_mut", quote!(#receiver), quote!(|#item| #keeps), quote!())
            }
            _ => return None,
        };
    let other: Ident = Ident::new(other, span);
    Some(desugar!(span => #before.#other(#capture #closure) #after))
}
