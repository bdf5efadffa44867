//! A result that names one of std's adaptors, such as `Copied<Iter<'_, f64>>`. A derivative gives another type.

use crate::source::{self, Declaration};
use crate::syntax;
use syn::{ReturnType, Type, parse_quote};

/// Writes such a result as an `impl Iterator`.
pub(super) fn hide_type(result: &mut ReturnType) {
    let ReturnType::Type(_, ty) = result else { return };
    let Some(Adaptor { item, is_source: false, is_sized }) = Adaptor::of(ty) else { return };
    let has_floats: bool = !syntax::identifiers(quote::quote!(#item))
        .iter()
        .all(|it| crate::vocabulary::is_inert_type(&syntax::name(it)));
    if has_floats {
        **ty = match is_sized {
            true => {
                parse_quote!(impl ::core::iter::DoubleEndedIterator<Item = #item> + ::core::iter::ExactSizeIterator)
            }
            false => parse_quote!(impl ::core::iter::Iterator<Item = #item>),
        };
    }
}

struct Adaptor {
    item: Type,
    /// Whether it keeps its type in a derivative.
    is_source: bool,
    /// Whether it knows its length, and has two ends.
    is_sized: bool,
}

impl Adaptor {
    fn of(ty: &Type) -> Option<Self> {
        let Type::Path(syn::TypePath { qself: None, path, .. }) = syntax::ungrouped_type(ty) else {
            return None;
        };
        let (last, module) = (path.segments.last()?, syntax::segment(path, 1));
        let name: String = syntax::name(&last.ident);
        let is_of_std: bool = match &module {
            Some(module) => ["iter", "slice", "vec", "array"].contains(&&**module),
            None => true,
        };
        if !is_of_std || source::declares(Declaration::Definition, &name) {
            return None;
        }
        let syn::PathArguments::AngleBracketed(list) = &last.arguments else { return None };
        let lifetime = list.args.iter().find(|it| matches!(it, syn::GenericArgument::Lifetime(_)));
        let arguments: Vec<&Type> = syntax::type_arguments(&last.arguments).collect();
        let start = |item: Type, is_source: bool| Some(Self { item, is_source, is_sized: true });
        let inner = || Self::of(arguments.first()?);
        let (item, is_sized): (Type, bool) = match (&*name, &arguments[..]) {
            ("Iter", [element]) => return start(parse_quote!(&#lifetime #element), true),
            ("IterMut", [element]) => return start(parse_quote!(&#lifetime mut #element), true),
            ("IntoIter", [element, ..]) => return start((*element).clone(), true),
            ("Chunks" | "ChunksExact" | "Windows", [element]) => {
                (parse_quote!(&#lifetime [#element]), true)
            }
            ("ChunksMut" | "ChunksExactMut", [element]) => {
                (parse_quote!(&#lifetime mut [#element]), true)
            }
            ("Copied" | "Cloned", [_]) => {
                inner().and_then(|it| Some((syntax::pointee(&it.item)?.clone(), it.is_sized)))?
            }
            ("Rev" | "Skip" | "Take" | "StepBy", [_]) => {
                inner().map(|it| (it.item, it.is_sized))?
            }
            ("Enumerate", [_]) => inner()
                .map(|Self { item, is_sized, .. }| (parse_quote!((usize, #item)), is_sized))?,
            ("Chain", [_, _]) => (inner()?.item, false),
            ("Zip", [_, other]) => {
                let (first, second) = (inner()?, Self::of(other)?);
                let (a, b) = (&first.item, &second.item);
                (parse_quote!((#a, #b)), first.is_sized && second.is_sized)
            }
            ("Map", [_, Type::FnPtr(syn::TypeFnPtr { output: ReturnType::Type(_, item), .. })]) => {
                ((**item).clone(), inner()?.is_sized)
            }
            _ => return None,
        };
        Some(Self { item, is_source: false, is_sized })
    }
}
