//! What the spelling of an expression says of its value and its effects.

use crate::vocabulary;
use syn::{BinOp, Expr, ExprClosure};

/// Whether its last step is an arithmetic operator or a float's method.
pub fn is_arithmetic(value: &Expr) -> bool {
    match super::ungrouped(value) {
        Expr::Binary(it) => {
            matches!(it.op, BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_))
        }
        Expr::MethodCall(it) => vocabulary::is_float_method(&super::name(&it.method)),
        Expr::Block(it) => {
            matches!(it.block.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if is_arithmetic(tail))
        }
        _ => false,
    }
}

/// Whether a closure only applies operators, and the methods that `is_reader` names to its own parameters.
pub fn only_computes(closure: &ExprClosure, is_reader: fn(&str) -> bool) -> bool {
    let own: Vec<syn::Ident> =
        super::identifiers(quote::ToTokens::to_token_stream(&closure.inputs));
    !super::contains(&closure.body, |it| match it {
        Expr::Binary(it) => super::is_assigning(it.op),
        Expr::MethodCall(it) => {
            !is_reader(&super::name(&it.method))
                || super::root_name(&it.receiver).is_some_and(|it| !own.contains(it))
        }
        Expr::Reference(it) => it.mutability.is_some(),
        _ => !matches!(
            it,
            Expr::Path(_)
                | Expr::Lit(_)
                | Expr::Field(_)
                | Expr::Unary(_)
                | Expr::Paren(_)
                | Expr::Group(_)
                | Expr::Cast(_)
        ),
    })
}
