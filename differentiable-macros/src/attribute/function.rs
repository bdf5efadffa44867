//! A free function gets a companion: a type of the same name, which every `use` brings along.

use super::{Arguments, arguments, generated};
use crate::names::code;
use crate::signature::{self, Body, Owner, Rule};
use crate::source::{self, Declaration};
use crate::{lookup, names, syntax};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Ident, ItemFn, Result, Visibility, spanned::Spanned};

pub(super) fn expand(arguments: &Arguments, mut function: ItemFn) -> Result<TokenStream> {
    if let Some(this) =
        syntax::identifiers(function.sig.to_token_stream()).iter().find(|name| *name == "Self")
    {
        let message = "an associated function is differentiated through its block: put `#[differentiable]` on the `impl`";
        return Err(syn::Error::new(this.span(), message));
    }
    let rule = Rule::new(&function.sig, arguments, &Owner::default())?;
    let Body { statements, erased, inline, errors } =
        rule.body(&super::inner::hide_companions(&function.block));
    arguments::unmark(&mut function.sig);

    let (runtime, attributes, found) = (names::runtime(), generated(&function.attrs), rule.found());
    let (name, visibility, span) = (&function.sig.ident, &function.vis, Span::call_site());
    let (safety, arity) = (&function.sig.safety, function.sig.inputs.len());
    let signature =
        rule.signature(&syn::Ident::new("__rule", span), Some(code!(span => self)), erased, true);
    let as_value = as_value(&rule, &function);
    let (precheck, statements) =
        rule.precheck((&function.sig, &function.block), &Owner::default(), statements);
    let checks = &rule.checks;
    let (name, declaration) = declare_companion(name, visibility, &attributes);
    let companion = code!(span =>
        #declaration

        #attributes
        impl ::core::clone::Clone for #name {
            #[inline(always)]
            fn clone(&self) -> Self { *self }
        }

        #attributes
        impl ::core::marker::Copy for #name {}

        #attributes
        impl #runtime::Annotated for #name {
            type Arity = [(); #arity];
            const COMPANION: Self = Self::__COMPANION;
        }

        #attributes
        impl #name {
            #[inline(always)]
            pub fn __marker(self) -> #found { #checks #runtime::Found::NEW }
            #inline
            pub #safety #signature { #statements (value, shadow, pullback) }
            #precheck
            #as_value
        }
    );
    Ok(quote!(#errors #function #companion))
}

/// Gives the type's name too. A derive would leave the enum to a later expansion: see `inner.rs`.
fn declare_companion(
    function: &Ident,
    visibility: &Visibility,
    attributes: &TokenStream,
) -> (Ident, TokenStream) {
    let (text, span): (String, Span) = (syntax::name(function), Span::call_site());
    if !lookup::is_registered(&text) {
        return (
            function.clone(),
            code!(span => #attributes #visibility enum #function { __COMPANION }),
        );
    }
    let is_taken: bool =
        lookup::is_reserved(&text) || source::declares(Declaration::ModuleNamesake, &text);
    let name: Ident = if is_taken { format_ident!("{function}__") } else { function.clone() };
    let (runtime, key) = (names::runtime(), names::key(&text));
    let declaration: TokenStream = code!(span =>
        #attributes
        #visibility enum #name { __COMPANION }

        #attributes
        impl #runtime::Registered<#name> for #runtime::Name<#key> {}
    );
    (name, declaration)
}

/// The function as a value that answers with its derivative, and its parameters as a tuple for
/// `gradient!(of: ..)`, if its type can be written.
fn as_value(rule: &Rule, function: &ItemFn) -> Option<TokenStream> {
    let Rule { types, result, result_shadow, generics, .. } = rule;
    let is_nameable = types.iter().chain([result]).all(signature::can_annotate);
    if !is_nameable
        || generics.params.len() != function.sig.generics.params.len()
        || matches!(function.sig.safety, syn::Safety::Unsafe(_))
    {
        return None;
    }
    let (runtime, name, values, shadows) =
        (names::runtime(), &function.sig.ident, rule.values(), rule.shadow_tuple());
    let (given, (parameters, _, bounds)) =
        (signature::arguments_of(generics), generics.split_for_impl());
    let (pointer, shadow) =
        (quote!(fn(#(#types),*) -> #result), quote!(#runtime::Function<#shadows, #result_shadow>));
    let mut of = generics.clone();
    of.params.push(syn::parse_quote!(DerivativeOutcome));
    of.params.push(syn::parse_quote!(DerivativeClosure: ::core::ops::Fn((#(#types,)*)) -> DerivativeOutcome + ::core::marker::Copy));
    let (of_parameters, _, of_bounds) = of.split_for_impl();
    let mut spread = generics.clone();
    let tape = rule.tape_type(quote!(#runtime::Reverse), &mut spread);
    let (spread_parameters, ..) = spread.split_for_impl();
    Some(code!(function.sig.span() =>
        #[inline(always)]
        pub fn __value #parameters(self, _: #pointer) -> (#pointer, #shadow) #bounds {
            (|#(#values),*| match #runtime::answer(#runtime::unknown::<#shadow>()) {
                ::core::option::Option::None => #name::<#(#given),*>(#(#values),*),
                ::core::option::Option::Some(frame) => {
                    let (value, shadow, pullback) = Self::__COMPANION.__rule::<#(#given,)* _>(frame.tape(), frame.arguments(), #(#values),*);
                    frame.reply(shadow, pullback);
                    value
                }
            }, #runtime::Function::NEW)
        }

        #[inline(always)]
        pub fn __of #of_parameters(self, _: #pointer, run: DerivativeClosure) -> impl ::core::ops::Fn(#(#types),*) -> DerivativeOutcome + ::core::marker::Copy #of_bounds {
            move |#(#values),*| run((#(#values,)*))
        }

        #[inline(always)]
        pub fn __spread #spread_parameters(self, _: #pointer, tape: #tape, shadows: #shadows, (#(#values,)*): (#(#types,)*))
            -> (#result, #result_shadow, #runtime::Erased<#result_shadow, (#shadows,)>) #bounds
        {
            let (value, shadow, pullback) = self.__rule::<#(#given,)* _>(tape, shadows, #(#values),*);
            (value, shadow, #runtime::erased(tape, move |seed| (#runtime::Pullback::run(pullback, seed),)))
        }
    ))
}
