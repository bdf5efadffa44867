//! The rules of a `macro_rules!`.

use crate::syntax;
use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::{Error, Result};

/// Each rule's matcher and transcriber.
#[derive(Clone)]
pub struct Rules(pub(super) Vec<(Vec<Piece>, Vec<Piece>)>);

#[derive(Clone)]
pub(super) enum Piece {
    Token(TokenTree),
    /// In a matcher, the parts of what is one token for rustc.
    Operator(Vec<TokenTree>),
    Group(Delimiter, Span, Vec<Piece>),
    /// `$name`, in a matcher with its kind of fragment.
    Variable(Ident, String),
    /// `$(body) separator operator`
    Repetition {
        body: Vec<Piece>,
        separator: Vec<TokenTree>,
        operator: char,
    },
}

impl Rules {
    pub fn parse(tokens: TokenStream) -> Result<Self> {
        let mut groups = tokens
            .into_iter()
            .filter_map(|it| if let TokenTree::Group(it) = it { Some(it.stream()) } else { None });
        let mut rules = Vec::new();
        while let (Some(matcher), Some(transcriber)) = (groups.next(), groups.next()) {
            rules.push((pieces(matcher, true)?, pieces(transcriber, false)?));
        }
        Ok(Self(rules))
    }

    /// The names that the transcribers write.
    pub(super) fn names(&self) -> Vec<String> {
        let (mut names, mut pending): (Vec<String>, Vec<&Piece>) =
            (Vec::new(), self.0.iter().flat_map(|it| &it.1).collect());
        while let Some(piece) = pending.pop() {
            match piece {
                Piece::Token(TokenTree::Ident(name)) => names.push(syntax::name(name)),
                Piece::Token(TokenTree::Literal(text)) => {
                    names.extend(syntax::format_captures(text).iter().map(syntax::name))
                }
                Piece::Group(_, _, body) | Piece::Repetition { body, .. } => pending.extend(body),
                _ => {}
            }
        }
        names
    }
}

fn is_sign(token: &TokenTree, signs: &str) -> bool {
    matches!(token, TokenTree::Punct(it) if signs.contains(it.as_char()))
}

/// How many of `tokens` make up the first of rustc's, for which `+=` and `'a` are one each.
pub(super) fn token_length(tokens: &[TokenTree]) -> usize {
    const OPERATORS: &str =
        ":: -> <- => == != <= >= && || += -= *= /= %= ^= &= |= << >> <<= >>= .. ... ..=";
    let joins = |at: &usize| match &tokens[at - 1..=*at] {
        [TokenTree::Punct(last), TokenTree::Ident(_)] => last.as_char() == '\'',
        [TokenTree::Punct(last), TokenTree::Punct(_)] if last.spacing() == Spacing::Joint => {
            let joined: String = tokens[..=*at].iter().map(ToString::to_string).collect();
            OPERATORS.split(' ').any(|it| it == joined)
        }
        _ => false,
    };
    (1..tokens.len()).find(|at| !joins(at)).unwrap_or(tokens.len())
}

fn pieces(tokens: TokenStream, is_matcher: bool) -> Result<Vec<Piece>> {
    use TokenTree::{Group, Ident};
    let (tokens, mut pieces): (Vec<TokenTree>, Vec<Piece>) =
        (tokens.into_iter().collect(), Vec::new());
    let mut rest: &[TokenTree] = &tokens;
    while let [first, after @ ..] = rest {
        let (piece, used): (Piece, usize) = match (first, after) {
            (Group(it), _) => {
                (Piece::Group(it.delimiter(), it.span(), self::pieces(it.stream(), is_matcher)?), 1)
            }
            _ if is_matcher && token_length(rest) > 1 => {
                (Piece::Operator(rest[..token_length(rest)].to_vec()), token_length(rest))
            }
            _ if !is_sign(first, "$") => (Piece::Token(first.clone()), 1),
            (_, [Ident(name), ..]) if name == "crate" => (Piece::Token(after[0].clone()), 2),
            (_, [Ident(name), _, Ident(kind), ..]) if is_matcher => {
                (Piece::Variable(name.clone(), kind.to_string()), 4)
            }
            (_, [Ident(name), ..]) => (Piece::Variable(name.clone(), String::new()), 2),
            (_, [Group(body), tail @ ..]) => {
                // The `+` of a separator `+=` is no operator.
                let is_operator = |at: usize| tail.get(at).is_some_and(|it| is_sign(it, "*+?"));
                let is_joint = matches!(tail.first(), Some(TokenTree::Punct(it)) if it.spacing() == Spacing::Joint && it.as_char() == '+')
                    && tail.get(1).is_some_and(|it| is_sign(it, "="));
                let length: usize = (usize::from(is_joint)..4)
                    .find(|&at| is_operator(at))
                    .ok_or_else(|| Error::new(body.span(), "expected one of: `*`, `+`, or `?`"))?;
                let operator: char = tail[length].to_string().chars().next().unwrap_or('*');
                let (body, separator) =
                    (self::pieces(body.stream(), is_matcher)?, tail[..length].to_vec());
                (Piece::Repetition { body, separator, operator }, 3 + length)
            }
            _ => (Piece::Token(first.clone()), 1),
        };
        pieces.push(piece);
        rest = &rest[used..];
    }
    Ok(pieces)
}

pub(super) const DOLLAR: &str = "__dollar";

/// Rules that a transcriber leaves as they are, but for `$crate`.
pub(super) fn encoded(tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let each = std::iter::from_fn(|| {
        Some(match (tokens.next()?, tokens.peek()) {
            (dollar @ TokenTree::Punct(_), Some(TokenTree::Ident(next))) if next == "crate" => {
                dollar
            }
            (TokenTree::Group(group), _) => {
                let mut inner = Group::new(group.delimiter(), encoded(group.stream()));
                inner.set_span(group.span());
                inner.into()
            }
            (dollar, _) if is_sign(&dollar, "$") => Ident::new(DOLLAR, dollar.span()).into(),
            (other, _) => other,
        })
    });
    each.collect()
}

pub(super) fn decoded(tokens: TokenStream) -> TokenStream {
    syntax::replaced(tokens, &|word| {
        (word == DOLLAR).then(|| TokenTree::from(Punct::new('$', Spacing::Alone)).into())
    })
}
