//! Lets a visitor into the arguments of a macro, where they are expressions.

use super::request::at_label;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, parse::ParseStream};

/// Calls `visit` on each argument of `vec![a; n]`, `println!("{}", a, name = b)`, an operator and
/// the like, up to the first that is no expression.
pub fn rewrite(call: &mut syn::Macro, mut visit: impl FnMut(&mut Expr)) {
    rewrite_parts(call, |part| {
        if let Part::Argument(argument) = part {
            visit(argument)
        }
    });
}

/// Calls `visit` on every expression in a macro that prints or logs, whatever stands between them, as in
/// `info!(target: t, last = ?v.pop(), "text")`.
pub fn rewrite_logged(call: &mut syn::Macro, mut visit: impl FnMut(&mut Expr)) {
    let mut changed: bool = false;
    let parser = |input: ParseStream| {
        let mut tokens = TokenStream::new();
        while !input.is_empty() {
            // What is assigned to is the name of a field.
            let is_argument = |it: Expr| !matches!(it, Expr::Assign(_));
            if at_label(input) || !input.fork().parse::<Expr>().is_ok_and(is_argument) {
                tokens.extend([input.parse::<TokenTree>()?]);
                continue;
            }
            let original: Expr = input.parse()?;
            let mut argument: Expr = original.clone();
            visit(&mut argument);
            changed |= argument != original;
            argument.to_tokens(&mut tokens);
        }
        Ok(tokens)
    };
    if let (Ok(tokens), true) = (call.parse_body_with(parser), changed) {
        call.tokens = tokens;
    }
}

pub enum Part<'a> {
    Argument(&'a mut Expr),
    /// A token of `name =` or `at:`.
    Label(&'a mut TokenTree),
    /// What follows the arguments.
    Rest(&'a mut TokenStream),
}

pub fn rewrite_parts(call: &mut syn::Macro, mut visit: impl FnMut(Part)) {
    let limit = if call.path.is_ident("matches") { 1 } else { usize::MAX };
    let mut changed = false;
    let parser = |input: ParseStream| {
        let mut tokens = TokenStream::new();
        for _ in 0..limit {
            let is_named = input.peek(syn::Ident)
                && input.peek2(syn::Token![=])
                && !input.peek2(syn::Token![==]);
            let is_word = ["mode", "lanes"]
                .iter()
                .any(|word| input.cursor().ident().is_some_and(|it| it.0 == word));
            let label =
                if at_label(input) { 2 + usize::from(is_word) } else { 2 * usize::from(is_named) };
            for _ in 0..label {
                let original: TokenTree = input.parse()?;
                let mut token: TokenTree = original.clone();
                visit(Part::Label(&mut token));
                changed |= token.to_string() != original.to_string();
                tokens.extend([token]);
            }
            if label < 3 {
                let Ok(original) = input.fork().parse::<Expr>() else { break };
                let mut argument = input.parse::<Expr>()?;
                visit(Part::Argument(&mut argument));
                changed |= argument != original;
                argument.to_tokens(&mut tokens);
            }
            if !input.peek(syn::Token![,]) && !input.peek(syn::Token![;]) {
                break;
            }
            tokens.extend([input.parse::<TokenTree>()?]);
        }
        let original: TokenStream = input.parse()?;
        let mut rest: TokenStream = original.clone();
        visit(Part::Rest(&mut rest));
        changed |= !rest.is_empty() && rest.to_string() != original.to_string();
        tokens.extend(rest);
        Ok(tokens)
    };
    if let (Ok(tokens), true) = (call.parse_body_with(parser), changed) {
        call.tokens = tokens;
    }
}
