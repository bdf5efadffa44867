//! A trait: its functions' siblings, and a companion through which they are called by path.

use super::members::{Member, Siblings, attribute_proof};
use super::{Arguments, arguments, generated, hiding, second};
use crate::signature::{self, Implied, Owner, OwnerKind, Second};
use crate::source::{self, Apart, Declaration};
use crate::{names, syntax};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Attribute, GenericParam, Generics, Ident, ItemImpl, ItemTrait, Path, TraitItem, Visibility,
    parse_quote,
};

pub(super) fn expand(arguments: &Arguments, mut declaration: ItemTrait) -> TokenStream {
    let functions = declaration.items.iter().filter_map(|item| {
        if let TraitItem::Fn(function) = item { Some(&function.sig) } else { None }
    });
    let (name, (_, given, _)) = (&declaration.ident, declaration.generics.split_for_impl());
    let path: Path = parse_quote!(#name #given);
    let mut owner = Owner {
        kind: OwnerKind::Trait,
        implemented: Some(path.clone()),
        generics: declaration.generics.clone(),
        supertraits: declaration.supertraits.iter().cloned().collect(),
        siblings: functions.map(|signature| syntax::name(&signature.ident)).collect(),
        ..Owner::default()
    };
    let apart: Option<Apart> = source::apart(&syntax::name(name));
    let second: Ident = names::with_derivative(name);
    owner.second = apart
        .as_ref()
        .map(|it| Second { path: parse_quote!(#second #given), is_sized: it.is_sized });
    let implied: Implied = signature::implied_by(&declaration, &owner, arguments);
    owner.mirrored = implied.mirrored.clone();
    if !owner.mirrored.contains(&parse_quote!(Self)) {
        owner.typed_defaults = signature::typed_defaults(&declaration);
    }
    let has_objects: bool = is_dyn_compatible(&declaration)
        && apart.is_none()
        && !owner.mirrored.contains(&parse_quote!(Self));
    let object: Option<TokenStream> = has_objects.then(|| object_shadows(&declaration));

    let (mut siblings, mut ruled) = (Siblings::default(), Vec::<hiding::Function>::new());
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
            siblings.add(arguments, member, &owner);
        }
    }
    let Siblings { rules, items, forwarders, errors } = siblings;
    declaration.items.push(TraitItem::Verbatim(items));
    let (second, impls): (Option<TokenStream>, TokenStream) = match apart {
        Some(apart) => {
            let (second, impls) = second::keep_apart(&declaration, &apart, implied, &rules);
            (Some(second), impls)
        }
        None => (None, keep_inside(&mut declaration, implied, rules)),
    };
    let rule: TokenStream = quote!((
        impl [$($start:tt)*] [$($written:tt)*] [$($hidden:tt)*] [$($arguments:tt)*] [$($needed:tt)*]
        [$($name:tt)*] { $($items:tt)* } { $($rules:tt)* }
    ) => { #impls };);
    let (companion, functions) =
        (companion(&declaration, &path, &forwarders), hiding::declare(&declaration, &ruled, &rule));
    quote!(#errors #declaration #second #companion #object #functions)
}

/// Puts the `rules` into the trait itself. Returns what its macro makes of the parts of an impl.
fn keep_inside(declaration: &mut ItemTrait, implied: Implied, rules: TokenStream) -> TokenStream {
    declaration.supertraits.extend(implied.supertraits);
    for item in &mut declaration.items {
        if let TraitItem::Type(syn::TraitItemType { ident, bounds, .. }) = item {
            bounds.extend(
                implied.associated.iter().filter(|it| it.0 == *ident).flat_map(|it| it.1.clone()),
            );
        }
    }
    let proof: TokenStream = attribute_proof(&declaration.ident);
    declaration.items.extend([rules, quote!(#proof;)].map(TraitItem::Verbatim));
    quote!($($start)* $($needed)* { $($items)* $($rules)* #proof {} })
}

/// Has the trait's macro write `block` and its `rules`, which need these `generics`. Only that knows where they go.
pub(super) fn implement(
    block: &ItemImpl,
    generics: &Generics,
    rules: &TokenStream,
) -> Option<TokenStream> {
    let ItemImpl { attrs, unsafety, impl_token, self_ty, items, .. } = block;
    let ((path, keyword), parameters, (written, needed)) = (
        block.trait_.as_ref()?,
        &block.generics,
        (&block.generics.where_clause, &generics.where_clause),
    );
    let (outer, inner): (Vec<&Attribute>, Vec<&Attribute>) =
        attrs.iter().partition(|it| it.style == syn::AttrStyle::Outer);
    let (name, arguments, attributes) =
        (syntax::importable(path), &path.segments.last()?.arguments, generated(attrs));
    Some(quote!(#name! {
        impl [#(#outer)* #unsafety #impl_token #parameters #path] [#keyword #self_ty #written]
        [#attributes #impl_token #parameters] [#arguments] [#keyword #self_ty #needed]
        [#name] { #(#inner)* #(#items)* } { #rules }
    }))
}

/// The type of the companion of the trait at `path`, for `Self`.
pub(super) fn companion_type(path: &Path) -> TokenStream {
    let mut companion: Path = path.clone();
    for last in &mut companion.segments {
        last.ident = format_ident!("__{}Functions", last.ident);
        match &mut last.arguments {
            syn::PathArguments::AngleBracketed(list) => list.args.push(parse_quote!(Self)),
            none => *none = syn::PathArguments::AngleBracketed(parse_quote!(<Self>)),
        }
    }
    companion.into_token_stream()
}

fn companion(declaration: &ItemTrait, path: &Path, forwarders: &TokenStream) -> TokenStream {
    let (attributes, visibility, ty) =
        (generated(&declaration.attrs), &declaration.vis, companion_type(path));
    let (name, this) =
        (format_ident!("__{}Functions", declaration.ident), format_ident!("Implementor"));
    let unbounded = |parameter: &GenericParam| match parameter {
        GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
            (quote!(#lifetime), quote!(&#lifetime ()))
        }
        GenericParam::Type(syn::TypeParam { ident, .. }) => {
            (quote!(#ident: ?::core::marker::Sized), quote!(*const #ident))
        }
        GenericParam::Const(syn::ConstParam { ident, ty, .. }) => {
            (quote!(const #ident: #ty), quote!(()))
        }
    };
    let (unbounded, uses): (Vec<TokenStream>, Vec<TokenStream>) =
        declaration.generics.params.iter().map(unbounded).unzip();
    let mut generics: syn::Generics = declaration.generics.clone();
    generics.params.push(parse_quote!(#this: #path + ?::core::marker::Sized));
    let (parameters, _, bounds) = generics.split_for_impl();
    let outside = |word: &Ident| match &*word.to_string() {
        "Self" => Some(this.to_token_stream()),
        // With this crate's edition an opaque type captures every lifetime, as it does in a trait.
        "impl" => Some(syn::Token![impl](names::generated(word.span())).into_token_stream()),
        _ => None,
    };
    let (ty, rules) = (
        syntax::replaced(ty.clone(), &outside),
        syntax::replaced(quote!(impl #parameters #ty #bounds { #forwarders }), &outside),
    );
    names::code!(Span::call_site() =>
        #attributes
        #visibility struct #name<#(#unbounded,)* #this: ?::core::marker::Sized>(::core::marker::PhantomData<fn(#(#uses,)* *const #this)>);
        #attributes
        impl<#(#unbounded,)* #this: ?::core::marker::Sized> ::core::default::Default for #ty {
            #[inline(always)]
            fn default() -> Self { Self(::core::marker::PhantomData) }
        }
        #attributes
        #rules
    )
}

fn object_shadows(declaration: &ItemTrait) -> TokenStream {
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
            #attributes
            impl #parameters #runtime::Differentiable for dyn #name #given #markers + '_ #bounds {
                #runtime::no_tangent!(#runtime);
            }
        }
    });
    quote!(#(#each)*)
}

/// Whether `dyn Trait` is sure to be a type. A supertrait could rule it out unseen, unless the crate names it.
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
    let is_named: bool = source::declares(Declaration::Object, &syntax::name(&declaration.ident));
    let is_own =
        |name: &syn::Ident| is_named && source::declares(Declaration::Trait, &syntax::name(name));
    supertraits.iter().all(|it| is_harmless(it) || is_own(it))
        && declaration.items.iter().all(is_dispatchable)
}
