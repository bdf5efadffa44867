//! The functions of an impl or a trait get hidden siblings: a rule, and markers that announce it.

use super::{Arguments, arguments, generated};
use crate::names::code;
use crate::signature::{Body, Owner, OwnerKind, Rule, Second, arguments_of, declare_precheck};
use crate::{names, source, syntax};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Ident, ItemFn, Result, Signature, Visibility, parse_quote};

pub(super) struct Member<'a> {
    pub attributes: &'a mut Vec<Attribute>,
    pub visibility: &'a Visibility,
    pub signature: &'a mut Signature,
    pub body: Option<&'a syn::Block>,
}

/// What the attribute writes for the functions of a block.
#[derive(Default)]
pub(super) struct Siblings {
    /// The derivatives themselves.
    pub rules: TokenStream,
    /// What leads to them, and asks nothing of an impl.
    pub items: TokenStream,
    /// The methods of a trait's companion.
    pub forwarders: TokenStream,
    /// They are kept apart, so that those of the other functions are still reported.
    pub errors: TokenStream,
}

impl Siblings {
    pub fn add(&mut self, arguments: &Arguments, member: Member, owner: &Owner) {
        let rule = arguments
            .for_member(member.attributes)
            .and_then(|own| own.map(|own| Rule::new(member.signature, &own, owner)).transpose());
        arguments::unmark(member.signature);
        match rule {
            Ok(Some(rule)) => self.add_rule(&rule, &member, owner),
            // An impl may leave a method alone only if its trait does, or the default's rule would apply.
            Ok(None) if owner.is_in_trait() => {
                let (attributes, name) = (generated(member.attributes), &member.signature.ident);
                let name = quote::format_ident!("no_derivative_{name}", span = name.span());
                self.items.extend(quote!(#attributes fn #name(&self) {}));
            }
            Ok(None) => {}
            Err(error) => {
                self.errors.extend(error.into_compile_error());
                // Its callers and its trait would miss the rule.
                if let Ok(rule) = Rule::new(member.signature, arguments, owner) {
                    self.add_rule(&rule, &member, owner);
                }
            }
        }
    }

    fn add_rule(&mut self, rule: &Rule, member: &Member, owner: &Owner) {
        let (runtime, span, attributes) =
            (names::runtime(), Span::call_site(), generated(member.attributes));
        let (name, arity, visibility) =
            (&member.signature.ident, rule.shadows.len(), member.visibility);
        let given: Vec<Ident> = arguments_of(&rule.generics);
        let generic_mode: bool = !owner.is_in_trait() || !given.is_empty();
        let mut rule_name: Ident = match &rule.receiver {
            _ if owner.is_in_trait() => names::trait_rule(name, arity),
            Some(_) => names::rule(name, arity),
            None => names::path_rule(name, arity),
        };
        rule_name.set_span(name.span());
        let receiver = rule
            .receiver
            .clone()
            .map(|receiver| syn::Receiver { attrs: Vec::new(), ..receiver }.into_token_stream());
        let mut precheck =
            (owner.kind == OwnerKind::Trait).then(|| declare_precheck(member.signature));
        let (erased, inline, body) = match member.body {
            None => (true, quote!(), quote!(;)),
            Some(body) => {
                let Body { statements, erased, inline, errors: own, .. } =
                    rule.body(&super::inner::hide_companions(body));
                self.errors.extend(own);
                let (item, statements) = rule.precheck((member.signature, body), owner, statements);
                precheck = precheck.or(item);
                let tape = (!generic_mode).then(|| code!(span => let tape = tape.either();));
                (erased, inline, code!(span => { #tape #statements (value, shadow, pullback) }))
            }
        };
        let precheck = precheck.map(|item| quote!(#attributes #item));
        let (signature, safety) =
            (rule.signature(&rule_name, receiver, erased, generic_mode), &member.signature.safety);

        self.rules.extend(quote!(#attributes #inline #visibility #safety #signature #body));
        self.items.extend(precheck);
        if owner.kind == OwnerKind::TraitImpl {
            return;
        }
        let holder: Option<&syn::Path> =
            owner.second.as_ref().map(|it| &it.path).or(owner.implemented.as_ref());
        let second = owner.second.iter().map(|Second { path, is_sized }| {
            let sized: Option<TokenStream> = is_sized.then(|| quote!(+ ::core::marker::Sized));
            parse_quote!(Self: #path #sized)
        });
        let rule: &Rule = &rule.bounded(second);
        let (values, turbofish) = (rule.values(), generic_mode.then(|| quote!(::<#(#given,)* _>)));
        if let Some(receiver) = &rule.receiver {
            let parameters: Option<TokenStream> = owner.trait_parameters();
            let (found, marker) = (rule.found_as_method(owner), names::marker(name, arity));
            self.items.extend(quote!(#attributes #visibility fn #marker(&self) -> #found { #runtime::Found::NEW }));
            if owner.kind == OwnerKind::Trait {
                let signature: TokenStream = rule.entry(
                    &names::rule(name, arity),
                    receiver,
                    parameters.as_ref(),
                    generic_mode,
                );
                let (this, tape) = (
                    receiver.self_token,
                    parameters.map_or(code!(span => tape), |_| code!(span => tape.0)),
                );
                self.items.extend(code!(span => #attributes #[inline(always)] #safety #signature {
                    <Self as #holder>::#rule_name #turbofish(#this, #tape, shadows, #(#values),*)
                }));
            }
        }
        let this = rule.receiver.iter().map(|_| names::argument(0));
        let call: TokenStream =
            code!(span => #rule_name #turbofish(#(#this,)* tape, shadows, #(#values),*));
        let by_path = |rule: &Rule, receiver: Option<TokenStream>| {
            let name: Ident = if owner.is_in_trait() {
                names::searched_rule(name, arity)
            } else {
                names::path_rule(name, arity)
            };
            rule.by_path().signature(&name, receiver, erased, generic_mode)
        };
        let checks: &TokenStream = &rule.checks;
        if let (OwnerKind::Trait, Some(declared)) = (owner.kind, &owner.implemented) {
            // Any other function has to be left out of a trait object.
            let sized: Option<syn::WherePredicate> = (rule.receiver.is_some()
                || member.signature.generics.where_clause.is_some())
            .then(|| parse_quote!(Self: ::core::marker::Sized));
            let (found, signature) = (
                rule.found_in_companion(),
                by_path(&rule.bounded(sized.clone()), Some(code!(span => self))),
            );
            let (of_trait, of_type) =
                (names::trait_marker(name, arity), names::implementor_marker(name, arity));
            let companion: TokenStream = super::declaration::companion_type(declared);
            self.forwarders.extend(quote!(#attributes #[inline(always)] pub #safety #signature { <Self as #holder>::#call }));
            return self.items.extend(quote! {
            #attributes
            fn #of_trait() -> #runtime::Implemented<#found, #runtime::NoOwner, #companion> where #sized {
                #checks
                #runtime::conjure()
            }
            #attributes
            fn #of_type(&self) -> #runtime::Implemented<#found, Self, #companion> where #sized {
                #runtime::conjure()
            }
        });
        }
        if rule.receiver.is_some() {
            let signature: TokenStream = by_path(rule, None);
            self.items.extend(quote!(#attributes #[inline(always)] #visibility #safety #signature { Self::#call }));
        }
        let (found, marker) = (rule.found_by_path(), names::path_marker(name, arity));
        self.items.extend(quote! {
        #attributes
        #visibility fn #marker() -> (#found, ::core::marker::PhantomData<Self>) { #checks #runtime::conjure() }
    });
    }
}

pub(super) fn lone_method(arguments: &Arguments, mut method: ItemFn) -> Result<TokenStream> {
    let (owner, mut siblings) =
        (Owner { kind: OwnerKind::UnseenImpl, ..Owner::default() }, Siblings::default());
    let rule = Rule::new(&method.sig, arguments, &owner)?;
    arguments::unmark(&mut method.sig);
    let member = Member {
        attributes: &mut method.attrs,
        visibility: &method.vis,
        signature: &mut method.sig,
        body: Some(&method.block),
    };
    siblings.add_rule(&rule, &member, &owner);
    let Siblings { rules, items, errors, .. } = siblings;
    Ok(quote!(#errors #method #rules #items))
}

/// A method that only the attribute implements. Without the attribute, an impl could override a
/// default method and keep the default's derivative.
pub(super) fn attribute_proof(owner: &Ident) -> TokenStream {
    let attributes = generated(&[]);
    let name: TokenStream = match source::is_unexported(&syntax::name(owner)) {
        true => {
            quote!(add_the_differentiable_attribute_to_this_impl_or_to_the_pub_use_of_its_trait)
        }
        false => quote!(add_the_differentiable_attribute_to_this_impl),
    };
    quote!(#attributes fn #name(&self))
}
