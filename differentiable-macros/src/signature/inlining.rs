//! Which derivatives are always inlined.
//!
//! A derivative looks several times as large as its function, until its caller shows which operands
//! are constants. So LLVM leaves calls in where it would have inlined the function.

use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;
use syn::visit::{self, Visit};

const MOST_OPERATIONS: usize = 24;

/// Only a short formula is forced in: with calls in it, the code could grow exponentially.
pub(super) fn attributes(body: &syn::Block) -> TokenStream {
    let mut formula = Operations(Some(0));
    formula.visit_block(body);
    match formula.0 {
        Some(..=MOST_OPERATIONS) => quote! {
            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
        },
        _ => quote!(#[inline]),
    }
}

/// `None` if there is a loop or a call.
struct Operations(Option<usize>);

impl Visit<'_> for Operations {
    fn visit_expr(&mut self, expr: &Expr) {
        let cost = match expr {
            Expr::Binary(_) => Some(1),
            Expr::MethodCall(call) => vocabulary::float_arity(&syntax::name(&call.method)),
            Expr::Call(_) | Expr::Closure(_) | Expr::Macro(_) => None,
            Expr::ForLoop(_) | Expr::Loop(_) | Expr::While(_) => None,
            _ => Some(0),
        };
        self.0 = self.0.zip(cost).map(|(count, cost)| count + cost);
        if self.0.is_some() {
            visit::visit_expr(self, expr);
        }
    }
}
