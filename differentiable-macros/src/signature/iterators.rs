//! Iterators in a signature. Their types are unknown, so they cross it as flows of their items.

use super::Types;
use super::generics::{traits, type_parameters};
use crate::names::code;
use crate::{names, source, syntax};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    FnArg, GenericArgument, Ident, PathArguments, Signature, Token, Type, TypeParamBound,
    WherePredicate, parse_quote,
};

const ITERATORS: [&str; 4] =
    ["Iterator", "IntoIterator", "ExactSizeIterator", "DoubleEndedIterator"];

/// Turns `I::Item` into a type parameter, as rustc finds the methods of a bound only on one of those.
pub(super) fn name_items(signature: &mut Signature) {
    for (iterator, bounds) in type_parameters(&[&signature.generics], &[]) {
        let is_parameter =
            |input: &FnArg| matches!(input, FnArg::Typed(it) if *it.ty == parse_quote!(#iterator));
        let iterates: bool = traits(&bounds).any(|bound| {
            bound.arguments.is_none() && ITERATORS.iter().any(|name| bound.ident == name)
        });
        if iterates && Iteration::of(&bounds).is_none() && signature.inputs.iter().any(is_parameter)
        {
            let item: Ident = format_ident!("ItemOf{iterator}");
            signature.generics.params.push(parse_quote!(#item));
            Items { iterator, item }.visit_signature_mut(signature);
        }
    }
}

struct Items {
    iterator: Ident,
    item: Ident,
}

impl Items {
    fn bind(&self, bounds: &mut Punctuated<TypeParamBound, Token![+]>) {
        let item: &Ident = &self.item;
        for bound in bounds {
            if let TypeParamBound::Trait(bound) = bound
                && let Some(last) = bound.path.segments.last_mut()
                && ITERATORS.iter().any(|name| last.ident == name)
                && last.arguments.is_none()
            {
                last.arguments = PathArguments::AngleBracketed(parse_quote!(<Item = #item>));
            }
        }
    }
}

impl VisitMut for Items {
    fn visit_type_param_mut(&mut self, parameter: &mut syn::TypeParam) {
        visit_mut::visit_type_param_mut(self, parameter);
        if parameter.ident == self.iterator {
            self.bind(&mut parameter.bounds);
        }
    }

    fn visit_predicate_type_mut(&mut self, predicate: &mut syn::PredicateType) {
        visit_mut::visit_predicate_type_mut(self, predicate);
        if matches!(&predicate.bounded_ty, Type::Path(it) if it.path.is_ident(&self.iterator)) {
            self.bind(&mut predicate.bounds);
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        let Self { iterator, item } = self;
        let spellings: [Type; 3] = [
            parse_quote!(#iterator::Item),
            parse_quote!(<#iterator as Iterator>::Item),
            parse_quote!(<#iterator as IntoIterator>::Item),
        ];
        if spellings.contains(ty) {
            *ty = parse_quote!(#item);
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

impl Types {
    /// Whether `ty` is the `Self` of a trait that extends iterators. Its `self` is then a parameter like any iterator.
    pub(super) fn is_extended(&self, ty: &Type) -> bool {
        let name: Option<String> =
            self.owner.implemented.as_ref().and_then(|path| syntax::segment(path, 0));
        (*ty == parse_quote!(Self) || self.owner.self_type.as_ref() == Some(ty))
            && self.owner.is_in_trait()
            && name.is_some_and(|name| source::extends_iterators(&name))
    }

    /// What such a `self` is known to be. An impl may ask no more of its shadow than the trait does.
    pub(super) fn extended(&self) -> Iteration {
        let own: Type = self.resolved(&parse_quote!(Self));
        let known: Option<Iteration> =
            self.bounds_of(&own).or(Some(&self.owner.supertraits)).and_then(Iteration::of);
        let item: Type =
            known.map_or(parse_quote!(<Self as ::core::iter::Iterator>::Item), |it| it.item);
        Iteration { item, converts: false, double_ended: false, exact: false, clones: false }
    }
}

/// `self` cannot be bound to a flow, so it gets this name.
pub(super) fn other_self(this: Span) -> Ident {
    Ident::new("this_iterator", this)
}

pub(super) fn with_other_self(block: &syn::Block) -> syn::Result<syn::Block> {
    syn::parse2(syntax::replaced(quote!(#block), &|word| {
        (word == "self").then(|| other_self(word.span()).into_token_stream())
    }))
}

/// The `I` of `&mut I`.
pub(super) fn lent(ty: &Type) -> Option<&Type> {
    let Type::Reference(reference) = syntax::ungrouped_type(ty) else { return None };
    reference.mutability.map(|_| &*reference.elem)
}

/// What a list of bounds says about an iterator.
pub(super) struct Iteration {
    pub item: Type,
    converts: bool,
    double_ended: bool,
    exact: bool,
    clones: bool,
}

impl Iteration {
    pub fn of(bounds: &[TypeParamBound]) -> Option<Self> {
        let has = |name: &str| traits(bounds).any(|bound| bound.ident == name);
        let item = traits(bounds)
            .filter(|bound| ITERATORS.iter().any(|name| bound.ident == name))
            .filter_map(|bound| match &bound.arguments {
                PathArguments::AngleBracketed(list) => Some(&list.args),
                _ => None,
            })
            .flatten()
            .find_map(|argument| match argument {
                GenericArgument::AssocType(item) if item.ident == "Item" => Some(item.ty.clone()),
                _ => None,
            })?;
        Some(Self {
            item,
            converts: has("IntoIterator"),
            double_ended: has("DoubleEndedIterator"),
            exact: has("ExactSizeIterator"),
            clones: has("Clone") && !has("IntoIterator"),
        })
    }

    pub fn is_bare(&self) -> bool {
        !self.double_ended && !self.exact
    }

    /// What an `impl Trait` says.
    pub fn behind(ty: &Type) -> Option<Self> {
        let Type::ImplTrait(opaque) = syntax::ungrouped_type(ty) else { return None };
        Self::of(&Vec::from_iter(opaque.bounds.clone()))
    }

    /// The bound on `shadow`, the type of the shadow of a parameter of type `ty`.
    pub fn parameter_bound(&self, ty: &Type, shadow: &Ident) -> WherePredicate {
        let runtime = names::runtime();
        if let Some(inner) = lent(ty) {
            let iterator: TokenStream = quote!(&'lent mut #inner);
            let back = self.double_ended.then(|| quote!(+ #runtime::StreamBack<#iterator>));
            return parse_quote!(for<'lent> #shadow: #runtime::Streams<#iterator, Stream: ::core::marker::Sized #back>);
        }
        // Rustc would not see that an iterator is its own `IntoIter` inside a bound.
        let iterator = if self.converts {
            quote!(<#ty as ::core::iter::IntoIterator>::IntoIter)
        } else {
            quote!(#ty)
        };
        let back = self.double_ended.then(|| quote!(+ #runtime::StreamBack<#iterator>));
        let clone = self.clones.then(|| quote!(+ ::core::clone::Clone));
        parse_quote!(#shadow: #runtime::Streams<#iterator, Stream: ::core::marker::Sized #back #clone>)
    }

    /// The type that a derivative returns in place of `impl Iterator`.
    pub fn result(&self, item_shadow: &TokenStream) -> TokenStream {
        let (runtime, item, tape) = (names::runtime(), &self.item, tape_lifetime());
        let back = self.double_ended.then(|| quote!(+ ::core::iter::DoubleEndedIterator));
        let exact = self.exact.then(|| quote!(+ ::core::iter::ExactSizeIterator));
        let clone = self.clones.then(|| quote!(+ ::core::clone::Clone));
        // With this crate's edition, the opaque type captures the tape's lifetime too.
        quote_spanned!(Span::mixed_site()=>
            #runtime::Flow<#tape, impl ::core::iter::Iterator<Item = (#item, #runtime::Cell<#item_shadow>)> #back #exact #clone>
        )
    }
}

pub(super) fn tape_lifetime() -> syn::Lifetime {
    parse_quote!('__tape)
}

/// The iterators among a function's parameters and as its result, with the shadows of their items.
#[derive(Clone, Default)]
pub(super) struct Flows {
    pub parameters: Vec<(usize, TokenStream)>,
    /// The positions of those that are behind a `&mut`.
    pub lent: Vec<usize>,
    /// Those of them that are iterators and no more, and so can be trait objects.
    pub boxed: Vec<usize>,
    pub result: Option<TokenStream>,
    /// The receiver, if it is the first of the parameters.
    pub this: Option<Token![self]>,
}

impl Flows {
    pub fn prologue(&self) -> TokenStream {
        let runtime = names::runtime();
        let entries = self.parameters.iter().map(|(i, item_shadow)| {
            let (value, shadow, back) = (names::argument(*i), names::shadow(*i), names::local("entry", *i));
            let borrow: Option<TokenStream> = self.lent.contains(i).then(|| {
                let boxed: Option<TokenStream> = self.boxed.contains(i).then(|| code!(Span::call_site() => let mut #value = #value.boxed();));
                code!(Span::call_site() => #boxed let (#value, #shadow) = (&mut #value, #runtime::Mut::<#runtime::Flowing<#item_shadow>>::new(tape.cell(#shadow)));)
            });
            code!(Span::call_site() =>
                let (mut #value, #shadow, #back) = #runtime::StreamsItems::<_, #item_shadow>::flow(#shadow.0, tape, #value);
                #borrow
            )
        });
        entries.collect()
    }

    /// Wraps `value`, `shadow` and `pullback`, of a function with `count` parameters.
    pub fn epilogue(&self, count: usize) -> TokenStream {
        let (runtime, span) = (names::runtime(), Span::call_site());
        let mut statements = TokenStream::new();
        if let Some(item_shadow) = &self.result {
            statements.extend(code!(span =>
                let (value, shadow, exit) = #runtime::StreamsItems::<_, #item_shadow>::flow(shadow, tape, value);
                let pullback = #runtime::erased(tape, move |seed| #runtime::Pullback::run(pullback, #runtime::Pullback::run(exit, seed)));
            ));
        }
        if !self.parameters.is_empty() {
            let adjoints: Vec<_> = (0..count).map(names::shadow).collect();
            let all: TokenStream = names::tuple(&adjoints, span);
            let exits = self.parameters.iter().map(|(i, _)| {
                let (adjoint, back) = (&adjoints[*i], names::local("entry", *i));
                code!(span => let #adjoint = #runtime::Any(#runtime::Pullback::run(#back, #runtime::zero()));)
            });
            statements.extend(code!(span => let pullback = #runtime::erased(tape, move |seed| {
                let #all = #runtime::Pullback::run(pullback, seed);
                #(#exits)*
                #all
            });));
        }
        statements
    }
}
