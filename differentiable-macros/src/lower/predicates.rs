//! A predicate that changes an active variable, written as the closure of a method that has a derivative for it.

use super::desugar;
use crate::source::{self, Declaration};
use crate::syntax::{self, formulas};
use crate::{names, vocabulary};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, ExprClosure, ExprMethodCall, Ident};

/// `items.filter(|it| test)` as `items.filter_map(|item| if test { Some(item) } else { None })`, and so on.
/// `is_consumed` says that nothing asks it for an item after its end.
pub(super) fn with_derivative(call: &ExprMethodCall, is_consumed: bool) -> Option<Expr> {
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
    let (kept, moved) =
        (only_if(&of_borrow, quote!(#item)), quote!(#runtime::Known::of_std(#receiver)));
    // A place stays where it is.
    let (check, kept_in_place): (Option<TokenStream>, TokenStream) =
        match syntax::root_name(receiver) {
            Some(_) if !["filter", "take_while", "inspect"].contains(&&*name) => {
                (Some(quote!(if false { #runtime::Known::of_std(&#receiver); })), quote!(#receiver))
            }
            _ => (None, moved.clone()),
        };
    let lent: TokenStream = quote!(#kept_in_place.by_ref());
    let (other, before, closure, after): (&str, TokenStream, TokenStream, TokenStream) =
        match &*name {
            "filter" => ("filter_map", moved, quote!(|#item| #kept), quote!()),
            "take_while" if is_consumed => {
                ("map_while", moved, quote!(|#item| #kept), quote!(.fuse()))
            }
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
                ("retain_mut", kept_in_place, quote!(|#item| #keeps), quote!())
            }
            _ => return None,
        };
    let other: Ident = Ident::new(other, span);
    let new: Expr = desugar!(span => #before.#other(#capture #closure) #after);
    Some(if check.is_some() { desugar!(span => { #check #new }) } else { new })
}

/// The links of the chain that `expr` runs to its end.
pub(super) fn consumed_by(expr: &Expr) -> Vec<ExprMethodCall> {
    let consumes = |name: &str| {
        ["collect", "count", "fold", "for_each", "last", "product", "sum"].contains(&name)
    };
    let mut rest: &Expr = match expr {
        Expr::ForLoop(it) => &it.expr,
        Expr::MethodCall(it) if consumes(&syntax::name(&it.method)) => &it.receiver,
        _ => return Vec::new(),
    };
    let mut links: Vec<ExprMethodCall> = Vec::new();
    while let Expr::MethodCall(link) = syntax::ungrouped(rest)
        && vocabulary::is_adaptor(&syntax::name(&link.method))
    {
        links.push(link.clone());
        rest = &link.receiver;
    }
    links
}
