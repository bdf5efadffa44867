//! The *mark* of an expansion, on each name that it writes, as in `total_expansion3`.
//!
//! A string that may capture a variable has its marks as a suffix.

use crate::syntax;
use proc_macro2::{Group, Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};

const MARK: &str = "_expansion";

/// Whether `name` is no keyword, nor `$crate`.
pub(super) fn is_name(name: &Ident) -> bool {
    !name.to_string().starts_with('$') && syn::parse2::<Ident>(name.to_token_stream()).is_ok()
}

pub(super) fn marked(token: &TokenTree, mark: usize) -> TokenTree {
    match token {
        TokenTree::Ident(name) if is_name(name) => {
            format_ident!("{}{MARK}{mark}", name, span = name.span()).into()
        }
        TokenTree::Literal(text) if !crate::syntax::format_captures(text).is_empty() => {
            respelled(text, &format!("{text}{MARK}{mark}")).into()
        }
        _ => token.clone(),
    }
}

/// A name without its last mark, and that mark.
pub(super) fn split(name: &str) -> Option<(&str, usize)> {
    let (rest, mark) = name.rsplit_once(MARK)?;
    Some((rest, mark.parse().ok()?))
}

/// The text of a name or a literal, without its marks.
pub(super) fn unmarked(token: &impl ToString) -> String {
    let text: String = token.to_string();
    let plain = std::iter::successors(Some(&*text), |name| Some(split(name)?.0)).last();
    plain.unwrap_or_default().to_owned()
}

pub(super) fn renamed(name: &Ident, text: &str) -> Ident {
    match syn::parse_str::<Ident>(text) {
        Ok(_) => Ident::new(text, name.span()),
        Err(_) => Ident::new_raw(text, name.span()),
    }
}

fn respelled(literal: &Literal, text: &str) -> Literal {
    let mut new: Literal = text.parse().unwrap_or_else(|_| literal.clone());
    new.set_span(literal.span());
    new
}

pub(super) fn unmark(name: &mut Ident) {
    if split(&name.to_string()).is_some() {
        *name = renamed(name, &unmarked(name));
    }
}

pub(super) fn unmark_literal(literal: &mut Literal) {
    if split(&literal.to_string()).is_some() {
        *literal = respelled(literal, &unmarked(literal));
    }
}

pub(super) fn unmark_string(text: &mut syn::LitStr) {
    let mut literal: Literal = text.token();
    unmark_literal(&mut literal);
    if let syn::Lit::Str(plain) = syn::Lit::new(literal) {
        *text = plain;
    }
}

/// The words that are keywords only before certain tokens lose their marks there.
pub(super) fn unmark_keywords(tokens: &mut [TokenTree]) {
    for at in 0..tokens.len() {
        let [TokenTree::Ident(word), next, ..] = &mut tokens[at..] else { continue };
        let is_keyword: bool = match (&*unmarked(word), &*next) {
            ("raw", TokenTree::Ident(next)) => next == "const" || next == "mut",
            ("union", TokenTree::Ident(next)) => is_name(next),
            ("macro_rules", TokenTree::Punct(next)) => next.as_char() == '!',
            _ => false,
        };
        if is_keyword {
            unmark(word);
        }
    }
}

pub(super) fn without_marks(tokens: TokenStream) -> TokenStream {
    let each = |mut token: TokenTree| {
        match &mut token {
            TokenTree::Ident(name) => unmark(name),
            TokenTree::Literal(literal) => unmark_literal(literal),
            TokenTree::Group(group) => *group = refilled(group, without_marks(group.stream())),
            TokenTree::Punct(_) => {}
        }
        token
    };
    tokens.into_iter().map(each).collect()
}

pub(super) fn refilled(group: &Group, tokens: TokenStream) -> Group {
    let mut new = Group::new(group.delimiter(), tokens);
    new.set_span(group.span());
    new
}

/// The whole path by which a macro is called, without marks.
pub(super) fn key(path: &syn::Path) -> String {
    let root = path.leading_colon.map(|_| String::new());
    let names = path.segments.iter().map(|it| unmarked(&syntax::name(&it.ident)).replace('$', ""));
    root.into_iter().chain(names).collect::<Vec<String>>().join("::")
}
