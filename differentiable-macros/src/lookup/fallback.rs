//! The traits that answer for a callee that has no rule, or that another method hides.
//!
//! They are named after the callee, so a call defines them itself. Those of the commonest names are in the
//! runtime, where they are compiled once.

use crate::names::{self, code};
use crate::{syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::Ident;

/// The runtime has the stand-ins of free functions up to this many parameters.
const MOST_PARAMETERS: usize = 8;

/// A callee with its arity, which counts a receiver too.
#[derive(Clone, Copy)]
pub enum Fallback<'a> {
    Method(&'a Ident, usize),
    Function(usize),
    Associated(&'a Ident, usize),
    /// An associated function of another crate's type.
    Foreign(&'a Ident, usize),
}

/// The traits that the search for a method's marker brings into scope, one after another.
#[derive(Clone, Copy)]
pub(super) enum Decoy {
    /// A marker of the lowest priority, and a namesake that takes `&mut self`.
    NoMarker,
    /// A namesake that takes `&self`, only for references.
    OnReference,
    /// A namesake that takes `self`. An ambiguity with another trait's shows its name.
    ByValue,
}

impl Fallback<'_> {
    /// Its module in the runtime.
    fn module(self) -> Option<Ident> {
        match self {
            Self::Method(name, arity)
                if vocabulary::is_common_method(&syntax::name(name), arity) =>
            {
                Some(format_ident!("{}{arity}", name, span = Span::mixed_site()))
            }
            Self::Function(arity) if arity <= MOST_PARAMETERS => {
                Some(names::local("function", arity))
            }
            _ => None,
        }
    }

    /// Brings a rule into scope that stands in for one which does not exist.
    pub fn stand_in(self, generics: &[TokenStream], span: Span) -> TokenStream {
        match self.module().filter(|_| generics.is_empty()) {
            Some(module) => code!(span => use rt::fallbacks::#module::{AbsentRule, NoRule as _};),
            None => self.define_stand_in(generics, span),
        }
    }

    fn define_stand_in(self, generics: &[TokenStream], span: Span) -> TokenStream {
        let (rule, arity, given): (Ident, usize, usize) = match self {
            Self::Method(name, arity) => (names::rule(name, arity), arity, arity - 1),
            Self::Function(arity) => {
                (format_ident!("__rule", span = names::generated(span)), arity, arity)
            }
            Self::Associated(name, arity) | Self::Foreign(name, arity) => {
                (names::searched_rule(name, arity), arity, arity)
            }
        };
        let (skips, values) = (
            names::tuple(vec![code!(span => rt::Skip); arity], span),
            vec![code!(span => _: impl ::core::marker::Sized); given],
        );
        let (parameters, outcome) = (
            code!(span => _: &M, _: #skips, #(#values),*),
            code!(span => (V, S, rt::Nothing<S, #skips>)),
        );
        match self {
            Self::Associated(..) => code!(span =>
                pub trait NoRule<V, S> {
                    fn #rule<#(#generics,)* M>(#parameters) -> (#outcome, ::core::marker::PhantomData<Self>) { rt::conjure() }
                }
                impl<T: ?::core::marker::Sized, V, S> NoRule<V, S> for T {}
            ),
            _ => code!(span =>
                pub trait NoRule<V, S> {
                    fn #rule<#(#generics,)* M>(&self, #parameters) -> #outcome { rt::conjure() }
                }
                pub struct AbsentRule;
                impl<V, S> NoRule<V, S> for AbsentRule {}
            ),
        }
    }
}

impl Decoy {
    fn name(self, span: Span) -> Ident {
        let name: &str = match self {
            Self::NoMarker => "NoMarker",
            Self::OnReference => "OnReference",
            Self::ByValue => "CannotDifferentiateAMethodThatHidesAnother",
        };
        Ident::new(name, names::generated(span))
    }

    /// Brings it into scope for the method `name`.
    pub(super) fn import(self, name: &Ident, arity: usize, span: Span) -> TokenStream {
        let decoy: Ident = self.name(span);
        match Fallback::Method(name, arity).module() {
            Some(module) if matches!(self, Self::NoMarker) => {
                code!(span => use rt::fallbacks::#module::{#decoy, Decoy};)
            }
            Some(module) => code!(span => use rt::fallbacks::#module::#decoy;),
            None => self.define(name, arity, span),
        }
    }

    pub(super) fn define(self, name: &Ident, arity: usize, span: Span) -> TokenStream {
        let (decoy, marker, mut name) = (self.name(span), names::marker(name, arity), name.clone());
        name.set_span(names::generated(name.span()));
        let parameters: Vec<TokenStream> = vec![code!(span => _: ()); arity - 1];
        let namesake = |receiver: TokenStream| code!(span => fn #name(#receiver, #(#parameters),*) -> rt::Unhidden { rt::Unhidden });
        let (by_unique, by_value) =
            (namesake(code!(span => &mut self)), namesake(code!(span => self)));
        match self {
            Self::NoMarker => code!(span =>
                pub trait #decoy { fn #marker(&mut self) -> rt::Missing { rt::Missing } #by_unique }
                impl<T: ?::core::marker::Sized> #decoy for T {}
                pub struct Decoy;
                impl Decoy { pub #by_value }
            ),
            Self::OnReference => {
                let by_shared: TokenStream = namesake(code!(span => &self));
                code!(span => pub trait #decoy { #by_shared } impl<T: rt::Reference> #decoy for T {})
            }
            Self::ByValue => {
                code!(span => pub trait #decoy: ::core::marker::Sized { #by_value } impl<T> #decoy for T {})
            }
        }
    }
}

/// The runtime's modules.
pub fn fallbacks() -> TokenStream {
    let span: Span = Span::call_site();
    let module = |fallback: Fallback, decoys: Vec<TokenStream>| {
        let (name, stand_in) = (fallback.module(), fallback.define_stand_in(&[], span));
        code!(span => pub mod #name { use crate::runtime as rt; #stand_in #(#decoys)* })
    };
    let methods = vocabulary::common_methods().map(|(name, arity)| {
        let name = Ident::new(name, span);
        let decoys = [Decoy::NoMarker, Decoy::OnReference, Decoy::ByValue]
            .map(|it| it.define(&name, arity, span));
        module(Fallback::Method(&name, arity), decoys.into())
    });
    methods
        .chain((0..=MOST_PARAMETERS).map(|arity| module(Fallback::Function(arity), Vec::new())))
        .collect()
}
