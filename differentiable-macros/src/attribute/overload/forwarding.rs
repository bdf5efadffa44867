//! `self.mul(&vector)` in an operator's impl for a float, whose own methods have rules only for numbers.
//!
//! There the call can mean nothing but the operator. Its trait is in scope and fits the receiver as it is, a float
//! has no inherent method of the name, and that of another trait would be ambiguous.

use crate::{syntax, vocabulary};
use quote::{ToTokens, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Item, Type, parse_quote};

/// `body` with the operator for each such call of `method`, if `this` is a float or a reference to one.
pub(super) fn with_operators(mut body: Block, method: &str, this: &Type) -> Block {
    let pointee: Option<&Type> = super::shared(this);
    let float: &Type = syntax::ungrouped_type(pointee.unwrap_or(this));
    let mut respell = Respell { method, may_borrow: pointee.is_none(), is_used: false };
    if vocabulary::is_float_type(&float.to_token_stream().to_string()) {
        respell.visit_block_mut(&mut body);
    }
    if respell.is_used {
        // Rustc confirms that the name is the primitive's.
        body.stmts.insert(0, parse_quote!(let _: [::core::primitive::#float; 0] = <[#float; 0] as ::core::default::Default>::default();));
    }
    body
}

struct Respell<'a> {
    method: &'a str,
    /// Whether `&self` has the operator too.
    may_borrow: bool,
    is_used: bool,
}

impl Respell<'_> {
    fn is_float(&self, receiver: &Expr) -> bool {
        let is_self =
            |it: &Expr| matches!(syntax::ungrouped(it), Expr::Path(it) if it.path.is_ident("self"));
        match syntax::ungrouped(receiver) {
            Expr::Reference(it) => self.may_borrow && it.mutability.is_none() && is_self(&it.expr),
            other => is_self(other),
        }
    }
}

impl VisitMut for Respell<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let Expr::MethodCall(call) = expr else { return };
        if call.method != self.method || call.args.len() != 1 || !self.is_float(&call.receiver) {
            return;
        }
        let (left, right, span) = (&call.receiver, &call.args[0], call.method.span());
        let operator: BinOp = match self.method {
            "add" => BinOp::Add(syn::Token![+](span)),
            "sub" => BinOp::Sub(syn::Token![-](span)),
            "mul" => BinOp::Mul(syn::Token![*](span)),
            "div" => BinOp::Div(syn::Token![/](span)),
            "rem" => BinOp::Rem(syn::Token![%](span)),
            _ => return,
        };
        if let Ok(operation) = syn::parse2(quote_spanned!(span=> (#left #operator (#right)))) {
            (*expr, self.is_used) = (operation, true);
        }
    }

    /// An inner item has a `self` of its own.
    fn visit_item_mut(&mut self, _: &mut Item) {}
}
