//! An `impl`: inherent, of an annotated trait, of one of std's that has a derivative, or of any other.

use super::members::{Member, Siblings};
use super::{Arguments, Unmark, arguments, declaration, hiding, overload};
use crate::signature::{Owner, OwnerKind, Types, bounded};
use crate::tree::Accessor;
use crate::{lookup, syntax};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{ImplItem, ItemImpl, Result, visit_mut::VisitMut};

pub(super) fn expand(arguments: &Arguments, mut block: ItemImpl) -> Result<TokenStream> {
    if let Some(error) = arguments.macros.expander().members(&mut block).pop() {
        return Err(error);
    }
    let owner: Owner = owner_of(arguments, &block);
    if let Some(overload) = overload::Overload::of(&block) {
        return overload.expand(arguments, block, Owner { kind: OwnerKind::Impl, ..owner });
    }
    let Some(path) = &owner.implemented else {
        let Siblings { rules, items, errors, .. } = siblings(arguments, &mut block, &owner);
        block.items.extend([rules, items].map(ImplItem::Verbatim));
        return Ok(quote!(#errors #block));
    };
    let (annotated, plain) =
        (of_annotated_trait(arguments, block.clone(), &owner), unmarked(block));
    let choice: TokenStream =
        lookup::by_trait(path, &annotated, &quote!(#plain), Span::call_site());
    Ok(quote!(const _: () = #choice;))
}

pub(super) fn siblings(arguments: &Arguments, block: &mut ItemImpl, owner: &Owner) -> Siblings {
    let mut siblings = Siblings::default();
    for item in &mut block.items {
        if let ImplItem::Fn(syn::ImplItemFn { attrs, vis, sig, block, .. }) = item {
            let member =
                Member { attributes: attrs, visibility: vis, signature: sig, body: Some(block) };
            siblings.add(arguments, member, owner);
        }
    }
    siblings
}

fn of_annotated_trait(arguments: &Arguments, mut block: ItemImpl, owner: &Owner) -> TokenStream {
    let needed = Types::new(&syn::Generics::default(), owner, &arguments.bounds)
        .impl_bounds(&block, arguments);
    let generics: syn::Generics = bounded(&block.generics, needed);
    let Siblings { rules, items, mut errors, .. } = siblings(arguments, &mut block, owner);
    // A method that a macro writes would be left with the derivative of the trait's default.
    for call in block.items.iter().filter(|item| matches!(item, ImplItem::Macro(_))) {
        let message = "cannot differentiate an item that a macro writes in a trait's impl: put `#[differentiable]` on the macro";
        errors.extend(syn::Error::new_spanned(call, message).into_compile_error());
    }
    block.items.push(ImplItem::Verbatim(items));
    let impls: Option<TokenStream> = declaration::implement(&block, &generics, &rules);
    let hiders: Option<TokenStream> =
        hiding::invoke(&ItemImpl { generics, ..block }, &owner.generics);
    quote!(#errors #impls #hiders)
}

/// `block` without the marks of this library.
pub(super) fn unmarked(mut block: ItemImpl) -> ItemImpl {
    for item in &mut block.items {
        if let ImplItem::Fn(function) = item {
            arguments::take(&mut function.attrs, "differentiable");
            Unmark.visit_attributes_mut(&mut function.attrs);
            Unmark.visit_signature_mut(&mut function.sig);
        }
    }
    block
}

fn owner_of(arguments: &Arguments, block: &ItemImpl) -> Owner {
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
    owner
}
