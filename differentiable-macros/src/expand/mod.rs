//! Expands the `macro_rules!` that are annotated, or defined in annotated code, before anything is lowered.
//!
//! A macro that is defined elsewhere is *asked* for its rules: the attribute has given it one more, which
//! calls this library's macro again, with the rules before its arguments.

mod calls;
mod fragments;
mod hygiene;
mod marks;
mod matcher;
mod patterns;
mod rules;
mod templates;
#[cfg(test)]
mod tests;
mod transcriber;
mod variables;

use crate::names;
use crate::source::{self, Declaration};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Ident, ItemMacro, Path, Result};

pub use hygiene::Expander;
use rules::Rules;

/// The macros that have answered, each by the path that was asked, with its rules as [`rules::encoded`] gave them.
#[derive(Clone, Default)]
pub struct Answers(Vec<(Path, TokenStream)>);

impl Answers {
    /// Takes them off the start of a macro's arguments.
    pub fn split(arguments: TokenStream) -> Result<(Self, TokenStream)> {
        let parser = |input: ParseStream| {
            let mut answers = Self::default();
            while input.parse::<Option<syn::Token![@]>>()?.is_some() {
                answers.0.push((
                    input.call(Path::parse_mod_style)?,
                    input.parse::<proc_macro2::Group>()?.stream(),
                ));
            }
            Ok((answers, input.parse()?))
        };
        parser.parse2(arguments)
    }

    /// The call that asks the next annotated macro in `code` for its rules, if one is left. It expands to
    /// `name! { answers.. rest }` of the library, or with `is_attribute` to `#[name(answers.. rest)] code`.
    pub fn ask(
        &self,
        name: &str,
        is_attribute: bool,
        rest: &TokenStream,
        code: &TokenStream,
    ) -> Option<TokenStream> {
        let annotated: Vec<String> = source::all(Declaration::AnnotatedMacro);
        if annotated.is_empty() {
            return None;
        }
        let all: TokenStream = quote!(#code #self);
        let asked: Path = called_paths(all, &annotated)
            .into_iter()
            .find(|path| self.0.iter().all(|(known, _)| marks::key(known) != marks::key(path)))?;
        let (library, name) = (names::library(), Ident::new(name, Span::mixed_site()));
        Some(match is_attribute {
            true => {
                quote!(#asked! { @__rules attribute [#library::#name] [#self @#asked] [#rest] #code })
            }
            false => quote!(#asked! { @__rules call [#library::#name] [#self @#asked] #rest }),
        })
    }

    pub fn expander(&self) -> Expander {
        let mut expander = Expander::default();
        for (path, rules) in &self.0 {
            // The attribute on the macro has reported any error.
            Rules::parse(rules::decoded(rules.clone()))
                .into_iter()
                .for_each(|it| expander.define(marks::key(path), it, false));
        }
        expander
    }
}

impl ToTokens for Answers {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(|(path, rules)| quote!(@#path { #rules })));
    }
}

/// The paths of the calls of the `macros`, but for those that `code` defines itself.
fn called_paths(code: TokenStream, macros: &[String]) -> Vec<Path> {
    use proc_macro2::TokenTree::{Group, Ident, Punct};
    let (mut defined, mut calls, mut pending) = (Vec::new(), Vec::new(), vec![code]);
    while let Some(tokens) = pending.pop() {
        let tokens: Vec<proc_macro2::TokenTree> = tokens.into_iter().collect();
        for at in 0..tokens.len() {
            match &tokens[at..] {
                [Group(group), ..] => pending.push(group.stream()),
                [Ident(word), Punct(_), Ident(name), ..] if word == "macro_rules" => {
                    defined.push(name.clone())
                }
                [Ident(name), Punct(bang), Group(_), ..]
                    if bang.as_char() == '!' && macros.iter().any(|it| name == it) =>
                {
                    let mut start: usize = at;
                    while let [.., Ident(module), Punct(a), Punct(b)] = &tokens[..start]
                        && (a.as_char(), b.as_char()) == (':', ':')
                        && (marks::is_name(module)
                            || ["crate", "$crate", "self", "super"].iter().any(|it| module == it))
                    {
                        start -= 3;
                    }
                    // A path that starts with a macro's variable is not known yet, and std has no rules.
                    let first: String = tokens[start].to_string();
                    let is_variable: bool = first != "crate"
                        && match &tokens[..start] {
                            [.., Punct(sign)] => sign.as_char() == '$',
                            [.., Ident(word)] => word == rules::DOLLAR,
                            _ => false,
                        };
                    if !is_variable && (start == at || !["std", "core", "alloc"].contains(&&*first))
                    {
                        calls.push(tokens[start..=at].iter().cloned().collect());
                    }
                }
                _ => {}
            }
        }
    }
    calls
        .into_iter()
        .filter_map(|path| syn::parse2::<Path>(path).ok())
        .filter(|path| path.get_ident().is_none_or(|name| !defined.contains(name)))
        .collect()
}

/// An annotated `macro_rules!`, with the rules by which it answers.
pub fn answering(mut item: ItemMacro) -> Result<TokenStream> {
    Rules::parse(item.mac.tokens.clone())?;
    let (written, encoded) = (&item.mac.tokens, rules::encoded(item.mac.tokens.clone()));
    item.mac.tokens = names::code!(Span::call_site() =>
        (@__rules attribute [$($callback:tt)*] [$($answers:tt)*] [$($arguments:tt)*] $($item:tt)*) => {
            #[$($callback)*($($answers)* { #encoded } $($arguments)*)]
            $($item)*
        };
        (@__rules call [$($callback:tt)*] [$($answers:tt)*] $($arguments:tt)*) => {
            $($callback)*! { $($answers)* { #encoded } $($arguments)* }
        };
        #written
    );
    Ok(quote!(#[allow(unknown_lints, unused_macro_rules, unused_macros)] #item))
}
