//! The second trait, in which a trait keeps its derivatives if not every impl has them. The trait itself and its
//! impls then keep the bounds that they were written with. See `source/traits.rs`.

use super::generated;
use crate::signature::{self, Implied};
use crate::source::{self, Apart};
use crate::{names, syntax, wording};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, Ident, ItemTrait, ItemUse, Type, TypeParamBound, UseTree, parse_quote};

/// The second trait with the `rules`, and what the first's macro makes of the parts of an impl.
pub(super) fn keep_apart(
    declaration: &ItemTrait,
    apart: &Apart,
    implied: Implied,
    rules: &TokenStream,
) -> (TokenStream, TokenStream) {
    let ItemTrait { attrs, vis, ident, generics, .. } = declaration;
    let (attributes, name, bounds) =
        (generated(attrs), names::with_derivative(ident), &generics.where_clause);
    let supertraits: Vec<TypeParamBound> = supertraits(declaration, apart, implied);
    let message: String = format!("the impl of `{ident}` for `{{Self}}` has no derivative");
    let note: String = format!(
        "add `#[differentiable]` to that impl. For a type parameter, add it to the traits that the bound comes through, or write `#[differentiable(where(T: {name}))]`"
    );
    let (words, _) = wording::attributes(&quote!(message = #message, note = #note));
    let second: TokenStream =
        quote!(#attributes #words #vis trait #name #generics: #(#supertraits)+* #bounds { #rules });
    let plain: TokenStream = quote!($($start)* $($written)* { $($items)* });
    if rules.is_empty() {
        let blanket: TokenStream = for_every_type(&name, generics, &supertraits);
        return (quote!(#second #attributes #blanket), plain);
    }
    let path: TokenStream = signature::second_trait(ident, apart);
    // An impl sees its own trait without an import.
    (
        second,
        quote!(#plain const _: () = {
        #[allow(unused_imports)]
        use $($name)* as _;
        $($hidden)* $crate #path $($arguments)* $($needed)* { $($rules)* }
    };),
    )
}

fn supertraits(
    declaration: &ItemTrait,
    apart: &Apart,
    Implied { mut supertraits, associated, .. }: Implied,
) -> Vec<TypeParamBound> {
    let (name, (_, given, _)) = (&declaration.ident, declaration.generics.split_for_impl());
    let mut first: syn::AngleBracketedGenericArguments =
        syn::parse2(given.to_token_stream()).unwrap_or(parse_quote!(<>));
    first.args.extend(
        associated
            .iter()
            .map(|(item, bounds)| -> syn::GenericArgument { parse_quote!(#item: #(#bounds)+*) }),
    );
    supertraits.insert(0, parse_quote!(#name #first));
    supertraits.extend(apart.is_sized.then(|| parse_quote!(::core::marker::Sized)));
    let own = declaration.items.iter().filter_map(|it| {
        if let syn::TraitItem::Type(it) = it { Some(it.ident.clone()) } else { None }
    });
    let mut qualify = Qualify { first: quote!(#name #given), own: own.collect() };
    supertraits.iter_mut().for_each(|bound| qualify.visit_type_param_bound_mut(bound));
    supertraits
}

/// A trait without functions is a name for its supertraits, so its impls need no attribute.
fn for_every_type(
    name: &Ident,
    generics: &Generics,
    supertraits: &[TypeParamBound],
) -> TokenStream {
    let (mut all, (_, given, _)) = (generics.clone(), generics.split_for_impl());
    all.params.push(parse_quote!(Implementor: ?::core::marker::Sized));
    all = signature::bounded(&all, [parse_quote!(Implementor: #(#supertraits)+*)]);
    let (parameters, _, bounds) = all.split_for_impl();
    let outside = |word: &Ident| (word == "Self").then(|| quote!(Implementor));
    syntax::replaced(quote!(impl #parameters #name #given for Implementor #bounds {}), &outside)
}

/// Writes `<Self as First>::Item` for `Self::Item`, which rustc would look for in the supertraits that name it.
struct Qualify {
    first: TokenStream,
    own: Vec<Ident>,
}

impl VisitMut for Qualify {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let first: &TokenStream = &self.first;
        match self.own.iter().find(|item| *ty == parse_quote!(Self::#item)) {
            Some(item) => *ty = parse_quote!(<Self as #first>::#item),
            None => visit_mut::visit_type_mut(self, ty),
        }
    }
}

/// An import, and the same for the second traits of those that it names.
pub(super) fn export(import: &ItemUse) -> TokenStream {
    fn of_second(tree: &UseTree) -> Option<TokenStream> {
        Some(match tree {
            UseTree::Path(syn::UsePath { ident, tree, .. }) => {
                let rest: TokenStream = of_second(tree)?;
                quote!(#ident::#rest)
            }
            UseTree::Group(group) => {
                let parts: Vec<TokenStream> = group.items.iter().filter_map(of_second).collect();
                (!parts.is_empty()).then(|| quote!({ #(#parts),* }))?
            }
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => source::apart(&syntax::name(ident))
                .map(|_| names::with_derivative(ident))?
                .into_token_stream(),
            UseTree::Glob(_) => return None,
        })
    }
    let ItemUse { attrs, vis, leading_colon, tree, .. } = import;
    let (attributes, second) = (generated(attrs), of_second(tree).into_iter());
    quote!(#import #(#attributes #vis use #leading_colon #second;)*)
}
