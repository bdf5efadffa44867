//! Which variable or label a marked name means, and what that is called in the output.

use super::marks::{is_name, refilled, renamed, split, unmark, unmark_literal, unmarked};
use crate::syntax;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::format_ident;
use syn::Error;

/// Why a name may or may not be a new variable. It cannot be renamed then.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    /// It stands in a pattern, and may be a constant or a variant.
    Pattern,
    /// It is given to an unknown macro, which may write a `let`.
    Macro,
}

struct Variable {
    /// With its marks, and a label with its `'`.
    written: String,
    emitted: Ident,
    doubt: Option<Doubt>,
}

#[derive(Default)]
pub(super) struct Variables {
    in_scope: Vec<Variable>,
    /// For each mark, how many variables were in scope where its macro was defined.
    pub(super) seen_by_mark: Vec<usize>,
    /// The names that the macros use. A variable that would hide one from them is renamed.
    pub(super) captured: Vec<String>,
    pub(super) errors: Vec<Error>,
}

impl Variables {
    pub(super) fn count(&self) -> usize {
        self.in_scope.len()
    }

    pub(super) fn truncate(&mut self, count: usize) {
        self.in_scope.truncate(count);
    }

    /// `sign` sets labels apart from variables. Those from number `first` on are of the same pattern.
    pub(super) fn declare(&mut self, sign: &str, name: &mut Ident, first: usize) {
        let written: String = format!("{sign}{}", syntax::name(name));
        if let Some(same) = self.in_scope[first..].iter().find(|it| it.written == written) {
            *name = renamed(name, &syntax::name(&same.emitted));
            return;
        }
        if self.captured.contains(&syntax::name(name)) && name != "self" {
            *name = format_ident!("{}_shadowing{}", &*name, self.count(), span = name.span());
        }
        self.in_scope.push(Variable { written, emitted: name.clone(), doubt: None });
    }

    /// A name in a pattern that may be a constant.
    pub(super) fn declare_doubtful(&mut self, name: &mut Ident) {
        let written: String = syntax::name(name);
        unmark(name);
        self.in_scope.push(Variable {
            written,
            emitted: name.clone(),
            doubt: Some(Doubt::Pattern),
        });
    }

    /// The names that an unknown macro may declare, if it is a statement with these `arguments`.
    pub(super) fn offered(arguments: TokenStream) -> Vec<Ident> {
        use TokenTree::{Group, Ident, Punct};
        let tokens: Vec<TokenTree> = arguments.into_iter().collect();
        let each = |at: usize| match (&tokens[..at], &tokens[at..]) {
            (_, [Group(group), ..]) => Self::offered(group.stream()),
            ([.., Ident(_) | Group(_), Punct(dot)], _) if dot.as_char() == '.' => Vec::new(),
            (_, [_, Punct(a), Punct(b), ..]) if (a.as_char(), b.as_char()) == (':', ':') => {
                Vec::new()
            }
            (_, [_, Punct(bang), Group(it), ..])
                if bang.as_char() == '!' && it.delimiter() != Delimiter::None =>
            {
                Vec::new()
            }
            (_, [Ident(name), ..]) if is_name(name) => vec![name.clone()],
            _ => Vec::new(),
        };
        (0..tokens.len()).flat_map(each).collect()
    }

    /// One of those that were [`offered`](Self::offered).
    pub(super) fn declare_offered(&mut self, name: &Ident) {
        let emitted: Ident = self.meaning("", name).1;
        // A type or a constant has no variable to hide.
        if !syntax::is_capitalised(&syntax::name(name)) || self.last_called("", &emitted).is_some()
        {
            let written: String = syntax::name(name);
            self.in_scope.push(Variable { written, emitted, doubt: Some(Doubt::Macro) });
        }
    }

    /// The number of the variable, if it is one, and the name to emit. A marked name that its expansion
    /// does not declare means what it did where its macro was defined.
    pub(super) fn meaning(&self, sign: &str, name: &Ident) -> (Option<usize>, Ident) {
        let text: String = syntax::name(name);
        let (mut written, mut visible): (&str, usize) = (&text, self.count());
        let mut emitted: Ident = name.clone();
        loop {
            let is_meant = |it: &Variable| it.written.strip_prefix(sign) == Some(written);
            if let Some(found) = self.in_scope[..visible].iter().rposition(is_meant) {
                emitted.clone_from(&self.in_scope[found].emitted);
                emitted.set_span(name.span());
                return (Some(found), emitted);
            }
            let Some((rest, mark)) = split(written) else {
                unmark(&mut emitted);
                return (None, emitted);
            };
            written = rest;
            visible = self.seen_by_mark.get(mark).map_or(visible, |&seen| visible.min(seen));
        }
    }

    /// The variable that rustc will take `emitted` for.
    fn last_called(&self, sign: &str, emitted: &Ident) -> Option<usize> {
        let is_label: bool = !sign.is_empty();
        self.in_scope
            .iter()
            .rposition(|it| it.emitted == *emitted && it.written.starts_with('\'') == is_label)
    }

    /// Renames a use. It is refused if something hides its variable that could not be renamed.
    pub(super) fn resolve(&mut self, sign: &str, name: &mut Ident) {
        let (meant, emitted) = self.meaning(sign, name);
        if let Some(found) = self.last_called(sign, &emitted).filter(|&it| Some(it) != meant)
            && let Some(doubt) =
                self.in_scope[found].doubt.or(meant.and_then(|it| self.in_scope[it].doubt))
        {
            self.errors.push(hidden(self.in_scope[found].emitted.span(), &unmarked(name), doubt));
        }
        *name = emitted;
    }

    /// The arguments of an unknown macro may be anything, so each name that could be a variable is one.
    pub(super) fn resolve_tokens(&mut self, tokens: TokenStream) -> TokenStream {
        let mut previous: Option<char> = None;
        let each = |mut token: TokenTree| {
            match &mut token {
                TokenTree::Ident(name) if previous == Some('.') => unmark(name),
                TokenTree::Ident(name) => {
                    self.resolve(if previous == Some('\'') { "'" } else { "" }, name)
                }
                TokenTree::Group(group) => {
                    *group = refilled(group, self.resolve_tokens(group.stream()))
                }
                TokenTree::Literal(literal) => unmark_literal(literal),
                TokenTree::Punct(_) => {}
            }
            previous = match (&token, previous) {
                (TokenTree::Punct(_), Some('.')) => None,
                (TokenTree::Punct(sign), _) => Some(sign.as_char()),
                _ => None,
            };
            token
        };
        tokens.into_iter().map(each).collect()
    }
}

fn hidden(span: Span, name: &str, doubt: Doubt) -> Error {
    let advice: &str = match doubt {
        Doubt::Pattern => {
            "if it is a variable give it another, lower-case name, and if not write its path"
        }
        Doubt::Macro => {
            "the macro that is given it may declare it anew, so put that call in a block, or `#[differentiable]` on its `macro_rules!`"
        }
    };
    Error::new(
        span,
        format!("cannot tell this `{name}` from another across a macro's boundary: {advice}"),
    )
}
