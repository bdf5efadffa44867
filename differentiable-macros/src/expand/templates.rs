//! A macro's format string, and the arguments that it names.

use super::fragments;
use super::marks::unmarked;
use proc_macro2::{Delimiter, Literal, Spacing, TokenStream, TokenTree};

/// The literals among a macro's `arguments`, outside any brackets.
pub(super) fn literals(arguments: TokenStream) -> Vec<Literal> {
    let each = |token: TokenTree| match token {
        TokenTree::Literal(literal) => vec![literal],
        TokenTree::Group(it) if it.delimiter() == Delimiter::None => literals(it.stream()),
        _ => Vec::new(),
    };
    fragments::as_text(arguments).into_iter().flat_map(each).collect()
}

/// Whether `arguments` have `name = value`.
pub(super) fn is_given(name: &str, arguments: TokenStream) -> bool {
    use TokenTree::{Ident, Punct};
    let tokens: Vec<TokenTree> = arguments.into_iter().collect();
    (0..tokens.len()).any(|at| match &tokens[at..] {
        [Punct(comma), Ident(label), Punct(sign), next, ..] => {
            let is_comparison: bool = sign.spacing() == Spacing::Joint && next.to_string() == "=";
            (comma.as_char(), sign.as_char()) == (',', '=')
                && !is_comparison
                && unmarked(label) == name
        }
        _ => false,
    })
}
