//! `#[cfg]` inside a body, which rustc has not evaluated yet when the attribute runs.
//!
//! The item is written twice, for one condition true and false, each under the attribute again. Only
//! one copy survives, so the cost grows with the number of conditions and not with their combinations.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Item, Meta};

pub(super) fn split(arguments: &TokenStream, item: &Item) -> Option<TokenStream> {
    if !crate::syntax::identifiers(item.to_token_stream()).iter().any(|name| name == "cfg") {
        return None;
    }
    let (mut kept, mut dropped) = (item.clone(), item.clone());
    let mut configure = Configure { condition: None, holds: true };
    configure.visit_item_mut(&mut kept);
    configure.holds = false;
    configure.visit_item_mut(&mut dropped);
    let condition = configure.condition?.require_list().ok()?.tokens.clone();
    let library = crate::names::library();
    Some(quote! {
        #[cfg(#condition)] #[#library::differentiable(#arguments)] #kept
        #[cfg(not(#condition))] #[#library::differentiable(#arguments)] #dropped
    })
}

/// Evaluates the first condition that it meets, wherever that stands.
struct Configure {
    condition: Option<Meta>,
    holds: bool,
}

impl Configure {
    fn keeps(&mut self, attributes: &mut Vec<Attribute>) -> bool {
        let before = attributes.len();
        attributes.retain(|it| {
            !it.path().is_ident("cfg")
                || *self.condition.get_or_insert_with(|| it.meta.clone()) != it.meta
        });
        self.holds || attributes.len() == before
    }

    /// For syntax whose attributes are at different depths, depending on its kind.
    fn filter<T: ToTokens + Parse>(&mut self, node: T) -> Option<T> {
        let parser = |input: ParseStream| {
            Ok((input.call(Attribute::parse_outer)?, input.parse::<TokenStream>()?))
        };
        match parser.parse2(node.to_token_stream()) {
            Ok((mut attributes, rest)) if !attributes.is_empty() => self
                .keeps(&mut attributes)
                .then(|| syn::parse2(quote!(#(#attributes)* #rest)).unwrap_or(node)),
            _ => Some(node),
        }
    }

    fn filter_list(&mut self, list: &mut syn::punctuated::Punctuated<syn::Expr, syn::Token![,]>) {
        *list = std::mem::take(list).into_iter().filter_map(|expr| self.filter(expr)).collect();
    }
}

impl VisitMut for Configure {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let keep = |statement| match statement {
            syn::Stmt::Expr(expr, semicolon) => {
                Some(syn::Stmt::Expr(self.filter(expr)?, semicolon))
            }
            other => self.filter(other),
        };
        block.stmts = std::mem::take(&mut block.stmts).into_iter().filter_map(keep).collect();
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        match expr {
            syn::Expr::Match(branch) => branch.arms.retain_mut(|arm| self.keeps(&mut arm.attrs)),
            syn::Expr::Struct(syn::ExprStruct { fields, rest, .. }) => {
                let kept = std::mem::take(fields)
                    .into_iter()
                    .filter_map(|mut field| self.keeps(&mut field.attrs).then_some(field));
                *fields = kept.collect();
                if rest.is_some() && !fields.empty_or_trailing() {
                    fields.push_punct(Default::default());
                }
            }
            syn::Expr::Array(array) => self.filter_list(&mut array.elems),
            syn::Expr::Call(call) => self.filter_list(&mut call.args),
            syn::Expr::MethodCall(call) => self.filter_list(&mut call.args),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}
