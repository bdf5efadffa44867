//! On a module, the attribute is passed on to the items inside.

use super::{Arguments, arguments, overload};
use crate::syntax;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Item, ItemMod, Result, Visibility, parse_quote};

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
    let used = used_names(items);
    for item in items {
        let is_test = syntax::identifiers(item.to_token_stream().into_iter().take(2).collect())
            .iter()
            .any(|name| name == "test");
        let (attributes, wanted) = match item {
            Item::Fn(function) => {
                let is_reached = !matches!(function.vis, Visibility::Inherited)
                    || used.contains(&syntax::name(&function.sig.ident));
                (&mut function.attrs, is_reached)
            }
            Item::Impl(block) => {
                let name = block.trait_.as_ref().and_then(|(path, _)| syntax::segment(path, 0));
                (
                    &mut block.attrs,
                    name.is_none_or(|name| overload::is_overload(&name) || traits.contains(&name)),
                )
            }
            Item::Trait(declaration) => (&mut declaration.attrs, true),
            Item::Mod(inner) => (&mut inner.attrs, inner.content.is_some()),
            _ => continue,
        };
        let left_alone = arguments::take(attributes, "no_derivative").is_some();
        if wanted
            && !is_test
            && !left_alone
            && arguments::position(attributes, "differentiable").is_none()
        {
            let (library, bounds) = (crate::names::library(), &arguments.bounds);
            attributes.push(parse_quote!(#[#library::differentiable(where(#(#bounds),*))]));
        }
    }
    Ok(quote!(#module))
}

/// The names that the module's bodies mention.
fn used_names(items: &[Item]) -> Vec<String> {
    let body = |item: &Item| match item {
        Item::Fn(function) => function.block.to_token_stream(),
        Item::Const(_) | Item::Static(_) => TokenStream::new(),
        other => other.to_token_stream(),
    };
    syntax::identifiers(items.iter().map(body).collect()).iter().map(syntax::name).collect()
}
