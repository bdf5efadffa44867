//! Matches a macro's arguments against a rule. As in rustc, a fragment never gives back what it has taken.

use super::hygiene::unmarked;
use super::rules::Piece;
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use std::collections::HashMap;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Pat, Result};

#[derive(Clone)]
pub(super) enum Match {
    One(TokenStream),
    Many(Vec<Match>),
}

pub(super) type Matches = HashMap<String, Match>;

pub(super) fn matched(matcher: &[Piece], arguments: TokenStream) -> Option<Matches> {
    (|input: ParseStream| sequence(matcher, input)).parse2(arguments).ok()
}

/// Takes all of `input`.
fn sequence(pieces: &[Piece], input: ParseStream) -> Result<Matches> {
    let matches: Matches = prefix(pieces, input, true)?;
    if input.is_empty() { Ok(matches) } else { Err(input.error("more")) }
}

/// If `ends`, nothing may be left. That tells how often a repetition should have matched.
fn prefix(pieces: &[Piece], input: ParseStream, ends: bool) -> Result<Matches> {
    let mut matches = Matches::new();
    for (position, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Token(wanted) => token(wanted, input)?,
            Piece::Group(delimiter, _, inner) => match input.parse()? {
                TokenTree::Group(group) if group.delimiter() == *delimiter => {
                    matches.extend(
                        matched(inner, group.stream()).ok_or_else(|| input.error("inside"))?,
                    );
                }
                _ => return Err(input.error("brackets")),
            },
            Piece::Variable(name, kind) => {
                matches.insert(unmarked(name), Match::One(fragment(kind, input)?));
            }
            Piece::Repetition { body, separator, operator } => {
                let (mut rounds, mut ends_of_rounds): (Vec<Matches>, _) =
                    (Vec::new(), vec![input.fork()]);
                while rounds.is_empty() || *operator != '?' {
                    let ahead = ends_of_rounds[rounds.len()].fork();
                    let mut between = separator.iter().filter(|_| !rounds.is_empty());
                    let round = between
                        .try_for_each(|it| token(it, &ahead))
                        .and_then(|()| prefix(body, &ahead, false));
                    let Some(round) = round
                        .ok()
                        .filter(|_| ahead.cursor() != ends_of_rounds[rounds.len()].cursor())
                    else {
                        break;
                    };
                    rounds.push(round);
                    ends_of_rounds.push(ahead);
                }
                for count in (usize::from(*operator == '+')..=rounds.len()).rev() {
                    let ahead = ends_of_rounds[count].fork();
                    let rest = prefix(&pieces[position + 1..], &ahead, ends);
                    let Some(rest) = rest.ok().filter(|_| !ends || ahead.is_empty()) else {
                        continue;
                    };
                    input.advance_to(&ahead);
                    for name in variables(body) {
                        let each =
                            rounds[..count].iter().filter_map(|round| round.get(&name).cloned());
                        matches.insert(name.clone(), Match::Many(each.collect()));
                    }
                    return Ok(matches.into_iter().chain(rest).collect());
                }
                return Err(input.error("repetition"));
            }
        }
    }
    Ok(matches)
}

pub(super) fn variables(pieces: &[Piece]) -> Vec<String> {
    let each = |piece: &Piece| match piece {
        Piece::Token(_) => Vec::new(),
        Piece::Variable(name, _) => vec![unmarked(name)],
        Piece::Group(_, _, body) | Piece::Repetition { body, .. } => variables(body),
    };
    pieces.iter().flat_map(each).collect()
}

fn token(wanted: &TokenTree, input: ParseStream) -> Result<()> {
    let is_same: bool = match (wanted, input.parse()?) {
        (TokenTree::Ident(wanted), TokenTree::Ident(found)) => unmarked(wanted) == unmarked(&found),
        (TokenTree::Punct(wanted), TokenTree::Punct(found)) => wanted.as_char() == found.as_char(),
        (TokenTree::Literal(wanted), TokenTree::Literal(found)) => {
            wanted.to_string() == found.to_string()
        }
        _ => false,
    };
    if is_same { Ok(()) } else { Err(input.error("token")) }
}

/// What a variable of this `kind` takes. Other macros see all but names and token trees as one token.
fn fragment(kind: &str, input: ParseStream) -> Result<TokenStream> {
    let start = input.fork();
    match kind {
        "tt" => return token_tree(input),
        "ident" if input.cursor().any_group().is_none() && !input.peek(syn::Token![_]) => {
            return Ok(TokenTree::from(input.call(syn::Ident::parse_any)?).into());
        }
        "lifetime" => {
            return input.parse::<syn::Lifetime>().map(quote::ToTokens::into_token_stream);
        }
        "expr" | "expr_2021" => drop(input.parse::<syn::Expr>()?),
        "literal" => drop((input.parse::<Option<syn::Token![-]>>()?, input.parse::<syn::Lit>()?)),
        "ty" => drop(input.parse::<syn::Type>()?),
        "path" => drop(input.parse::<syn::Path>()?),
        "block" => drop(input.parse::<syn::Block>()?),
        "item" => drop(input.parse::<syn::Item>()?),
        "meta" => drop(input.parse::<syn::Meta>()?),
        "vis" => drop(input.parse::<syn::Visibility>()?),
        "pat" => drop(Pat::parse_multi_with_leading_vert(input)?),
        "pat_param" => drop(Pat::parse_single(input)?),
        "stmt" => statement(input)?,
        _ => return Err(input.error("fragment")),
    }
    let mut taken: Vec<TokenTree> = Vec::new();
    while start.cursor() < input.cursor() {
        taken.push(start.parse()?);
    }
    let span = taken.first().map_or_else(|| input.span(), TokenTree::span);
    let taken: TokenStream = taken.into_iter().collect();
    if kind == "stmt" || kind == "vis" {
        return Ok(taken);
    }
    let mut group = Group::new(Delimiter::None, taken);
    group.set_span(span);
    Ok(TokenTree::from(group).into())
}

/// For rustc, `+=` and `'a` are one token each.
fn token_tree(input: ParseStream) -> Result<TokenStream> {
    const OPERATORS: &str =
        ":: -> => == != <= >= && || += -= *= /= %= ^= &= |= << >> <<= >>= .. ... ..=";
    let mut taken: Vec<TokenTree> = vec![input.parse()?];
    while let Some(TokenTree::Punct(last)) = taken.last()
        && last.spacing() == Spacing::Joint
        && let Some((next, _)) = input.cursor().token_tree()
    {
        let joined: String = taken.iter().chain([&next]).map(ToString::to_string).collect();
        if last.as_char() != '\'' && !OPERATORS.split(' ').any(|it| it == joined) {
            break;
        }
        taken.push(input.parse()?);
    }
    Ok(taken.into_iter().collect())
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
