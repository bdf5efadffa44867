//! What the spelling of an expression says of its value and its effects.

use crate::vocabulary;
use proc_macro2::{TokenStream, TokenTree};
use syn::{BinOp, Expr, ExprClosure, Pat, visit::Visit};

/// Whether its last step is an arithmetic operator or a float's method.
pub fn is_arithmetic(value: &Expr) -> bool {
    match super::ungrouped(value) {
        Expr::Binary(it) => {
            matches!(it.op, BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_))
        }
        Expr::MethodCall(it) => {
            // Those of `Ord` give a reference if they get one.
            let name: String = super::name(&it.method);
            let picks: bool = ["min", "max", "clamp"].contains(&&*name);
            vocabulary::is_float_method(&name)
                && (!picks || it.args.iter().any(|it| matches!(it, Expr::Lit(_))))
        }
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
    only_operates(&closure.body, &|call| {
        is_reader(&super::name(&call.method))
            && super::root_name(&call.receiver).is_none_or(|it| own.contains(it))
    })
}

/// Whether `code` only applies operators, and the methods that pass `is_reader`.
pub fn only_operates(code: &Expr, is_reader: &dyn Fn(&syn::ExprMethodCall) -> bool) -> bool {
    !super::contains(code, |it| match it {
        Expr::Binary(it) => super::is_assigning(it.op),
        Expr::MethodCall(it) => !is_reader(it),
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

/// Whether a value that is matched against `pattern` surely has nothing left to drop.
pub fn leaves_nothing(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(binding) => binding.by_ref.is_none(),
        Pat::Reference(_) => true,
        Pat::Type(syn::PatType { pat, .. }) | Pat::Paren(syn::PatParen { pat, .. }) => {
            leaves_nothing(pat)
        }
        Pat::Tuple(tuple) => tuple.elems.iter().all(leaves_nothing),
        _ => false,
    }
}

/// Whether `code` may return from its function or closure, or from one inside it.
pub fn may_return(code: &Expr) -> bool {
    struct Macros(bool);
    impl Visit<'_> for Macros {
        fn visit_macro(&mut self, call: &syn::Macro) {
            self.0 |= macro_may_return(call);
        }
    }
    let mut macros = Macros(false);
    macros.visit_expr(code);
    macros.0 || super::contains(code, |it| matches!(it, Expr::Return(_) | Expr::Try(_)))
}

/// A `return` that any other macro hides is refused, as a derivative returns more than its function.
pub fn macro_may_return(call: &syn::Macro) -> bool {
    fn has_jump(tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(group) => has_jump(group.stream()),
            TokenTree::Ident(word) => word == "return",
            TokenTree::Punct(sign) => sign.as_char() == '?',
            TokenTree::Literal(_) => false,
        })
    }
    super::segment(&call.path, 0).is_some_and(|name| name == "bail" || name == "ensure")
        || has_jump(call.tokens.clone())
}
