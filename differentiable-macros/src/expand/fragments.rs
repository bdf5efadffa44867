//! What a `$name:kind` has matched is one token to the next macro, which also sees its kind.
//!
//! It is an invisible group that starts with a *tag*, until it leaves the arguments of the last macro.

use super::marks::{is_name, refilled};
use crate::syntax;
use proc_macro2::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};
use quote::quote;

const TAG: &str = "__fragment_";

pub(super) fn tagged(kind: &str, tokens: &[TokenTree]) -> TokenTree {
    let tag: Literal = Literal::string(&format!("{TAG}{kind}"));
    // With the `;` it is no expression, which `with_visible_groups` would put in parentheses.
    let mut group = Group::new(Delimiter::None, quote!(#tag; #(#tokens)*));
    group.set_span(tokens.first().map_or_else(Span::call_site, TokenTree::span));
    group.into()
}

/// The kind and the tokens of a fragment.
pub(super) fn opened(token: &TokenTree) -> Option<(String, TokenStream)> {
    let TokenTree::Group(group) = token else { return None };
    let mut tokens = (group.delimiter() == Delimiter::None).then(|| group.stream())?.into_iter();
    let TokenTree::Literal(tag) = tokens.next()? else { return None };
    let kind: String = tag.to_string().trim_matches('"').strip_prefix(TAG)?.to_owned();
    Some((kind, tokens.skip(1).collect()))
}

/// Whether a `$name:wanted` may start with a fragment of the kind `found`, as in rustc's parser.
pub(super) fn may_start(wanted: &str, found: &str) -> bool {
    match wanted {
        "expr" | "expr_2021" => matches!(found, "expr" | "literal" | "path" | "block"),
        "literal" => matches!(found, "expr" | "literal"),
        "ty" | "path" => matches!(found, "ty" | "path"),
        "meta" => matches!(found, "meta" | "ty" | "path"),
        "pat" | "pat_param" => matches!(found, "pat" | "expr" | "literal" | "ty" | "path"),
        "block" => found == "block",
        "ident" | "lifetime" => false,
        _ => true,
    }
}

/// Code to parse. The arguments of its macros keep their tags, since they may yet be matched.
pub(super) fn as_code(tokens: TokenStream) -> TokenStream {
    syntax::with_visible_groups(untagged(tokens, true))
}

/// Code that no macro will be matched against here.
pub(super) fn as_final_code(tokens: TokenStream) -> TokenStream {
    syntax::with_visible_groups(untagged(tokens, false))
}

/// The same for one token, which stays one.
pub(super) fn as_final_token(token: &TokenTree) -> TokenStream {
    match (token, opened(token)) {
        (TokenTree::Group(group), Some((_, inner))) => {
            as_final_code(TokenTree::from(refilled(group, inner)).into())
        }
        (TokenTree::Group(_), None) => as_final_code(token.clone().into()),
        _ => token.clone().into(),
    }
}

/// What `stringify!` shows, which has no parentheses for precedence.
pub(super) fn as_text(tokens: TokenStream) -> TokenStream {
    untagged(tokens, false)
}

fn untagged(tokens: TokenStream, spares_calls: bool) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let each = |(at, token): (usize, &TokenTree)| -> TokenStream {
        let TokenTree::Group(group) = token else { return token.clone().into() };
        let inner: TokenStream = match opened(token) {
            Some((kind, inner)) if kind == "stmt" || kind == "vis" => {
                return untagged(inner, spares_calls);
            }
            Some((_, inner)) => inner,
            None if spares_calls && starts_call(&tokens[..at]) => return token.clone().into(),
            None => group.stream(),
        };
        TokenTree::from(refilled(group, untagged(inner, spares_calls))).into()
    };
    tokens.iter().enumerate().map(each).collect()
}

/// Whether `tokens` hold a fragment, outside the arguments of their macros.
pub(super) fn has_any(tokens: TokenStream) -> bool {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    tokens.iter().enumerate().any(|(at, token)| {
        let TokenTree::Group(group) = token else { return false };
        opened(token).is_some() || (!starts_call(&tokens[..at]) && has_any(group.stream()))
    })
}

/// `tokens` with a metavariable in place of each `literal`, which goes to `literals`.
pub(super) fn with_literals_named(
    tokens: TokenStream,
    literals: &mut Vec<TokenStream>,
) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let each = |(at, token): (usize, &TokenTree)| match (token, opened(token)) {
        (_, Some((kind, inner))) if kind == "literal" => {
            literals.push(inner);
            metavariable(literals.len() - 1)
        }
        (TokenTree::Group(group), None) if !starts_call(&tokens[..at]) => {
            TokenTree::from(refilled(group, with_literals_named(group.stream(), literals))).into()
        }
        _ => token.clone().into(),
    };
    tokens.iter().enumerate().map(each).collect()
}

fn metavariable(number: usize) -> TokenStream {
    let name = quote::format_ident!("__literal{number}");
    quote!($#name)
}

/// Has rustc make fragments of those `literals` again, and give them to `call`.
pub(super) fn remade(call: &syn::ExprMacro, literals: &[TokenStream]) -> syn::Expr {
    let names = (0..literals.len()).map(metavariable);
    syn::parse_quote!({
        macro_rules! __with_literals { (#(#names:literal),*) => { #call }; }
        __with_literals!(#(#literals),*)
    })
}

/// The macro calls in `tokens`, at any depth, each by the last name of its path.
pub(super) fn calls(tokens: TokenStream) -> Vec<syn::Macro> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut found: Vec<syn::Macro> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        if starts_call(&tokens[..at]) {
            found.extend(syn::parse2(tokens[at - 2..=at].iter().cloned().collect()).ok());
        }
        found.extend(calls(group.stream()));
    }
    found
}

/// Whether `before` ends in `name!` or `macro_rules! name`.
fn starts_call(before: &[TokenTree]) -> bool {
    use TokenTree::{Ident, Punct};
    match before {
        [.., Punct(label), Ident(_), Punct(_)] if label.as_char() == '\'' => false,
        [.., Ident(name), Punct(bang)] => bang.as_char() == '!' && is_name(name),
        [.., path, Punct(bang)] => {
            bang.as_char() == '!' && opened(path).is_some_and(|(kind, _)| kind == "path")
        }
        [.., Ident(word), Punct(_), Ident(_)] => word == "macro_rules",
        _ => false,
    }
}

/// `tokens` without the invisible groups of a macro around the annotated code, if they have any.
pub(super) fn without_outer_groups(tokens: TokenStream) -> Option<TokenStream> {
    let mut is_changed: bool = false;
    let each = |token: TokenTree| -> TokenStream {
        let (TokenTree::Group(group), None) = (&token, opened(&token)) else { return token.into() };
        let inner: Option<TokenStream> = without_outer_groups(group.stream());
        is_changed |= inner.is_some() || is_outer(group);
        let inner: TokenStream = inner.unwrap_or_else(|| group.stream());
        if is_outer(group) { inner } else { TokenTree::from(refilled(group, inner)).into() }
    };
    let flat: TokenStream = tokens.into_iter().map(each).collect();
    is_changed.then_some(flat)
}

/// An invisible group, or the parentheses that [`syntax::with_visible_groups`] has made of one.
fn is_outer(group: &Group) -> bool {
    let is_generated = || syntax::hygiene(group.span()) == syntax::hygiene(Span::mixed_site());
    match group.delimiter() {
        Delimiter::None => true,
        Delimiter::Parenthesis => proc_macro::is_available() && is_generated(),
        _ => false,
    }
}
