//! What a bound on an annotated trait gives a derivative: the trait's own further bounds, or a second trait.

use super::bounds::{is_associated, tracked_types};
use super::generics::{has_float_bound, traits};
use super::{Arguments, Owner, Types};
use crate::source::{self, Declaration};
use crate::{names, syntax};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemTrait, TraitItem, Type, TypeParamBound, WherePredicate, parse_quote};

/// The traits that hold the derivatives for the bound `path`, if it or its supertraits keep them apart.
pub(super) fn second_traits(path: &syn::Path) -> Vec<TokenStream> {
    let Some(last) = path.segments.last().filter(|_| !source::is_foreign(&syntax::segments(path)))
    else {
        return Vec::new();
    };
    let name: String = syntax::name(&last.ident);
    if let Some(apart) = source::apart(&name) {
        let mut arguments: syn::PathArguments = last.arguments.clone();
        if let syn::PathArguments::AngleBracketed(list) = &mut arguments {
            let is_binding = |it: &syn::GenericArgument| {
                matches!(
                    it,
                    syn::GenericArgument::AssocType(_) | syn::GenericArgument::Constraint(_)
                )
            };
            list.args = list.args.iter().filter(|it| !is_binding(it)).cloned().collect();
        }
        let second: TokenStream = second_trait(&last.ident, &apart);
        return vec![quote!(crate #second #arguments)];
    }
    // A supertrait's arguments are out of sight.
    let inherited = source::ancestors(&name)
        .into_iter()
        .filter(|it| !source::declares(Declaration::GenericTrait, it));
    let inherited = inherited
        .filter_map(|it| Some(second_trait(&syn::parse_str(&it).ok()?, &source::apart(&it)?)));
    inherited.map(|second| quote!(crate #second)).collect()
}

/// The path of the second trait of the trait `name`, after `crate`.
pub fn second_trait(name: &syn::Ident, apart: &source::Apart) -> TokenStream {
    let (modules, name) = (
        apart.module.iter().filter_map(|it| syn::parse_str::<syn::Ident>(it).ok()),
        names::with_derivative(name),
    );
    quote!(#(::#modules)* ::#name)
}

/// A function that is generic over a trait sees neither its supertraits nor its associated types. So the
/// trait that has the derivatives says what they need of them.
pub struct Implied {
    pub supertraits: Vec<TypeParamBound>,
    pub associated: Vec<(syn::Ident, Vec<TypeParamBound>)>,
    /// The types that it says to have shadows.
    pub mirrored: Vec<Type>,
}

pub fn implied_by(declaration: &ItemTrait, owner: &Owner, arguments: &Arguments) -> Implied {
    let (types, runtime) = (Types::new(&syn::Generics::default(), owner, &[]), names::runtime());
    let this: Type = parse_quote!(Self);
    // Such a trait is likely one of the user's vectors, whose `Sum` is their own.
    let is_space: bool = declaration.items.iter().any(|it| matches!(it, TraitItem::Type(_)));
    let has_objects: bool =
        source::declares(Declaration::Object, &syntax::name(&declaration.ident));
    let (mut tracked, mut tracks_self): (Vec<Type>, bool) = (Vec::new(), false);
    for item in &declaration.items {
        let TraitItem::Fn(syn::TraitItemFn { attrs, sig, .. }) = item else { continue };
        let found: Vec<Type> = types.mentioned(&tracked_types(attrs, sig, arguments));
        tracks_self |= found.contains(&this) && sig.generics.where_clause.is_none();
        tracked.extend(found);
    }
    // A trait like `Series<T>: AsRef<[T]>` says that `T` has a shadow, further down.
    let viewed: Vec<Type> =
        types.mentioned(&views(declaration).filter(|_| !has_objects).collect::<Vec<Type>>());
    tracked.extend(viewed.iter().cloned());
    let implied = |ty: &Type, written: Vec<TypeParamBound>| -> Vec<TypeParamBound> {
        let paths = written.iter().filter_map(|it| {
            if let TypeParamBound::Trait(it) = it { Some(&it.path) } else { None }
        });
        let is_float: bool = has_float_bound(&written);
        let implied = paths.clone().flat_map(|path| types.implied(ty, path, false));
        // Any other type's shadow would need a bound that no supertrait can state.
        let is_closed = |others: &[Type]| {
            types
                .mentioned(others)
                .iter()
                .all(|it| it == ty || is_associated(it) || viewed.contains(it))
        };
        let kept = implied.filter(|(bound, others)| {
            let name: String = bound.to_string();
            is_closed(others)
                && (!is_float || name.ends_with("Scalar") || name.contains("FromRule"))
                && !(is_space && *ty == this && name.contains(":: Total"))
        });
        kept.map(|(bound, _)| bound)
            .chain(paths.flat_map(second_traits))
            .map(|it| parse_quote!(#it))
            .collect()
    };
    let bounds_on = |ty: &Type| -> Vec<TypeParamBound> {
        let clauses = types.clauses.iter().filter_map(|it| match it {
            WherePredicate::Type(it) if it.bounded_ty == *ty && it.lifetimes.is_none() => {
                Some(&it.bounds)
            }
            _ => None,
        });
        clauses.flatten().cloned().collect()
    };
    let mut supertraits: Vec<TypeParamBound> =
        implied(&this, declaration.supertraits.iter().cloned().chain(bounds_on(&this)).collect());
    let mut mirrored: Vec<Type> = Vec::new();
    // No trait object could be written with this supertrait.
    if traits(&supertraits).any(|it| !syntax::name(&it.ident).ends_with(names::WITH_DERIVATIVE))
        || (tracks_self && !has_objects)
    {
        supertraits.push(parse_quote!(#runtime::Mirror));
        mirrored.push(this.clone());
    }
    for ty in &tracked {
        if types.bounds_of(ty).is_some() && !mirrored.contains(ty) {
            supertraits.push(parse_quote!(#runtime::Implies<#ty, Is: #runtime::Mirror>));
            mirrored.push(ty.clone());
        }
    }
    let named: Vec<syn::Ident> = syntax::identifiers(quote!(#(#supertraits)*));
    let mut associated: Vec<(syn::Ident, Vec<TypeParamBound>)> = Vec::new();
    for item in &declaration.items {
        let TraitItem::Type(syn::TraitItemType { ident, generics, bounds, .. }) = item else {
            continue;
        };
        let ty: Type = parse_quote!(Self::#ident);
        if generics.params.is_empty() && (tracked.contains(&ty) || named.contains(ident)) {
            let mut implied: Vec<TypeParamBound> = implied(&ty, bounds.iter().cloned().collect());
            implied.push(parse_quote!(#runtime::Mirror));
            associated.push((ident.clone(), implied));
            mirrored.push(ty);
        } else if generics.params.is_empty() {
            let paths = bounds.iter().filter_map(|it| {
                if let TypeParamBound::Trait(it) = it { Some(&it.path) } else { None }
            });
            let seconds: Vec<TypeParamBound> =
                paths.flat_map(second_traits).map(|it| parse_quote!(#it)).collect();
            associated.extend((!seconds.is_empty()).then(|| (ident.clone(), seconds)));
        }
    }
    Implied { supertraits, associated, mirrored }
}

/// The `B` of each supertrait `AsRef<B>`.
fn views(declaration: &ItemTrait) -> impl Iterator<Item = Type> {
    let bounds = traits(&declaration.supertraits).filter(|it| it.ident == "AsRef");
    bounds.flat_map(|it| syntax::type_arguments(&it.arguments)).cloned()
}
