//! The impl that takes a value to dual numbers and back, for higher derivatives.
//!
//! Each type parameter that a differentiable field uses may change. Whatever the fields need is a
//! bound, so that a type which cannot be mapped still has first derivatives.

use crate::input::{Input, Variant};
use crate::{paths, syntax};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, Member, Type, WherePredicate, parse_quote};

pub fn expand(input: &Input) -> Option<TokenStream> {
    let (runtime, generics) = (paths::runtime(), &input.item.generics);
    let is_used = |name: &&Ident| {
        input
            .fields()
            .any(|field| !syntax::is_phantom(&field.ty) && syntax::mentions(&field.ty, name))
    };
    let changing: Vec<_> =
        generics.type_params().map(|it| &it.ident).filter(is_used).cloned().collect();
    let mut mapping = Mapping { input, changing, bounds: Vec::new() };
    mapping.copy_bounds()?;
    let arms: Vec<_> = (input.variants.iter().enumerate())
        .map(|(position, variant)| mapping.arm(position, variant))
        .collect::<Option<_>>()?;
    if arms.is_empty() {
        return None;
    }

    let self_type = one_lifetime(input.self_type(), input);
    let (mapped, library) = (mapping.renamed(&self_type), paths::library());
    let Mapping { changing, bounds, .. } = mapping;
    let bounds = bounds.into_iter().map(|bound| one_lifetime(bound, input));
    let (types, new) = (generics.type_params().map(|it| &it.ident), changing.iter().map(new_name));
    let constants =
        generics.const_params().map(|syn::ConstParam { ident, ty, .. }| quote!(const #ident: #ty));
    let projections = changing.iter().map(|old| {
        let new = new_name(old);
        quote!(#old: #runtime::MapScalars<'__s, __Old, __New, Mapped = #new>)
    });
    Some(quote! {
        #[automatically_derived]
        impl<'__s, __Old: #library::Scalar, __New: #library::Scalar, #(#types,)* #(#new,)* #(#constants,)*>
            #runtime::MapAs<'__s, __Old, __New> for #self_type
        where
            #mapped: '__s,
            #(#projections,)*
            #(#bounds,)*
        {
            type Mapped = #mapped;
            fn map_as(
                __this: &Self,
                __keeper: &'__s #runtime::Keeper,
                __map: &mut impl ::core::ops::FnMut(__Old) -> __New,
            ) -> #mapped {
                match __this { #(#arms)* }
            }
        }
    })
}

struct Mapping<'a> {
    input: &'a Input,
    changing: Vec<Ident>,
    bounds: Vec<TokenStream>,
}

impl Mapping<'_> {
    fn changes(&self, syntax: &impl ToTokens) -> bool {
        self.changing.iter().any(|name| syntax::mentions(syntax, name))
    }

    fn renamed(&self, syntax: &impl ToTokens) -> TokenStream {
        let rename = |name: &Ident| self.changing.contains(name).then(|| new_name(name));
        replaced(syntax.to_token_stream(), false, &rename)
    }

    /// States the type's own bounds for the old parameters and for the new.
    fn copy_bounds(&mut self) -> Option<()> {
        let generics = &self.input.item.generics;
        let inline = generics
            .type_params()
            .map(|syn::TypeParam { ident, bounds, .. }| parse_quote!(#ident: #bounds));
        let clauses =
            generics.where_clause.iter().flat_map(|clause| clause.predicates.iter().cloned());
        for predicate in inline.chain(clauses) {
            let WherePredicate::Type(on) = &predicate else { continue };
            let is_unsized = on
                .bounds
                .iter()
                .any(|it| matches!(it, syn::TypeParamBound::Trait(it) if it.maybe.is_some()));
            let is_tied = self.changes(on) && !self.changes(&on.bounded_ty);
            if is_unsized || is_tied || syntax::mentions(on, &format_ident!("Self")) {
                return None;
            }
            self.bounds.push(on.to_token_stream());
            self.bounds.extend(self.changes(on).then(|| self.renamed(on)));
        }
        Some(())
    }

    fn arm(&mut self, position: usize, variant: &Variant) -> Option<TokenStream> {
        let item = &self.input.item;
        let all = match &item.data {
            Data::Struct(data) => &data.fields,
            Data::Enum(data) => &data.variants.get(position)?.fields,
            Data::Union(_) => return None,
        };
        // A bound on a field that leads back to this type would have to be proved by itself.
        if variant.fields.iter().any(|field| field.is_recursive) {
            return None;
        }
        let members: Vec<Member> = all.members().collect();
        let bindings: Vec<_> = (0..members.len()).map(|i| format_ident!("__field_{i}")).collect();
        let values: Vec<_> = (all.iter().zip(&members).zip(&bindings))
            .map(|((field, member), binding)| {
                self.field(&field.ty, binding, variant.constants.contains(member))
            })
            .collect::<Option<_>>()?;
        let (owner, name) = (&item.ident, variant.name.iter());
        let path = quote!(#owner #(::#name)*);
        Some(quote!(#path { #(#members: #bindings),* } => #path { #(#members: #values),* },))
    }

    fn field(&mut self, ty: &Type, binding: &Ident, is_constant: bool) -> Option<TokenStream> {
        let (runtime, item) = (paths::runtime(), &self.input.item);
        let mentions = |name: &str| syntax::mentions(ty, &format_ident!("{name}"));
        let is_text = matches!(ty, Type::Reference(it) if it.mutability.is_none() && syntax::is_one_of(&it.elem, &["str"]));
        if syntax::is_phantom(ty) {
            return Some(quote!(::core::marker::PhantomData));
        }
        if is_text || syntax::is_one_of(ty, syntax::DISCRETE) {
            return Some(quote!(*#binding));
        }
        // Two bounds that differ only in a lifetime would be ambiguous.
        let mixes_lifetimes = mentions("static") && item.generics.lifetimes().next().is_some();
        if mixes_lifetimes || mentions("Self") || syntax::mentions(ty, &item.ident) {
            return None;
        }
        if is_constant && !self.changes(ty) {
            self.bounds.push(quote!(for<'__any> #ty: ::core::clone::Clone));
            return Some(quote!(::core::clone::Clone::clone(#binding)));
        }
        let new = self.renamed(ty);
        let maps = quote!(#runtime::MapField<'__s, __Old, __New, #new>);
        self.bounds.push(quote!(#ty: #maps));
        let value = match is_constant {
            true => quote!(<#ty as #maps>::map_constant(#binding, __keeper)),
            false => quote!(<#ty as #maps>::map_field(#binding, __keeper, __map)),
        };
        Some(one_lifetime(value, self.input))
    }
}

fn new_name(old: &Ident) -> Ident {
    format_ident!("__New{}", old)
}

/// A mapped value borrows from the keeper, so all the type's lifetimes become that one.
fn one_lifetime(tokens: TokenStream, input: &Input) -> TokenStream {
    let is_own =
        |name: &Ident| input.item.generics.lifetimes().any(|it| it.lifetime.ident == *name);
    replaced(tokens, true, &|name| is_own(name).then(|| Ident::new("__s", Span::call_site())))
}

/// Replaces the names of lifetimes, or else the other names that do not follow a `::`.
fn replaced(
    tokens: TokenStream,
    lifetimes: bool,
    new: &dyn Fn(&Ident) -> Option<Ident>,
) -> TokenStream {
    let mut before = String::new();
    let replace = |token: TokenTree| {
        let applies = before.ends_with('\'') == lifetimes && !before.ends_with("::");
        match &token {
            TokenTree::Punct(punct) => before.push(punct.as_char()),
            _ => before.clear(),
        }
        match &token {
            TokenTree::Ident(name) if applies => new(name).map_or(token, Into::into),
            TokenTree::Group(old) => {
                let mut group = Group::new(old.delimiter(), replaced(old.stream(), lifetimes, new));
                group.set_span(old.span());
                group.into()
            }
            _ => token,
        }
    };
    tokens.into_iter().map(replace).collect()
}
