//! The functions of an impl or a trait get hidden siblings: a rule, and markers that announce it.

use super::{Arguments, arguments, generated, hiding, overload};
use crate::names::code;
use crate::signature::{Body, Owner, OwnerKind, Rule, Types, bounded, declare_precheck};
use crate::tree::Accessor;
use crate::{names, syntax};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{
    Attribute, ImplItem, ItemFn, ItemImpl, ItemTrait, ReceiverKind, Result, Signature, TraitItem,
    Visibility,
};

struct Member<'a> {
    attributes: &'a mut Vec<Attribute>,
    visibility: &'a Visibility,
    signature: &'a mut Signature,
    body: Option<&'a syn::Block>,
}

/// The siblings of one function. Its errors go to `errors`, so that the others are still reported.
fn siblings(
    arguments: &Arguments,
    member: Member,
    owner: &Owner,
    errors: &mut TokenStream,
) -> TokenStream {
    let rule = arguments
        .for_member(member.attributes)
        .and_then(|own| own.map(|own| Rule::new(member.signature, &own, owner)).transpose());
    arguments::unmark(member.signature);
    match rule {
        Ok(Some(rule)) => rule_and_markers(&rule, &member, owner, errors),
        // An impl may leave a method alone only if its trait does, or the default's rule would apply.
        Ok(None) if matches!(owner.kind, OwnerKind::Trait | OwnerKind::TraitImpl) => {
            let (attributes, name) = (generated(member.attributes), &member.signature.ident);
            let name = quote::format_ident!("no_derivative_{name}", span = name.span());
            quote!(#attributes fn #name(&self) {})
        }
        Ok(None) => TokenStream::new(),
        Err(error) => {
            errors.extend(error.into_compile_error());
            // Its callers and its trait would miss the rule.
            let rule = Rule::new(member.signature, arguments, owner);
            rule.map(|rule| rule_and_markers(&rule, &member, owner, errors)).unwrap_or_default()
        }
    }
}

fn rule_and_markers(
    rule: &Rule,
    member: &Member,
    owner: &Owner,
    errors: &mut TokenStream,
) -> TokenStream {
    let (runtime, span, attributes) =
        (names::runtime(), Span::call_site(), generated(member.attributes));
    let (name, arity, visibility) =
        (&member.signature.ident, rule.shadows.len(), member.visibility);
    let in_trait = matches!(owner.kind, OwnerKind::Trait | OwnerKind::TraitImpl);
    let generic_mode = !in_trait || !crate::signature::arguments_of(&rule.generics).is_empty();
    let mut rule_name =
        if rule.receiver.is_some() { names::rule } else { names::path_rule }(name, arity);
    rule_name.set_span(name.span());
    let receiver = rule
        .receiver
        .clone()
        .map(|receiver| syn::Receiver { attrs: Vec::new(), ..receiver }.into_token_stream());
    let mut precheck = (owner.kind == OwnerKind::Trait).then(|| declare_precheck(member.signature));
    let (erased, inline, body) = match member.body {
        None => (true, quote!(), quote!(;)),
        Some(body) => {
            let Body { statements, erased, inline, errors: own, .. } =
                rule.body(&super::inner::hide_companions(body));
            errors.extend(own);
            let (item, statements) = rule.precheck((member.signature, body), owner, statements);
            precheck = precheck.or(item);
            let tape = (!generic_mode).then(|| code!(span => let tape = tape.either();));
            (erased, inline, code!(span => { #tape #statements (value, shadow, pullback) }))
        }
    };
    let precheck = precheck.map(|item| quote!(#attributes #item));
    let (signature, safety) =
        (rule.signature(&rule_name, receiver, erased, generic_mode), &member.signature.safety);

    let derivative = quote!(#attributes #inline #visibility #safety #signature #body #precheck);
    if owner.kind == OwnerKind::TraitImpl {
        return derivative;
    }
    let (found, marker, path_marker) =
        (rule.found_as_method(), names::marker(name, arity), names::path_marker(name, arity));
    let (found_by_path, checks) = (rule.found_by_path(), &rule.checks);
    let sized = in_trait.then(|| quote!(where Self: ::core::marker::Sized));
    let marker = rule.receiver.as_ref().map(
        |_| quote!(#attributes #visibility fn #marker(&self) -> #found { #runtime::Found::NEW }),
    );
    let by_path = rule.receiver.as_ref().map(|receiver| {
        let (values, given) = (rule.values(), crate::signature::arguments_of(&rule.generics));
        let turbofish = generic_mode.then(|| quote!(::<#(#given,)* _>));
        let signature = rule.by_path(receiver, in_trait).signature(
            &names::path_rule(name, arity),
            None,
            erased,
            generic_mode,
        );
        let this = names::argument(0);
        code!(span => #attributes #[inline(always)] #visibility #safety #signature {
            Self::#rule_name #turbofish(#this, tape, shadows, #(#values),*)
        })
    });
    // In `Trait::method(..)` nothing but the receiver tells what `Self` is.
    let this = match rule.receiver.as_ref().filter(|_| in_trait).map(|receiver| &receiver.kind) {
        Some(ReceiverKind::Reference(..)) => quote!(#runtime::BorrowedSelf<Self>),
        Some(ReceiverKind::Value) => quote!(#runtime::MovedSelf<Self>),
        _ => quote!(Self),
    };
    quote! {
        #derivative
        #by_path
        #marker
        #attributes
        #[inline(always)]
        #visibility fn #path_marker() -> (#found_by_path, ::core::marker::PhantomData<#this>) #sized {
            #checks
            (#runtime::Found::NEW, ::core::marker::PhantomData)
        }
    }
}

pub(super) fn lone_method(arguments: &Arguments, mut method: ItemFn) -> Result<TokenStream> {
    let (owner, mut errors) =
        (Owner { kind: OwnerKind::UnseenImpl, ..Owner::default() }, TokenStream::new());
    let rule = Rule::new(&method.sig, arguments, &owner)?;
    arguments::unmark(&mut method.sig);
    let member = Member {
        attributes: &mut method.attrs,
        visibility: &method.vis,
        signature: &mut method.sig,
        body: Some(&method.block),
    };
    let siblings = rule_and_markers(&rule, &member, &owner, &mut errors);
    Ok(quote!(#errors #method #siblings))
}

pub(super) fn implementation(arguments: &Arguments, mut block: ItemImpl) -> Result<TokenStream> {
    let mut owner = Owner {
        kind: if block.trait_.is_some() { OwnerKind::TraitImpl } else { OwnerKind::Impl },
        // Rustc reports a type that is defined by itself.
        self_type: Some((*block.self_ty).clone())
            .filter(|ty| !syntax::identifiers(quote!(#ty)).iter().any(|name| name == "Self")),
        implemented: block.trait_.as_ref().map(|(path, _)| path.clone()),
        generics: block.generics.clone(),
        ..Owner::default()
    };
    let scalars = Types::new(&syn::Generics::default(), &owner, &arguments.bounds).scalars;
    for item in &block.items {
        match item {
            ImplItem::Type(alias) => owner.associated.push((alias.ident.clone(), alias.ty.clone())),
            ImplItem::Fn(function) => {
                owner.siblings.push(syntax::name(&function.sig.ident));
                owner
                    .accessors
                    .extend(Accessor::of(function, &scalars).filter(|_| block.trait_.is_none()));
            }
            _ => {}
        }
    }
    if let Some(overload) = overload::Overload::of(&block)? {
        return overload.expand(arguments, block, Owner { kind: OwnerKind::Impl, ..owner });
    }
    let (mut added, mut errors) = (TokenStream::new(), TokenStream::new());
    if owner.kind == OwnerKind::TraitImpl {
        if syntax::is_pointer(&block.self_ty) {
            let message = "a trait cannot be differentiated for a reference or a smart pointer: implement it for the type behind it";
            errors.extend(syn::Error::new_spanned(&block.self_ty, message).into_compile_error());
        }
        // A method that a macro writes would be left with the derivative of the trait's default.
        for call in block.items.iter().filter(|item| matches!(item, ImplItem::Macro(_))) {
            let message = "cannot differentiate an item that a macro writes in a trait's impl: write it out, or have the macro write the whole impl";
            errors.extend(syn::Error::new_spanned(call, message).into_compile_error());
        }
        // A method may ask no more than its declaration does, so the impl has to.
        let needed = Types::new(&syn::Generics::default(), &owner, &arguments.bounds)
            .bounds(&[(*block.self_ty).clone()]);
        block.generics = bounded(&block.generics, needed);
    }
    for item in &mut block.items {
        if let ImplItem::Fn(syn::ImplItemFn { attrs, vis, sig, block, .. }) = item {
            let member =
                Member { attributes: attrs, visibility: vis, signature: sig, body: Some(block) };
            added.extend(siblings(arguments, member, &owner, &mut errors));
        }
    }
    if owner.kind == OwnerKind::TraitImpl {
        added.extend(attribute_proof(quote!({})));
    }
    block.items.push(ImplItem::Verbatim(added));
    let hiders =
        (!syntax::is_pointer(&block.self_ty)).then(|| hiding::invoke(&block, &owner.generics));
    Ok(quote!(#errors #block #hiders))
}

pub(super) fn declaration(
    arguments: &Arguments,
    mut declaration: ItemTrait,
) -> Result<TokenStream> {
    let functions = declaration.items.iter().filter_map(|item| {
        if let TraitItem::Fn(function) = item { Some(&function.sig) } else { None }
    });
    let owner = Owner {
        kind: OwnerKind::Trait,
        generics: declaration.generics.clone(),
        siblings: functions.map(|signature| syntax::name(&signature.ident)).collect(),
        ..Owner::default()
    };
    let object = is_dyn_compatible(&declaration).then(|| {
        let (runtime, name, attributes) =
            (names::runtime(), &declaration.ident, generated(&declaration.attrs));
        let (parameters, given, bounds) = declaration.generics.split_for_impl();
        let (send, sync) = (quote!(+ ::core::marker::Send), quote!(+ ::core::marker::Sync));
        let markers = [quote!(), send.clone(), sync.clone(), quote!(#send #sync)];
        let each = markers.map(|markers| {
            quote! {
                #attributes
                impl #parameters #runtime::Mirror for dyn #name #given #markers + '_ #bounds {
                    type Shadow = #runtime::Object;
                    const AUTHOR: #runtime::Author = #runtime::Author::User;
                }
            }
        });
        quote!(#(#each)*)
    });
    let (mut added, mut errors) = (TokenStream::new(), TokenStream::new());
    let mut ruled: Vec<hiding::Function> = Vec::new();
    for item in &mut declaration.items {
        if let TraitItem::Fn(syn::TraitItemFn { attrs, sig, default, .. }) = item {
            let function = hiding::Function::of(sig, attrs);
            if arguments::position(attrs, "no_derivative").is_none() && !ruled.contains(&function) {
                ruled.push(function);
            }
            let member = Member {
                attributes: attrs,
                visibility: &Visibility::Inherited,
                signature: sig,
                body: default.as_ref(),
            };
            added.extend(siblings(arguments, member, &owner, &mut errors));
        }
    }
    added.extend(attribute_proof(quote!(;)));
    declaration.items.push(TraitItem::Verbatim(added));
    let functions = hiding::declare(&declaration, &ruled);
    Ok(quote!(#errors #declaration #object #functions))
}

/// A method that only the attribute implements. Without the attribute, an impl could override a
/// default method and keep the default's derivative.
fn attribute_proof(body: TokenStream) -> TokenStream {
    let attributes = generated(&[]);
    quote!(#attributes fn add_the_differentiable_attribute_to_this_impl(&self) #body)
}

/// Whether `dyn Trait` is sure to be a type. A supertrait could rule it out unseen.
fn is_dyn_compatible(declaration: &ItemTrait) -> bool {
    let supertraits = syntax::identifiers(declaration.supertraits.to_token_stream());
    let is_harmless = |name: &syn::Ident| {
        ["Debug", "Display", "Send", "Sync", "Any", "static", "std", "core", "fmt"]
            .iter()
            .any(|known| name == known)
    };
    let is_dispatchable = |item: &TraitItem| {
        let TraitItem::Fn(syn::TraitItemFn { sig, .. }) = item else { return false };
        let says = |tokens: TokenStream, word: &str| {
            syntax::identifiers(tokens).iter().any(|name| name == word)
        };
        let is_plain =
            sig.receiver().is_some() && crate::signature::arguments_of(&sig.generics).is_empty();
        says(sig.generics.where_clause.to_token_stream(), "Sized")
            || (is_plain
                && !says(sig.to_token_stream(), "Self")
                && !says(sig.to_token_stream(), "impl"))
    };
    supertraits.iter().all(is_harmless) && declaration.items.iter().all(is_dispatchable)
}
