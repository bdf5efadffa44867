//! Expands the `macro_rules!` that are annotated, or defined in annotated code, before anything is lowered.
//!
//! A macro that is defined elsewhere is *asked* for its rules: the attribute has given it one more, which
//! calls this library's macro again, with the rules before its arguments.

mod hygiene;
mod matcher;
mod rules;
mod transcriber;

use crate::source::{self, Declaration};
use crate::{names, syntax};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Ident, ItemMacro, Path, Result};

pub use hygiene::Expander;
use rules::Rules;

/// The macros that have answered, each with its rules as [`rules::encoded`] gave them.
#[derive(Clone, Default)]
pub struct Answers(Vec<(Ident, TokenStream)>);

impl Answers {
    /// Takes them off the start of a macro's arguments.
    pub fn split(arguments: TokenStream) -> Result<(Self, TokenStream)> {
        let parser = |input: ParseStream| {
            let mut answers = Self::default();
            while input.parse::<Option<syn::Token![@]>>()?.is_some() {
                answers.0.push((input.parse()?, input.parse::<proc_macro2::Group>()?.stream()));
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
        let mut unanswered = source::all(Declaration::AnnotatedMacro);
        unanswered.retain(|name| self.0.iter().all(|(known, _)| known != name));
        if unanswered.is_empty() {
            return None;
        }
        let all: TokenStream = quote!(#code #self);
        let asked: Path = first_call(all, &unanswered)?;
        let (library, name) = (names::library(), Ident::new(name, Span::mixed_site()));
        let known: Option<Ident> = asked.segments.last().map(|last| last.ident.clone());
        Some(match is_attribute {
            true => {
                quote!(#asked! { @__rules attribute [#library::#name] [#self @#known] [#rest] #code })
            }
            false => quote!(#asked! { @__rules call [#library::#name] [#self @#known] #rest }),
        })
    }

    pub fn expander(&self) -> Expander {
        let mut expander = Expander::default();
        for (name, rules) in &self.0 {
            // The attribute on the macro has reported any error.
            Rules::parse(rules::decoded(rules.clone()))
                .into_iter()
                .for_each(|it| expander.define(syntax::name(name), it));
        }
        expander
    }
}

impl ToTokens for Answers {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(|(name, rules)| quote!(@#name { #rules })));
    }
}

/// The path of the first call of one of the `macros`, unless `code` defines that itself.
fn first_call(code: TokenStream, macros: &[String]) -> Option<Path> {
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
                    while let [.., Ident(_), Punct(a), Punct(b)] = &tokens[..start]
                        && (a.as_char(), b.as_char()) == (':', ':')
                    {
                        start -= 3;
                    }
                    calls.push((name.clone(), tokens[start..=at].iter().cloned().collect()));
                }
                _ => {}
            }
        }
    }
    calls
        .into_iter()
        .filter(|(name, _)| !defined.contains(name))
        .find_map(|(_, path)| syn::parse2(path).ok())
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
