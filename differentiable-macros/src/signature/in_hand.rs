//! Keeps the left operand of a user's `+=` in registers, where the body never lends it.

use super::Rule;
use crate::{names, syntax};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{Expr, UnOp};

impl Rule {
    /// Passes the shadow of `*self`, which is `own`, in and out by value. Says whether it could.
    pub fn take_receiver_in_hand(&mut self, body: &syn::Block, own: &TokenStream) -> bool {
        let mut operands = Operands(0);
        operands.visit_block(body);
        let names = syntax::identifiers(body.to_token_stream());
        let is_possible = self.custom.is_none()
            && self.parameters.first().is_some_and(|this| this.differentiated)
            && names.iter().filter(|name| *name == "self").count() == operands.0;
        if is_possible {
            let runtime = names::runtime();
            self.result_shadow = quote!(#runtime::InHand<#own>);
            self.shadows[0] = self.result_shadow.clone();
            self.context.receiver_in_hand = true;
        }
        is_possible
    }
}

/// Counts the parts of `*self` that are operands of an operator or of `=`.
struct Operands(usize);

impl Visit<'_> for Operands {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Assign(syn::ExprAssign { left, right, .. })
            | Expr::Binary(syn::ExprBinary { left, right, .. }) => {
                self.0 += usize::from(is_part_of_self(left)) + usize::from(is_part_of_self(right));
            }
            Expr::Closure(_) => return,
            _ => {}
        }
        visit::visit_expr(self, expr);
    }
}

fn is_part_of_self(expr: &Expr) -> bool {
    let whole = match syntax::ungrouped(expr) {
        Expr::Field(field) => &field.base,
        Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => expr,
        _ => return false,
    };
    matches!(syntax::ungrouped(whole), Expr::Path(it) if it.path.is_ident("self"))
        || is_part_of_self(whole)
}
