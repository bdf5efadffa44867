//! `#[cfg]` inside a body and `#[cfg_attr]` inside an item, which rustc has not evaluated yet when a macro runs.
//!
//! The code is written twice, for one condition true and false, each under the macro again. Only
//! one copy survives, so the cost grows with the number of conditions and not with their combinations.

use crate::syntax::macro_arguments;
use crate::{names, syntax};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Item, Meta, parse_quote};

/// For the attribute, with these `arguments`.
pub fn split_item(arguments: &TokenStream, item: &Item) -> Option<TokenStream> {
    let (condition, [kept, dropped]) = variants(item, Configure::visit_item_mut)?;
    let library = names::library();
    Some(quote! {
        #[cfg(#condition)] #[#library::differentiable(#arguments)] #kept
        #[cfg(not(#condition))] #[#library::differentiable(#arguments)] #dropped
    })
}

/// For the library's macro of this `name`.
pub fn split_call(name: &str, arguments: &TokenStream) -> Option<TokenStream> {
    let (library, name) = (names::library(), format_ident!("{name}"));
    let call: syn::Macro = parse_quote!(#library::#name!(#arguments));
    let (condition, [kept, dropped]) = variants(&call, Configure::visit_macro_mut)?;
    Some(quote!({ #[cfg(#condition)] { #kept } #[cfg(not(#condition))] { #dropped } }))
}

/// The first condition in `code`, and the code where that holds and where it does not.
fn variants<T: ToTokens + Clone>(
    code: &T,
    visit: fn(&mut Configure, &mut T),
) -> Option<(TokenStream, [T; 2])> {
    if !mentions_cfg(code) {
        return None;
    }
    let mut configure = Configure { condition: None, holds: true };
    let variants = [true, false].map(|holds| {
        let mut variant = code.clone();
        configure.holds = holds;
        visit(&mut configure, &mut variant);
        variant
    });
    Some((configure.condition?.require_list().ok()?.tokens.clone(), variants))
}

fn mentions_cfg(code: &impl ToTokens) -> bool {
    syntax::identifiers(code.to_token_stream())
        .iter()
        .any(|name| name == "cfg" || name == "cfg_attr")
}

/// Turns `#[cfg(..)] { .. }` into `if cfg!(..) { .. }`, for the statements that a macro has written since.
pub fn as_branches(body: &mut syn::Expr) {
    struct Branches;
    impl VisitMut for Branches {
        fn visit_stmt_mut(&mut self, statement: &mut syn::Stmt) {
            if let syn::Stmt::Expr(syn::Expr::Block(block), _) = statement
                && let ([attribute], None) = (&block.attrs[..], &block.label)
                && let Meta::List(condition) = &attribute.meta
                && condition.path.is_ident("cfg")
            {
                let (condition, block) = (&condition.tokens, &block.block);
                *statement = parse_quote!(if ::core::cfg!(#condition) #block);
            }
            visit_mut::visit_stmt_mut(self, statement);
        }
        fn visit_item_mut(&mut self, _: &mut Item) {}
    }
    Branches.visit_expr_mut(body);
}

/// An error for each condition that is left in `body`, and that lowering would ignore.
pub fn unevaluated(body: &syn::Expr) -> Vec<syn::Error> {
    struct Search(Vec<syn::Error>);
    impl Visit<'_> for Search {
        fn visit_attribute(&mut self, attribute: &Attribute) {
            if syntax::identifiers(attribute.to_token_stream()).iter().any(|name| name == "cfg") {
                let message = "cannot differentiate a `cfg` here: put a plain `#[cfg(..)]` on a statement, or use `if cfg!(..)`";
                self.0.push(syn::Error::new_spanned(attribute, message));
            }
        }
        fn visit_macro(&mut self, call: &syn::Macro) {
            if mentions_cfg(&call.tokens) {
                macro_arguments::rewrite(&mut call.clone(), |argument| self.visit_expr(argument));
            }
        }
        fn visit_item(&mut self, _: &Item) {}
    }
    let mut search = Search(Vec::new());
    search.visit_expr(body);
    search.0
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

/// The condition and the attributes of a `cfg_attr` that holds a mark of this library.
fn conditional_marks(attribute: &Attribute) -> Option<(Meta, Vec<Meta>)> {
    let list = attribute.meta.require_list().ok().filter(|it| it.path.is_ident("cfg_attr"))?;
    let parser = |input: ParseStream| {
        let mut condition = TokenStream::new();
        while input.parse::<Option<syn::Token![,]>>()?.is_none() {
            condition.extend([input.parse::<proc_macro2::TokenTree>()?]);
        }
        Ok((condition, input.parse_terminated(Meta::parse, syn::Token![,])?))
    };
    let (condition, attributes) = list.parse_args_with(parser).ok()?;
    let names = syntax::identifiers(attributes.to_token_stream());
    let has_mark: bool =
        names.iter().any(|name| name == "differentiable" || name == "no_derivative");
    has_mark.then(|| (parse_quote!(cfg(#condition)), attributes.into_iter().collect()))
}

impl VisitMut for Configure {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        let mut evaluate = |attribute: Attribute| match conditional_marks(&attribute) {
            Some((condition, inner))
                if *self.condition.get_or_insert_with(|| condition.clone()) == condition =>
            {
                let kept = inner.into_iter().filter(|_| self.holds);
                kept.map(|meta| Attribute { meta, ..attribute.clone() }).collect()
            }
            _ => vec![attribute],
        };
        *attributes = std::mem::take(attributes).into_iter().flat_map(&mut evaluate).collect();
    }
    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        let inputs = std::mem::take(&mut signature.inputs).into_iter();
        signature.inputs = inputs.filter_map(|input| self.filter(input)).collect();
        visit_mut::visit_signature_mut(self, signature);
    }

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
            syn::Expr::Tuple(tuple) => self.filter_list(&mut tuple.elems),
            syn::Expr::Call(call) => self.filter_list(&mut call.args),
            syn::Expr::MethodCall(call) => self.filter_list(&mut call.args),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        macro_arguments::rewrite(call, |argument| self.visit_expr_mut(argument));
    }
}
