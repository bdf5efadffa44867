//! Writes a rule's output from what its matcher has found.

use super::marks::{marked, unmark_keywords, unmarked};
use super::matcher::{Match, Matches, variables};
use super::rules::Piece;
use proc_macro2::{Group, Punct, Spacing, TokenStream, TokenTree};

/// The macro's own names get the `mark` of this expansion. `None` if rustc would refuse the rule.
pub(super) fn transcribed(pieces: &[Piece], matches: &Matches, mark: usize) -> Option<TokenStream> {
    let mut output: Vec<TokenTree> = Vec::new();
    for (position, piece) in pieces.iter().enumerate() {
        match piece {
            // A sign before a `$` must not join what is put there.
            Piece::Token(TokenTree::Punct(sign))
                if !matches!(pieces.get(position + 1), Some(Piece::Token(_))) =>
            {
                output.extend([alone(sign)]);
            }
            Piece::Token(token) => output.push(marked(token, mark)),
            Piece::Operator(signs) => output.extend(signs.iter().cloned()),
            Piece::Group(delimiter, span, inner) => {
                let mut group = Group::new(*delimiter, transcribed(inner, matches, mark)?);
                group.set_span(*span);
                output.extend([TokenTree::from(group)]);
            }
            Piece::Variable(name, _) => match matches.get(&unmarked(name))? {
                Match::One(tokens) => output.extend(separated(tokens.clone())),
                Match::Many(_) => return None,
            },
            Piece::Repetition { body, separator, .. } => {
                let lists =
                    variables(body).into_iter().filter_map(|name| match matches.get(&name)? {
                        Match::Many(list) => Some((name, list)),
                        Match::One(_) => None,
                    });
                let lists: Vec<(String, &Vec<Match>)> = lists.collect();
                let mut current: Matches = matches.clone();
                for round in 0..lists.first()?.1.len() {
                    for (name, list) in &lists {
                        current.insert(name.clone(), list.get(round)?.clone());
                    }
                    output.extend(separated(
                        separator.iter().filter(|_| round > 0).map(|it| marked(it, mark)),
                    ));
                    output.extend(transcribed(body, &current, mark)?);
                }
            }
        }
    }
    unmark_keywords(&mut output);
    Some(output.into_iter().collect())
}

fn alone(sign: &Punct) -> TokenTree {
    let mut alone = Punct::new(sign.as_char(), Spacing::Alone);
    alone.set_span(sign.span());
    alone.into()
}

/// `tokens`, whose last joins no other.
fn separated(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<TokenTree> {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    if let Some(last) = tokens.last_mut()
        && let TokenTree::Punct(sign) = last
    {
        *last = alone(sign);
    }
    tokens
}
