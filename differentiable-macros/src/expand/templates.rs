//! The variables that a format string captures.

use super::fragments;
use super::marks::unmarked;
use proc_macro2::{Delimiter, Literal, Spacing, TokenStream, TokenTree};

/// The names in `{value:width$.precision$}`.
pub(super) fn captures(literal: &Literal) -> Vec<String> {
    let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) else { return Vec::new() };
    let text: String = text.value().replace("{{", "");
    let mut names: Vec<&str> = Vec::new();
    for (inside, _) in text.split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
        let (value, format): (&str, &str) = inside.split_once(':').unwrap_or((inside, ""));
        names.push(value.trim_end());
        for before in format.split('$').rev().skip(1) {
            // The `0` of `{:0width$}` is a flag.
            let word: Option<&str> = before.rsplit(|it| !is_letter(it)).next();
            names.extend(word.map(|it| it.trim_start_matches('0')));
        }
    }
    names.retain(|name| name.chars().all(is_letter) && syn::parse_str::<syn::Ident>(name).is_ok());
    names.into_iter().map(str::to_owned).collect()
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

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
