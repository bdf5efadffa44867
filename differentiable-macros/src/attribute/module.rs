//! On a module, the attribute is passed on to the items inside. A private function gets it only if
//! another derivative needs its own.

use super::demand::{Demands, demands};
use super::{Arguments, arguments, overload};
use crate::{names, source, syntax};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Error, ImplItem, Item, ItemMod, Result, Visibility, parse_quote};

pub(super) fn expand(arguments: &Arguments, mut module: ItemMod) -> Result<TokenStream> {
    let Some((_, items)) = &mut module.content else {
        return Err(Error::new_spanned(
            &module.ident,
            "only an inline `mod` can be differentiated: annotate the items in its file",
        ));
    };
    let traits: Vec<_> = items
        .iter()
        .filter_map(
            |item| if let Item::Trait(it) = item { Some(syntax::name(&it.ident)) } else { None },
        )
        .collect();
    let demands = demands(arguments, items, &traits);
    let (library, bounds) = (names::library(), &arguments.bounds);
    for item in items {
        let is_wanted = is_wanted(item, &traits);
        let Some(attributes) = attributes_of(item) else { continue };
        arguments::take(attributes, "no_derivative");
        if !is_wanted || is_annotated(attributes) {
            continue;
        }
        let mut demand = None;
        match item {
            Item::Fn(it) if is_on_demand(&it.attrs, &it.vis) => {
                demand = demands.get(&syntax::name(&it.sig.ident));
                if demand.is_none() {
                    continue;
                }
            }
            Item::Impl(block) if block.trait_.is_none() => mark_methods(block, &demands),
            _ => {}
        }
        let calls = demand.into_iter().flatten();
        if let Some(attributes) = attributes_of(item) {
            attributes.push(parse_quote!(#[#library::differentiable(where(#(#bounds),*), __demand(#(#calls),*))]));
        }
    }
    Ok(quote!(#module))
}

fn mark_methods(block: &mut syn::ItemImpl, demands: &Demands) {
    for item in &mut block.items {
        if let ImplItem::Fn(method) = item
            && is_on_demand(&method.attrs, &method.vis)
        {
            method.attrs.push(match demands.get(&syntax::name(&method.sig.ident)) {
                Some(calls) => parse_quote!(#[differentiable(__demand(#(#calls),*))]),
                None => parse_quote!(#[no_derivative]),
            });
        }
    }
}

fn attributes_of(item: &mut Item) -> Option<&mut Vec<Attribute>> {
    match item {
        Item::Fn(function) => Some(&mut function.attrs),
        Item::Impl(block) => Some(&mut block.attrs),
        Item::Trait(declaration) => Some(&mut declaration.attrs),
        Item::Mod(inner) => Some(&mut inner.attrs),
        _ => None,
    }
}

pub(super) fn is_annotated(attributes: &[Attribute]) -> bool {
    arguments::position(attributes, "differentiable").is_some()
}

pub(super) fn is_on_demand(attributes: &[Attribute], visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Inherited)
        && !is_annotated(attributes)
        && arguments::position(attributes, "no_derivative").is_none()
}

/// Whether the module's attribute reaches an item. `traits` are those that the module declares.
pub(super) fn is_wanted(item: &Item, traits: &[String]) -> bool {
    let (attributes, is_eligible) = match item {
        Item::Fn(function) => (&function.attrs, true),
        Item::Impl(block) => {
            let name = block.trait_.as_ref().and_then(|(path, _)| syntax::segment(path, 0));
            let is_ours = |name: String| {
                overload::Overload::of(block).is_some_and(|it| !it.is_on_request())
                    || traits.contains(&name)
                    || source::is_annotated_trait(&name)
            };
            (&block.attrs, name.is_none_or(is_ours))
        }
        Item::Trait(declaration) => (&declaration.attrs, true),
        Item::Mod(inner) => (&inner.attrs, inner.content.is_some()),
        _ => return false,
    };
    let excludes = |attribute: &Attribute| {
        let words = syntax::identifiers(attribute.to_token_stream());
        words.iter().any(|word| word == "test" || word == "no_derivative")
            && !attribute.path().is_ident("doc")
            && !words.iter().any(|word| word == "not")
    };
    is_annotated(attributes) || (is_eligible && !attributes.iter().any(excludes))
}
