//! Matches a macro's arguments against a rule. As in rustc, a fragment never gives back what it has taken.

use super::fragments;
use super::marks::unmarked;
use super::rules::{Piece, token_length};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::HashMap;
use syn::parse::{ParseBuffer, ParseStream, Parser};
use syn::{Pat, Result};

#[derive(Clone)]
pub(super) enum Match {
    One(TokenStream),
    Many(Vec<Match>),
}

pub(super) type Matches = HashMap<String, Match>;

pub(super) fn matched(matcher: &[Piece], arguments: TokenStream) -> Option<Matches> {
    let tokens: Vec<TokenTree> = arguments.into_iter().collect();
    let parser = |input: ParseStream| {
        let mut code: Vec<ParseBuffer> = vec![input.fork()];
        while !input.is_empty() {
            input.parse::<TokenTree>()?;
            code.push(input.fork());
        }
        Ok(Arguments { tokens: &tokens, code }.prefix(matcher, 0, true))
    };
    Some(parser.parse2(tokens.iter().map(fragments::as_final_token).collect()).ok()??.0)
}

struct Arguments<'a> {
    tokens: &'a [TokenTree],
    /// For each token and for the end, the rest without tags, which syn can parse.
    code: Vec<ParseBuffer<'a>>,
}

impl Arguments<'_> {
    /// Matches from token number `at`, and tells where it stopped. If `ends`, nothing may be left. That
    /// tells how often a repetition should have matched.
    fn prefix(&self, pieces: &[Piece], mut at: usize, ends: bool) -> Option<(Matches, usize)> {
        let mut matches = Matches::new();
        for (position, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Token(wanted) => at = self.token(std::slice::from_ref(wanted), at)?,
                Piece::Operator(wanted) => at = self.token(wanted, at)?,
                Piece::Group(delimiter, _, inner) => match self.tokens.get(at)? {
                    TokenTree::Group(group) if group.delimiter() == *delimiter => {
                        matches.extend(matched(inner, group.stream())?);
                        at += 1;
                    }
                    _ => return None,
                },
                Piece::Variable(name, kind) => {
                    let end: usize = self.fragment(kind, at)?;
                    matches
                        .insert(unmarked(name), Match::One(forwarded(kind, &self.tokens[at..end])));
                    at = end;
                }
                Piece::Repetition { body, separator, operator } => {
                    let (mut rounds, mut stops): (Vec<Matches>, Vec<usize>) =
                        (Vec::new(), vec![at]);
                    while rounds.is_empty() || *operator != '?' {
                        let is_separated: bool = !rounds.is_empty() && !separator.is_empty();
                        let start = if is_separated { self.token(separator, at) } else { Some(at) };
                        let round = start.and_then(|start| self.prefix(body, start, false));
                        let Some((round, end)) = round.filter(|(_, end)| *end > at) else { break };
                        rounds.push(round);
                        stops.push(end);
                        at = end;
                    }
                    let mut counts = (usize::from(*operator == '+')..=rounds.len()).rev();
                    let (count, (rest, end)) = counts.find_map(|count| {
                        Some((count, self.prefix(&pieces[position + 1..], stops[count], ends)?))
                    })?;
                    for name in variables(body) {
                        let each =
                            rounds[..count].iter().filter_map(|round| round.get(&name).cloned());
                        matches.insert(name.clone(), Match::Many(each.collect()));
                    }
                    return Some((matches.into_iter().chain(rest).collect(), end));
                }
            }
        }
        (!ends || at == self.tokens.len()).then_some((matches, at))
    }

    /// Where `wanted` ends, if it is the whole of the token at `at`.
    fn token(&self, wanted: &[TokenTree], at: usize) -> Option<usize> {
        let found: &[TokenTree] = &self.tokens[at..at + token_length(&self.tokens[at..])];
        let is_same = |(wanted, found): (&TokenTree, &TokenTree)| {
            !matches!(found, TokenTree::Group(_)) && unmarked(wanted) == unmarked(found)
        };
        (wanted.len() == found.len() && wanted.iter().zip(found).all(is_same))
            .then_some(at + found.len())
    }

    /// Where a fragment of this `kind` ends, if one starts at `at`.
    fn fragment(&self, kind: &str, at: usize) -> Option<usize> {
        let rest: &[TokenTree] = &self.tokens[at..];
        let found: Option<String> = rest.first().and_then(fragments::opened).map(|(kind, _)| kind);
        if found.as_ref().is_some_and(|found| !fragments::may_start(kind, found)) {
            return None;
        }
        match (kind, rest) {
            ("tt", [_, ..]) => Some(at + token_length(rest)),
            ("ident", [TokenTree::Ident(name), ..]) if name != "_" => Some(at + 1),
            ("literal", _) => Some(at + literal_length(rest)?),
            ("expr" | "expr_2021", [TokenTree::Ident(word), ..]) if word == "let" => None,
            ("expr_2021", [TokenTree::Ident(word), ..]) if word == "_" || word == "const" => None,
            ("vis", _) if found.is_some() => Some(at + usize::from(found? == "vis")),
            // Rustc takes a fragment whole, also where syn would stop inside it.
            _ => self.parsed(kind, at).or(found.map(|_| at + 1)),
        }
    }

    fn parsed(&self, kind: &str, at: usize) -> Option<usize> {
        let input: ParseStream = &self.code[at].fork();
        match kind {
            "lifetime" => drop(input.parse::<syn::Lifetime>().ok()?),
            "expr" | "expr_2021" => drop(input.parse::<syn::Expr>().ok()?),
            "ty" => drop(input.parse::<syn::Type>().ok()?),
            "path" => drop(input.parse::<syn::Path>().ok()?),
            "block" => drop(input.parse::<syn::Block>().ok()?),
            "item" => drop(input.parse::<syn::Item>().ok()?),
            "meta" => drop(input.parse::<syn::Meta>().ok()?),
            "vis" => drop(input.parse::<syn::Visibility>().ok()?),
            "pat" => drop(Pat::parse_multi_with_leading_vert(input).ok()?),
            "pat_param" => drop(Pat::parse_single(input).ok()?),
            "stmt" => statement(input).ok()?,
            _ => return None,
        }
        let end: usize = self.code.partition_point(|it| it.cursor() < input.cursor());
        (self.code.get(end)?.cursor() == input.cursor()).then_some(end)
    }
}

/// Other macros see all but names and token trees as one token.
fn forwarded(kind: &str, taken: &[TokenTree]) -> TokenStream {
    let kind: &str = match kind {
        "tt" | "ident" | "lifetime" => return taken.iter().cloned().collect(),
        "expr_2021" => "expr",
        "pat_param" => "pat",
        other => other,
    };
    // A recursion must not wrap its argument once more at each level.
    let inner: Option<Vec<TokenTree>> = match taken {
        [only] => fragments::opened(only).map(|(_, inner)| inner.into_iter().collect()),
        _ => None,
    };
    fragments::tagged(kind, inner.as_deref().unwrap_or(taken)).into()
}

/// The length of the literal that `tokens` start with. A forwarded expression may be one.
fn literal_length(tokens: &[TokenTree]) -> Option<usize> {
    match tokens.first()? {
        TokenTree::Literal(_) => Some(1),
        TokenTree::Ident(word) => (word == "true" || word == "false").then_some(1),
        TokenTree::Punct(sign) if sign.as_char() == '-' => Some(1 + literal_length(&tokens[1..])?),
        token @ TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            let inner: TokenStream = fragments::opened(token).map_or(group.stream(), |it| it.1);
            let inner: Vec<TokenTree> = inner.into_iter().collect();
            (literal_length(&inner)? == inner.len()).then_some(1)
        }
        _ => None,
    }
}

pub(super) fn variables(pieces: &[Piece]) -> Vec<String> {
    let each = |piece: &Piece| match piece {
        Piece::Token(_) | Piece::Operator(_) => Vec::new(),
        Piece::Variable(name, _) => vec![unmarked(name)],
        Piece::Group(_, _, body) | Piece::Repetition { body, .. } => variables(body),
    };
    pieces.iter().flat_map(each).collect()
}

/// A statement without its `;`.
fn statement(input: ParseStream) -> Result<()> {
    if input.parse::<Option<syn::Token![let]>>()?.is_none() {
        return input.parse::<syn::Expr>().map(drop);
    }
    Pat::parse_single(input)?;
    input.parse::<Option<syn::Token![:]>>()?.map(|_| input.parse::<syn::Type>()).transpose()?;
    input
        .parse::<Option<syn::Token![=]>>()?
        .map(|_| input.parse::<syn::Expr>())
        .transpose()
        .map(drop)
}
