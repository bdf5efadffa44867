//! A limit on nesting, so that no input overflows the stack of a recursive stage.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

const BRACKETS: usize = 64;
/// Each operator of `a + b + ..`, and each call of a chain, is one more level of the tree.
pub const LEVELS: usize = 200;
/// Parsing and copying syntax recurse too, so [`check`] bounds the tree's depth from its tokens. A
/// level takes at least one link, and seldom more than five.
const LINKS: usize = 5 * LEVELS;

pub const TOO_DEEP: &str =
    "this is nested too deeply to differentiate: split it with `let`, or into functions";

pub fn check(tokens: &TokenStream) -> syn::Result<()> {
    links(tokens.clone(), 0).map(drop)
}

/// The most links on one way down through `tokens`, which stand inside so many `brackets`.
fn links(tokens: TokenStream, brackets: usize) -> syn::Result<usize> {
    let (mut most, mut chain, mut after_block) = (0, Chain::default(), false);
    for token in tokens {
        if after_block && starts_statement(&token) {
            chain = Chain::default();
        }
        after_block = matches!(&token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
        match &token {
            TokenTree::Group(group) if brackets == BRACKETS => {
                return Err(syn::Error::new(group.span_open(), TOO_DEEP));
            }
            TokenTree::Group(group) => chain.add_group(links(group.stream(), brackets + 1)?),
            TokenTree::Punct(punct) => chain.add_punctuation(punct),
            TokenTree::Ident(word) => {
                // These take the most stack to parse.
                let jumps = word == "break" || word == "return";
                chain.own += if jumps { LINKS / LEVELS } else { usize::from(word == "as") };
            }
            TokenTree::Literal(_) => {}
        }
        most = most.max(chain.own + chain.inside);
        if most > LINKS {
            return Err(syn::Error::new(token.span(), TOO_DEEP));
        }
    }
    Ok(most)
}

/// Whether a token after a `}` cannot belong to the same expression.
fn starts_statement(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(word) => word != "else" && word != "as",
        TokenTree::Punct(punct) => matches!(punct.as_char(), '#' | '\''),
        TokenTree::Literal(_) => true,
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
    }
}

/// The tokens since the last separator. Each operator, dot and group is a link.
#[derive(Default)]
struct Chain {
    own: usize,
    /// The most links inside one of its groups.
    inside: usize,
    /// How many `<` of a turbofish are open. A comma there separates no expressions.
    angles: usize,
    previous: Option<char>,
}

impl Chain {
    fn add_group(&mut self, inside: usize) {
        (self.own, self.inside, self.previous) = (self.own + 1, self.inside.max(inside), None);
    }

    fn add_punctuation(&mut self, punct: &proc_macro2::Punct) {
        let symbol = punct.as_char();
        match (self.previous, symbol) {
            (_, ';') | (Some('='), '>') => return *self = Self::default(),
            (_, ',') if self.angles == 0 => return *self = Self::default(),
            (_, ':' | '#') => {}
            _ => self.own += 1,
        }
        match (self.previous, symbol) {
            (Some(':'), '<') => self.angles += 1,
            (_, '<') if self.angles > 0 => self.angles += 1,
            (_, '>') => self.angles = self.angles.saturating_sub(1),
            _ => {}
        }
        self.previous = (symbol == ':' || punct.spacing() == Spacing::Joint).then_some(symbol);
    }
}
