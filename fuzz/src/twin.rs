//! Restates a program in dual numbers. Rustc gives the twin its meaning, so the reference needs no
//! interpreter of borrows, closures and iterators.

use crate::program::Program;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, BinOp, Expr, Ident, Item, Lit, parse_quote};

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
        attributes.retain(|attribute| !attribute.path().is_ident("differentiable"));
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
        if name == "f64" {
            *name = parse_quote!(Dual);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            _ if is_float_literal(expr) => *expr = parse_quote!(constant(#expr)),
            Expr::Cast(cast) if *cast.ty == parse_quote!(f64) => {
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
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    /// The arguments of `vec!` read as those of an array.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let arguments = &call.tokens;
        let Ok(mut array) = syn::parse2::<Expr>(quote!([#arguments])) else { return };
        self.visit_expr_mut(&mut array);
        if let Some(proc_macro2::TokenTree::Group(group)) =
            array.into_token_stream().into_iter().next()
        {
            call.tokens = group.stream();
        }
    }
}

/// With its sign, as a `const` cannot negate a dual number.
fn is_float_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(unary) => is_float_literal(&unary.expr),
        _ => matches!(expr, Expr::Lit(syn::ExprLit { lit: Lit::Float(_), .. })),
    }
}
