//! Lets a visitor into the arguments of a macro, where they are expressions.

use super::request::at_label;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, parse::ParseStream};

/// Calls `visit` on each argument of `vec![a; n]`, `println!("{}", a, name = b)`, an operator and
/// the like, up to the first that is no expression.
pub fn rewrite(call: &mut syn::Macro, mut visit: impl FnMut(&mut Expr)) {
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
                tokens.extend([input.parse::<TokenTree>()?]);
            }
            if label < 3 {
                let Ok(original) = input.fork().parse::<Expr>() else { break };
                let mut argument = input.parse::<Expr>()?;
                visit(&mut argument);
                changed |= argument != original;
                argument.to_tokens(&mut tokens);
            }
            if !input.peek(syn::Token![,]) && !input.peek(syn::Token![;]) {
                break;
            }
            tokens.extend([input.parse::<TokenTree>()?]);
        }
        tokens.extend(input.parse::<TokenStream>()?);
        Ok(tokens)
    };
    if let (Ok(tokens), true) = (call.parse_body_with(parser), changed) {
        call.tokens = tokens;
    }
}
