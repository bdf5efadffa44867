//! The impl of the runtime's trait that stands for each trait of std's.

use super::element::Element;
use crate::names::{self, code};
use crate::signature::Rule;
use crate::source::{self, Declaration};
use crate::syntax;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Type;

pub(super) struct Parts<'a> {
    pub rule: &'a Rule,
    /// Those of the method's parameters after its receiver.
    pub patterns: Vec<syn::Pat>,
    pub statements: TokenStream,
    pub erased: bool,
    pub inline: TokenStream,
    pub argument: &'a Type,
    pub this: &'a Type,
    /// Writes `impl Trait for Type { items }`.
    pub implement: &'a dyn Fn(TokenStream, TokenStream, TokenStream) -> TokenStream,
}

impl Parts<'_> {
    /// The type of an operator's pullback, which wraps the body's as `wrapper<..>`.
    fn pullback(&self, wrapper: TokenStream, seed: &TokenStream) -> TokenStream {
        let (runtime, inner) = (
            names::runtime(),
            self.rule.pullback_type(self.erased, seed, &self.rule.shadow_tuple()),
        );
        quote!(#runtime::#wrapper #inner>)
    }

    pub fn operator(&self, name: &str, output: &Type) -> TokenStream {
        let Self { rule, statements, inline, argument, this, .. } = self;
        let (runtime, mode, op, span) =
            (names::runtime(), names::mode(), format_ident!("{name}"), Span::call_site());
        let (receiver, left, shadow) = (&rule.receiver, &rule.shadows[0], &rule.result_shadow);
        let (rhs, parameter, right) =
            match (rule.values().first(), rule.types.first(), rule.shadows.get(1)) {
                (Some(value), Some(ty), Some(right)) => {
                    (quote!(#argument), quote!(#value: #ty), right.clone())
                }
                _ => (quote!(#runtime::Unary), quote!(_: #runtime::Unary), quote!(#runtime::Nil)),
            };
        let (pullback, narrow, given) = match rule.shadows.len() {
            1 => (
                self.pullback(quote!(OverloadedUnary<), shadow),
                code!(span => let shadows = (shadows.0,);),
                code!(span => #runtime::OverloadedUnary(pullback)),
            ),
            _ => {
                let pullback = rule.pullback_type(self.erased, shadow, &rule.shadow_tuple());
                (pullback, quote!(), code!(span => pullback))
            }
        };
        let items = code!(span =>
            type Output = #output;
            type Shadows = (#left, #right);
            type Shadow = #shadow;
            #inline
            fn apply<#mode: #runtime::Mode>(#receiver, #parameter, tape: &#mode, shadows: (#left, #right)) -> (#output, #shadow, #pullback) {
                #narrow
                #statements
                (value, shadow, #given)
            }
        );
        (self.implement)(quote!(Operator<#runtime::op::#op, #rhs>), quote!(#this), items)
    }

    /// The body goes into an impl for the type itself, where `Self` means what it did.
    pub fn assignment(&self, name: &str, left: TokenStream, in_hand: bool) -> TokenStream {
        let Self { rule, statements, argument, this, .. } = self;
        let (runtime, mode, op, span) =
            (names::runtime(), names::mode(), format_ident!("{name}"), Span::call_site());
        let (right, shadows) = (rule.shadows.last(), rule.shadow_tuple());
        let signature = rule.signature(
            &format_ident!("assign"),
            rule.receiver.as_ref().map(|receiver| quote!(#receiver)),
            self.erased,
            true,
        );
        let (shadow, inline) = (&rule.result_shadow, &self.inline);
        let body = code!(span =>
            type Shadows = #shadows;
            type Shadow = #shadow;
            #inline #signature { #statements (value, shadow, pullback) }
        );
        let assign = quote!(<#this as #runtime::AssignRule<#runtime::op::#op, #argument>>::assign);
        let (wrapper, call) = match in_hand {
            true => (
                quote!(AssignedInHand<),
                code!(span =>
                    let (_, left, pullback) = #assign(self, tape, (#runtime::InHand(left), right), rhs);
                    ((), left.0, #runtime::AssignedInHand(pullback))
                ),
            ),
            false => (
                quote!(Assigned<#left,),
                code!(span =>
                    let cell = tape.cell(left);
                    let (_, _, pullback) = #assign(self, tape, (#runtime::Mut::new(cell), right), rhs);
                    ((), cell.load(tape), #runtime::Assigned(cell, pullback))
                ),
            ),
        };
        let pullback = self.pullback(wrapper, shadow);
        let operator = code!(span =>
            type Output = ();
            type Shadows = (#left, #right);
            type Shadow = #left;
            #[inline(always)]
            fn apply<#mode: #runtime::Mode>(self, rhs: #argument, tape: &#mode, (left, right): (#left, #right)) -> ((), #left, #pullback) {
                #call
            }
        );
        let body =
            (self.implement)(quote!(AssignRule<#runtime::op::#op, #argument>), quote!(#this), body);
        let operator = (self.implement)(
            quote!(Operator<#runtime::op::#op, #argument>),
            quote!(&mut #this),
            operator,
        );
        quote!(#body #operator)
    }

    pub fn index(&self, name: &str, element: Option<Element>) -> TokenStream {
        let Self { rule, statements, argument, this, .. } = self;
        let (runtime, span) = (names::runtime(), crate::signature::span_of(argument));
        let Rule { receiver, types, shadows, result, result_shadow, .. } = rule;
        let (own, index, values) = (shadows.first(), shadows.last(), rule.values());
        let (route, found, body) = match element.zip(receiver.as_ref()) {
            Some((element, receiver)) => {
                let (patterns, body) =
                    (self.patterns.iter(), element.body(receiver, result_shadow, span));
                (
                    quote!(Addressed),
                    quote!(#runtime::Address),
                    code!(span => #(let #patterns = #values;)* #body),
                )
            }
            None => (
                quote!(Called),
                quote!((#result_shadow, #runtime::Erased<#result_shadow, #own>)),
                code!(span =>
                    let shadows = (this, #runtime::zero::<#index>());
                    #statements
                    (value, (shadow, #runtime::erased(tape, move |seed| {
                        let (this, _): (#own, #index) = #runtime::Pullback::run(pullback, seed);
                        this
                    })))
                ),
            ),
        };
        let (name, inline) = (format_ident!("{name}Rule"), self.inline.clone());
        let items = code!(span =>
            type Route = #runtime::route::#route;
            #inline
            fn index_rule(#receiver, tape: &impl #runtime::Mode, this: #own, #(#values: #types),*) -> (#result, #found) {
                #runtime::inert(#runtime::unknown::<#index>());
                #body
            }
        );
        (self.implement)(quote!(#name<#argument>), quote!(#this), items)
    }

    /// `name` is `AsRef` or `AsMut`.
    pub fn view(&self, name: &str, method: &str) -> TokenStream {
        let Self { rule, statements, argument, this, .. } = self;
        let (runtime, receiver, span) = (names::runtime(), &rule.receiver, Span::call_site());
        let (of_type, of_bound) = (format_ident!("Own{name}"), format_ident!("{name}Bound"));
        let outcome: TokenStream = if name == "AsMut" { quote!(ViewedMut) } else { quote!(Viewed) };
        let (name, shadows) = (names::rule(&format_ident!("{method}"), 1), rule.shadow_tuple());
        let signature = code!(span =>
            #[inline]
            fn #name(#receiver, tape: &impl #runtime::Mode, shadows: #shadows) -> #runtime::#outcome<'_, Self, #argument>
        );
        let this_value = receiver.as_ref().map(|receiver| receiver.self_token);
        let own = code!(span => #signature { #statements (value, shadow, #runtime::erase(tape, pullback)) });
        let bound = code!(span => #signature { #runtime::#of_type::<#argument>::#name(#this_value, tape, shadows) });
        let own = (self.implement)(quote!(#of_type<#argument>), quote!(#this), own);
        let bound = (self.implement)(quote!(#of_bound<#argument>), quote!(#this), bound);
        quote!(#own #bound)
    }

    /// An impl of the runtime's trait `name`, whose method `rule` has the form of any method's derivative.
    pub fn method(&self, name: TokenStream, types: TokenStream) -> TokenStream {
        let receiver: Option<TokenStream> =
            self.rule.receiver.as_ref().map(ToTokens::to_token_stream);
        let function: TokenStream = self.function("rule", receiver);
        (self.implement)(name, self.this.to_token_stream(), quote!(#types #function))
    }

    pub fn function(&self, name: &str, receiver: Option<TokenStream>) -> TokenStream {
        let (runtime, statements) = (names::runtime(), &self.statements);
        let signature: TokenStream =
            self.rule.signature(&format_ident!("{name}"), receiver, true, true);
        code!(Span::call_site() => #[inline] #signature { #statements (value, shadow, #runtime::erase(tape, pullback)) })
    }

    pub fn iterator(&self, item: Option<TokenStream>) -> TokenStream {
        self.method(quote!(IteratorRule), quote!(type ItemShadow = #item;))
    }

    pub fn collection(&self) -> TokenStream {
        let (from, shadow) = (self.rule.shadows.first(), &self.rule.result_shadow);
        self.method(quote!(IntoIteratorRule), quote!(type From = #from; type Shadow = #shadow;))
    }

    pub fn consumer(&self, name: &str) -> TokenStream {
        let (runtime, name, argument) = (names::runtime(), format_ident!("{name}"), self.argument);
        let (given, this) =
            (quote!(#runtime::consumer::#name, #argument), self.this.to_token_stream());
        let own: TokenStream = (self.implement)(
            quote!(ConsumerRule<#given>),
            this.clone(),
            self.function("consume", None),
        );
        // Another crate's type may have the bound already.
        let has_bound: bool = name != "FromIterator"
            && syntax::type_head(self.this)
                .is_some_and(|(name, _)| source::declares(Declaration::Definition, &name));
        let bound: Option<TokenStream> = has_bound.then(|| {
            (self.implement)(
                quote!(TotalBound<#given>),
                this,
                quote!(
                    type Rule = Self;
                ),
            )
        });
        quote!(#own #bound)
    }

    pub fn reverse_conversion(&self) -> TokenStream {
        let Self { rule, argument, this, .. } = self;
        let (runtime, from, to) = (names::runtime(), rule.shadows.first(), &rule.result_shadow);
        let own: TokenStream = self.method(quote!(IntoRule<#argument, #from, #to>), quote!());
        let items: TokenStream = code!(Span::call_site() =>
            type From = #from;
            type Shadow = #to;
            #[inline]
            fn from_rule(tape: &impl #runtime::Mode, from: #from, value: #this) -> (Self, #to, #runtime::Erased<#to, (#from,)>) {
                #runtime::IntoRule::<Self, #from, #to>::rule(value, tape, (from,))
            }
        );
        let from: TokenStream = (self.implement)(quote!(FromRule<#this>), quote!(#argument), items);
        quote!(#own #from)
    }

    /// `name` is `From`, or `TryFrom` with its `error`.
    pub fn conversion(&self, name: &str, method: &str, error: Option<&Type>) -> TokenStream {
        let Self { rule, statements, argument, this, .. } = self;
        let (runtime, values, Rule { types, shadows, result_shadow, .. }) =
            (names::runtime(), rule.values(), rule);
        let from = shadows.first();
        let (holder, function) = (format_ident!("{name}Rule"), format_ident!("{method}_rule"));
        let result: TokenStream = match error {
            Some(error) => quote!(::core::result::Result<Self, #error>),
            None => quote!(Self),
        };
        let items = code!(Span::call_site() =>
            type From = #from;
            type Shadow = #result_shadow;
            #[inline]
            fn #function(tape: &impl #runtime::Mode, from: #from, #(#values: #types),*) -> (#result, #result_shadow, #runtime::Erased<#result_shadow, (#from,)>) {
                let shadows = (from,);
                #statements
                (value, shadow, #runtime::erase(tape, pullback))
            }
        );
        (self.implement)(quote!(#holder<#argument>), quote!(#this), items)
    }
}
