//! Keeps a derivative quiet about the ordinary mistakes in its function.
//!
//! A *precheck* is a copy of the function's body, whose errors rustc merges with the original's
//! because they are identical. Its result is opaque, so the derivative can ask whether it compiled
//! (see the runtime's `prechecked`). If it did not, the derivative's arguments have the type of an
//! error, and rustc says nothing about what is done with them.

use super::{Owner, OwnerKind, arguments_of, can_annotate};
use crate::names::code;
use crate::source::{self, Declaration};
use crate::{names, syntax};
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Block, FnArg, Ident, ReceiverKind, ReturnType, Signature, Type, parse_quote};

/// An associated function, and a derivative's `statements` made to depend on it. Both are left as
/// they are if the body would not compile in a closure, or is costly to compile once more.
pub fn precheck(
    signature: &Signature,
    body: &Block,
    owner: &Owner,
    statements: TokenStream,
) -> (Option<TokenStream>, TokenStream) {
    let result = match &signature.output {
        ReturnType::Default => syn::parse_quote_spanned!(signature.ident.span()=> ()),
        ReturnType::Type(_, ty) => (**ty).clone(),
    };
    let has_operator = !syntax::operator_inputs(body.to_token_stream()).is_empty();
    // An impl may leave out bounds, which the call of the trait's precheck would ask for.
    let may_ask_less: bool = owner.kind == OwnerKind::TraitImpl
        && source::declares(Declaration::BoundedTraitFunction, &syntax::name(&signature.ident));
    if !can_annotate(&result) || has_operator || may_ask_less || !may_reveal(owner) {
        return (None, statements);
    }
    let annotated = parameters(signature).map(|(_, syn::PatType { pat, colon_token, ty, .. })| {
        if can_annotate(ty) { quote!(#pat #colon_token #ty) } else { quote!(#pat) }
    });
    let values: Vec<_> = parameters(signature).map(|(value, _)| value).collect();
    let types: Vec<_> = (0..values.len()).map(|i| format_ident!("A{i}")).collect();
    let (runtime, span, header) = (names::runtime(), Span::call_site(), header(signature, None));
    let is_shared = signature
        .receiver()
        .is_some_and(|it| matches!(it.kind, ReceiverKind::Reference(_, _, None)));
    // Some errors read differently in a `move` closure, but only that can lend `self` for a named lifetime.
    let lends = signature
        .receiver()
        .is_some_and(|it| matches!(it.kind, ReceiverKind::Reference(_, Some(_), Some(_))));
    let capture = lends.then(|| syn::Token![move](body.brace_token.span.open()));
    let closure = quote::quote_spanned!(body.brace_token.span.open()=> #capture |#(#annotated),*| -> #result #body);
    let item = code!(span => #header {
        fn __once<#(#types,)* R>(#(_: #types,)* _: impl ::core::ops::FnOnce(#(#types),*) -> R) {}
        __once(#(#values,)* #closure);
        #runtime::COMPILED
    });

    let (name, given) = (name(signature), arguments_of(&signature.generics));
    let (this, path) = (signature.receiver().map(|it| it.self_token), owner.implemented.iter());
    let (alias, statements) = match this {
        Some(this) if can_rename_self(this.span, body, is_shared) => {
            let alias = names::local("this", 1);
            (
                Some(code!(span => let mut #alias = precheck.keep(#this);)),
                rename_self(statements, &syntax::hygiene(this.span), &alias),
            )
        }
        _ => (None, statements),
    };
    let this = this.into_iter();
    let statements = code!(span =>
        let precheck = if false {
            #runtime::UNTAKEN.enter();
            #runtime::probe(&<Self #(as #path)*>::#name::<#(#given),*>(#(#this,)* #(#values,)* &())).prechecked()
        } else {
            #runtime::default()
        };
        #alias
        #(let #values = precheck.keep(#values);)*
        let (tape, shadows) = precheck.keep((tape, shadows));
        #statements
        let (shadow, pullback) = precheck.keep((shadow, pullback));
    );
    (Some(item), statements)
}

/// The item of a trait that the prechecks in its impls override.
pub fn declare_precheck(signature: &Signature) -> TokenStream {
    let (runtime, header) =
        (names::runtime(), header(signature, Some(parse_quote!(Self: ::core::marker::Sized))));
    quote!(#header { #runtime::COMPILED })
}

/// Whether rustc would look behind the opaque result. In a trait it does so only for a known, sized type.
fn may_reveal(owner: &Owner) -> bool {
    match (owner.kind, owner.self_type.as_ref().map(syntax::ungrouped_type)) {
        (OwnerKind::Trait, _) => false,
        (OwnerKind::TraitImpl, Some(ty @ Type::Path(_))) => {
            let generics = &owner.generics;
            let bounds = &generics.where_clause;
            !syntax::identifiers(quote!(#ty #generics #bounds))
                .iter()
                .any(|it| it == "str" || it == "Sized")
        }
        (OwnerKind::TraitImpl, ty) => matches!(ty, Some(Type::Array(_) | Type::Tuple(_))),
        _ => true,
    }
}

fn name(signature: &Signature) -> Ident {
    format_ident!("__precheck_{}", signature.ident, span = names::generated(Span::call_site()))
}

fn parameters(signature: &Signature) -> impl Iterator<Item = (Ident, &syn::PatType)> {
    signature.inputs.iter().enumerate().filter_map(|(position, input)| match input {
        FnArg::Typed(typed) => Some((names::argument(position), typed)),
        FnArg::Receiver(_) => None,
    })
}

/// The last parameter gives the result a lifetime. Without one, rustc would answer the question about
/// it from a cache, and the derivative would not learn of the error.
fn header(signature: &Signature, bound: Option<syn::WherePredicate>) -> TokenStream {
    let (name, safety, receiver) =
        (name(signature), &signature.safety, signature.receiver().into_iter());
    let inputs = parameters(signature).map(|(value, syn::PatType { ty, .. })| quote!(#value: #ty));
    let generics = super::bounded(&signature.generics, bound);
    let (parameters, _, bounds) = generics.split_for_impl();
    code!(Span::call_site() =>
        #safety fn #name #parameters(#(#receiver,)* #(#inputs,)* _: &()) -> impl ::core::marker::Sized #bounds
    )
}

/// Macros keep the name, because they may print it. So if one has it, the receiver must be `Copy`.
fn can_rename_self(this: Span, body: &Block, is_shared: bool) -> bool {
    struct Obstacle(bool, bool);
    impl syn::visit::Visit<'_> for Obstacle {
        fn visit_item(&mut self, item: &syn::Item) {
            self.0 |= mentions_self(item);
        }
        fn visit_macro(&mut self, call: &syn::Macro) {
            self.0 |= !self.1 && mentions_self(call);
        }
    }
    let mut obstacle = Obstacle(false, is_shared);
    syn::visit::visit_block(&mut obstacle, body);
    !obstacle.0 && syntax::hygiene(this) != syntax::hygiene(Span::mixed_site())
}

fn mentions_self(syntax: &impl ToTokens) -> bool {
    syntax.to_token_stream().to_string().contains("self")
}

/// `self` cannot be bound again, so its uses are given another name. Generated items have a `self`
/// of another `hygiene`.
fn rename_self(tokens: TokenStream, hygiene: &str, alias: &Ident) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    for i in 0..tokens.len() {
        let is_sign = |at: usize, sign| matches!(tokens.get(at), Some(TokenTree::Punct(it)) if it.as_char() == sign);
        tokens[i] = match &tokens[i] {
            TokenTree::Ident(word)
                if word == "self"
                    && !is_sign(i + 1, ':')
                    && syntax::hygiene(word.span()) == hygiene =>
            {
                let mut alias = alias.clone();
                alias.set_span(names::generated(word.span()));
                alias.into()
            }
            TokenTree::Group(group) if !ends_in_macro_name(&tokens[..i]) => {
                let mut renamed =
                    Group::new(group.delimiter(), rename_self(group.stream(), hygiene, alias));
                renamed.set_span(group.span());
                renamed.into()
            }
            _ => continue,
        };
    }
    tokens.into_iter().collect()
}

fn ends_in_macro_name(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., name, TokenTree::Punct(bang)]
        if bang.as_char() == '!' && syn::parse2::<Ident>(name.clone().into()).is_ok())
}
