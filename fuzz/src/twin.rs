//! Restates a program in dual numbers. Rustc gives the twin its meaning, so the reference needs no
//! interpreter of borrows, closures and iterators.

use crate::program::Program;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, BinOp, Block, Expr, GenericParam, Generics, Ident, Item, ItemMacro, Lit, Pat, Token,
    parse_quote,
};

impl Program {
    pub(crate) fn twin(&self) -> Program {
        let mut twin = self.plain();
        ToDual.visit_file_mut(&mut twin.0);
        twin
    }

    /// The program without any mention of the library.
    pub(crate) fn plain(&self) -> Program {
        let mut plain = self.clone();
        let import: Item = parse_quote! { use differentiable::prelude::*; };
        plain.0.items.retain(|item| *item != import);
        Unannotate.visit_file_mut(&mut plain.0);
        plain
    }
}

struct Unannotate;

impl VisitMut for Unannotate {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        let is_ours = |it: &Attribute| {
            it.path().is_ident("differentiable") || it.path().is_ident("no_derivative")
        };
        attributes.retain(|attribute| !is_ours(attribute));
        for attribute in attributes {
            if let syn::Meta::List(list) = &mut attribute.meta {
                let tokens = list.tokens.clone().into_iter();
                list.tokens =
                    tokens.filter(|token| token.to_string() != "Differentiable").collect();
            }
        }
    }
}

struct ToDual;

impl VisitMut for ToDual {
    fn visit_ident_mut(&mut self, name: &mut Ident) {
        if name == "f64" || name == "f32" || name == "T" {
            *name = parse_quote!(Dual);
        }
    }

    /// A generic float is named `T`, and has a `where` clause to itself.
    fn visit_generics_mut(&mut self, generics: &mut Generics) {
        let is_float = |it: &GenericParam| matches!(it, GenericParam::Type(it) if it.ident == "T");
        if generics.params.iter().any(is_float) {
            generics.params = generics.params.iter().filter(|it| !is_float(it)).cloned().collect();
            generics.where_clause = None;
        }
        visit_mut::visit_generics_mut(self, generics);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            _ if is_float_literal(expr) => *expr = parse_quote!(constant(#expr)),
            Expr::Cast(cast) if *cast.ty == parse_quote!(f64) || *cast.ty == parse_quote!(f32) => {
                self.visit_expr_mut(&mut cast.expr);
                *expr = parse_quote!(constant(#expr));
            }
            Expr::Binary(binary) => {
                visit_mut::visit_expr_binary_mut(self, binary);
                // On floats these operators borrow nothing while their right side is evaluated.
                let syn::ExprBinary { left, op, right, .. } = binary;
                match op {
                    BinOp::AddAssign(_)
                    | BinOp::SubAssign(_)
                    | BinOp::MulAssign(_)
                    | BinOp::DivAssign(_) => {
                        *expr = parse_quote!({ let operand = #right; #left #op operand; });
                    }
                    BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => {
                        **left = parse_quote!(({ (#left) }));
                    }
                    _ => {}
                }
            }
            Expr::MethodCall(call) if call.method == "sort_unstable_by_key" => {
                call.method = parse_quote!(sort_as_floats_by_key);
                visit_mut::visit_expr_method_call_mut(self, call);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    /// Converts each rule of a `macro_rules!` that reads as a block once its metavariables are names.
    fn visit_item_macro_mut(&mut self, item: &mut ItemMacro) {
        const DOLLAR: &str = "__dollar_";
        let convert = |token: TokenTree| -> TokenStream {
            let text: String = token.to_string().replace("$ ", "$").replace('$', DOLLAR);
            let Ok(mut block) = syn::parse_str::<Block>(&text) else { return token.into() };
            self.visit_block_mut(&mut block);
            let text: String = block.into_token_stream().to_string().replace(DOLLAR, "$");
            text.parse().expect("it was printed from tokens")
        };
        item.mac.tokens = item.mac.tokens.clone().into_iter().flat_map(convert).collect();
    }

    /// A macro's arguments read as those of an array, but for a guard.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if let Ok((mut value, pattern, mut guard)) = call.parse_body_with(guarded_match) {
            self.visit_expr_mut(&mut value);
            self.visit_expr_mut(&mut guard);
            call.tokens = quote!(#value, #pattern if #guard);
            return;
        }
        let arguments = &call.tokens;
        let Ok(mut array) = syn::parse2::<Expr>(quote!([#arguments])) else { return };
        self.visit_expr_mut(&mut array);
        if let Some(TokenTree::Group(group)) = array.into_token_stream().into_iter().next() {
            call.tokens = group.stream();
        }
    }
}

/// The arguments of `matches!(value, pattern if guard)`.
fn guarded_match(input: ParseStream) -> syn::Result<(Expr, Pat, Expr)> {
    let (value, _) = (input.parse()?, input.parse::<Token![,]>()?);
    let (pattern, _) = (Pat::parse_multi(input)?, input.parse::<Token![if]>()?);
    Ok((value, pattern, input.parse()?))
}

/// With its sign, as a `const` cannot negate a dual number.
fn is_float_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(unary) => is_float_literal(&unary.expr),
        _ => matches!(expr, Expr::Lit(syn::ExprLit { lit: Lit::Float(_), .. })),
    }
}
