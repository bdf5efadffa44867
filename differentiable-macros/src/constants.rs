//! Hygiene does not keep a generated `let value` apart from a user's `const value`.

use crate::source::{self, Declaration};
use crate::syntax;
use proc_macro2::{Group, Spacing, Span, TokenStream, TokenTree};
use quote::format_ident;

/// `code`, in which no generated variable has the name of one of the crate's constants.
pub fn renamed_around(code: TokenStream) -> TokenStream {
    let constants: Vec<String> = source::all(Declaration::Constant);
    if constants.is_empty() {
        code
    } else {
        renamed(code, &constants, &syntax::hygiene(Span::mixed_site()))
    }
}

fn renamed(code: TokenStream, constants: &[String], generated: &str) -> TokenStream {
    let mut tokens: Vec<TokenTree> = code.into_iter().collect();
    for at in 0..tokens.len() {
        let sign = |at: Option<usize>| match tokens.get(at?)? {
            TokenTree::Punct(it) => Some((it.as_char(), it.spacing() == Spacing::Joint)),
            _ => None,
        };
        // A member, a method, a label or a part of a path is no variable.
        let is_member: bool = match (sign(at.checked_sub(2)), sign(at.checked_sub(1))) {
            (Some(('.', true)), _) => false,
            (Some((':', true)), Some((':', _))) | (_, Some(('.' | '\'', _))) => true,
            _ => {
                matches!(&tokens[..at], [.., TokenTree::Ident(word)] if ["fn", "mod", "as"].iter().any(|it| word == it))
            }
        };
        tokens[at] = match &tokens[at] {
            TokenTree::Group(group) => {
                let mut inner =
                    Group::new(group.delimiter(), renamed(group.stream(), constants, generated));
                inner.set_span(group.span());
                inner.into()
            }
            TokenTree::Ident(name)
                if !is_member
                    && sign(Some(at + 1)) != Some((':', true))
                    && constants.iter().any(|it| name == it)
                    && syntax::hygiene(name.span()) == generated =>
            {
                format_ident!("{}_", name, span = name.span()).into()
            }
            _ => continue,
        };
    }
    tokens.into_iter().collect()
}
