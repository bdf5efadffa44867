//! `sum`, `fold`, `collect` and their like, as a loop over the chain before them.

use super::Item;
use crate::lower::{Lowerer, desugar};
use crate::source::{self, Declaration};
use crate::syntax::{self, formulas};
use crate::{names, vocabulary};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr as E, ExprMethodCall, Ident};

impl Lowerer {
    /// A block with a `for` loop in place of `chain.consumer(..)`, whose type may be known to be `ty`.
    pub(in crate::lower) fn fuse_consumer(
        &mut self,
        call: &ExprMethodCall,
        ty: Option<&syn::Type>,
    ) -> Option<E> {
        let (source, span, runtime) = (&call.receiver, call.method.span(), names::runtime());
        let is_total: bool = call.method == "sum" || call.method == "product";
        // The rules of these two have to know that the items are floats.
        let is_needed: bool = is_total && self.context.has_totals && self.is_iterator(source);
        if !(self.is_chain(source) || is_needed) || self.observer_start.is_some() {
            return None;
        }
        let turbofish =
            call.turbofish.clone().map(syn::PathArguments::AngleBracketed).unwrap_or_default();
        let ty = syntax::type_arguments(&turbofish).next().or(ty);
        // A type of the user's has a `Sum` or a `Product` of its own.
        let is_own = |name: &str| {
            let is_foreign: bool = name.len() > 2
                && syntax::is_capitalised(name)
                && !source::declares(Declaration::Type, name);
            name == "Self"
                || (!self.is_scalar(name)
                    && (source::declares(Declaration::Definition, name)
                        || (is_foreign && !vocabulary::foreign::may_be_total(name))))
        };
        if ty.and_then(syntax::type_head).is_some_and(|(name, _)| {
            name == "Option" || name == "Result" || (is_total && is_own(&name))
        }) {
            return None;
        }
        let is_number =
            |(name, _): (String, _)| self.is_scalar(&name) || vocabulary::is_integer_type(&name);
        if is_total
            && self.context.has_totals
            && source::has_own_totals()
            && !ty.and_then(syntax::type_head).is_some_and(is_number)
        {
            let (method, ty) = (&call.method, ty.map_or(quote!(_), |ty| quote!(#ty)));
            return Some(
                desugar!(span => #runtime::Summed::total(#source.#method::<#runtime::Summed<#ty>>())),
            );
        }
        let (mut total, item, method) =
            (self.fresh_name(span), self.fresh_name(span), &call.method);
        if is_total {
            total = names::total(&total);
        }
        let arguments: Vec<_> = call.args.iter().collect();
        let (start, step) = match (syntax::name(&call.method).as_str(), &arguments[..]) {
            ("sum", []) => (quote!(#runtime::Total::empty_sum()), quote!(#total = #total + #item;)),
            ("product", []) => {
                (quote!(#runtime::Total::empty_product()), quote!(#total = #total * #item;))
            }
            ("collect", [])
                if ty.and_then(syntax::type_head).is_some_and(|(name, _)| name == "Vec") =>
            {
                let element =
                    ty.and_then(syntax::type_head).and_then(|(_, element)| element).into_iter();
                let items = self.fresh_name(span);
                return Some(desugar!(span => {
                    let mut #items = #runtime::Vec #(::<#element>)*::new();
                    let mut #total = #runtime::Gathering::new(&mut #items);
                    #[consumed_by(#method #total)]
                    for #item in (#source) {
                        #total = #runtime::plain_functions::gather(#total, #item);
                    }
                    #runtime::plain_functions::gathered(#total)
                }));
            }
            ("fold", [start, function]) if call.turbofish.is_none() => {
                self.note_disturbed(&E::MethodCall(call.clone()), Default::default());
                (
                    quote!(#start),
                    self.consume(
                        function,
                        vec![Item::One(total.clone())],
                        &item,
                        quote!(#total =),
                    )?,
                )
            }
            // Its items are computed first, and then compared.
            ("max_by" | "min_by", [E::Closure(compare)])
                if self.is_ranked_afterwards(source, compare) =>
            {
                return Some(
                    desugar!(span => #source.collect::<#runtime::Vec<_>>().into_iter().#method(#compare)),
                );
            }
            ("for_each", [function]) => {
                (quote!(()), self.consume(function, Vec::new(), &item, quote!())?)
            }
            _ => return None,
        };
        let annotation = ty.map(|ty| quote!(: #ty));
        Some(
            desugar!(span => { let mut #total #annotation = #start; #[consumed_by(#method)] for #item in (#source) { #step } #total }),
        )
    }

    /// Whether no effect shows that all items are computed before a comparison panics.
    fn is_ranked_afterwards(&self, source: &E, compare: &syn::ExprClosure) -> bool {
        let E::MethodCall(map) = source else { return false };
        let compares = |name: &str| ["total_cmp", "partial_cmp", "unwrap"].contains(&name);
        let is_formula = |it: &syn::ExprClosure| {
            formulas::is_arithmetic(&it.body)
                && formulas::only_computes(it, vocabulary::is_float_method)
        };
        matches!(map.args.first(), Some(E::Closure(it)) if map.method == "map" && is_formula(it))
            && !self.may_run_code(&map.receiver)
            && formulas::only_computes(compare, compares)
    }

    /// The step `target function(arguments.., item)` of a consumer's loop.
    fn consume(
        &mut self,
        function: &E,
        arguments: Vec<Item>,
        item: &Ident,
        target: TokenStream,
    ) -> Option<TokenStream> {
        let applied =
            self.apply(function, &[&arguments[..], &[Item::One(item.clone())]].concat())?;
        let step = quote!(#target #applied;);
        self.consumers.insert(syn::parse_quote!(#item), (function.clone(), arguments, target));
        Some(step)
    }
}

/// `fold(0.0, ..)` with the literal's suffix. Its closure learns the type from the one that is
/// expected of the result, and a derivative's call has no such expectation.
pub(in crate::lower) fn typed_fold(call: &ExprMethodCall, ty: Option<&syn::Type>) -> Option<E> {
    let (float, _) = syntax::type_head(ty?).filter(|(name, _)| vocabulary::is_float_type(name))?;
    let mut call = (call.method == "fold" || call.method == "rfold").then(|| call.clone())?;
    match call.args.first_mut()? {
        E::Lit(syn::ExprLit { lit: syn::Lit::Float(start), .. }) if start.suffix().is_empty() => {
            let digits = start.base10_digits().trim_end_matches('.');
            *start = syn::LitFloat::new(&format!("{digits}{float}"), start.span());
        }
        _ => return None,
    }
    Some(E::MethodCall(call))
}
