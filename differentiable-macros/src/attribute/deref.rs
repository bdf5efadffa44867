//! An annotated `Deref` or `DerefMut` must lead to a field. See the runtime's `Projects`.

use super::implementation::unmarked;
use super::{generated, hiding};
use crate::signature::{Owner, Types};
use crate::{names, source, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Expr, GenericParam, Generics, ImplItem, ItemImpl, Member, Result, Stmt, Type};

pub(super) fn expand(
    block: ItemImpl,
    owner: &Owner,
    confirmation: Option<TokenStream>,
) -> Result<TokenStream> {
    let (block, target) =
        (unmarked(block), owner.associated.first().map(|(_, ty)| syntax::ungrouped_type(ty)));
    let is_inert = |ty: &Type| {
        syntax::identifiers(ty.to_token_stream())
            .iter()
            .all(|it| vocabulary::is_inert_type(&syntax::name(it)))
    };
    let body = block
        .items
        .iter()
        .find_map(|it| if let ImplItem::Fn(it) = it { Some(&it.block) } else { None });
    let Some(body) = body.filter(|_| !target.is_some_and(is_inert)) else {
        return Ok(quote!(#block));
    };
    let field: Option<&Member> = match &body.stmts[..] {
        [Stmt::Expr(value, None)] => field_of(value, matches!(target, None | Some(Type::Slice(_)))),
        _ => None,
    };
    let message = "cannot differentiate this `Deref`: write its body as `&self.field`, or move it into an annotated method";
    let field: String =
        syntax::member_name(field.ok_or_else(|| Error::new_spanned(body, message))?);
    // `Pair<u8>` and `Pair<u16>` have one shadow.
    if let Some((name, Some(_))) = syntax::type_head(&block.self_ty)
        && source::has_further_plain_impl(&name, "Deref")
    {
        let message = "cannot differentiate this `Deref`, as its type has another for other arguments: move it into an annotated method";
        return Err(Error::new_spanned(&block.self_ty, message));
    }
    let (runtime, attributes, this, key) =
        (names::runtime(), generated(&block.attrs), &block.self_ty, names::key(&field));
    let Some(own) = hiding::example(this, &block.generics) else { return Ok(quote!(#block)) };
    let Some(target) = target else {
        return Ok(
            quote!(#confirmation #block #attributes impl #runtime::ProjectsUniquely<#key> for #own {}),
        );
    };
    let (part, elements): (TokenStream, TokenStream) = match (target, syntax::type_head(target)) {
        (Type::Slice(syn::TypeSlice { elem, .. }), _) => {
            (declared_type(this, &field).unwrap_or(quote!(#runtime::Vec<#elem>)), quote!(#target))
        }
        (Type::Array(syn::TypeArray { elem, .. }), _) => (quote!(#target), quote!([#elem])),
        (_, Some((name, Some(element)))) if name == "Vec" => (quote!(#target), quote!([#element])),
        _ => (quote!(#target), quote!(#target)),
    };
    let is_own = |(name, _): (String, Option<&Type>)| {
        source::declares(source::Declaration::Definition, &name)
    };
    if matches!(target, Type::Slice(_))
        && syntax::type_head(&syn::parse2(part.clone())?).is_some_and(is_own)
    {
        let message = "cannot differentiate a `Deref` to a slice whose field is no `Vec`, array or slice: move it into an annotated method";
        return Err(Error::new_spanned(target, message));
    }
    let offset: TokenStream = if matches!(target, Type::Slice(_)) {
        quote!(offset_of_elements)
    } else {
        quote!(offset_of)
    };
    let (generics, owner, part) = by_shadows(this, &part, &block.generics)?;
    let (parameters, _, bounds) = block.generics.split_for_impl();
    let writes_agree: TokenStream = names::code!(block.impl_token.span =>
        use #runtime::NotUniquely as _;
        ::core::assert!(
            !<#runtime::Uniquely<#own, #key>>::WRITES || <#runtime::Uniquely<#own, #key>>::PROJECTS,
            "cannot differentiate this `Deref` unless its `DerefMut` has `#[differentiable]` too, and leads to the same field"
        );
    );
    Ok(quote! {
        #attributes
        const _: () = { #writes_agree };
        #confirmation
        #block
        #attributes
        impl #parameters #runtime::Dereferences for #this #bounds {
            type Elements = #elements;
        }
        #attributes
        impl #generics #runtime::Projects<#owner> for <#owner as #runtime::Mirror>::Shadow {
            type Target = #part;
            const OFFSET: ::core::primitive::usize = #runtime::#offset::<Self, #key, #part>();
        }
    })
}

/// The type that the source gives to a field of `this`, if it names its parameters as `this` does.
fn declared_type(this: &Type, field: &str) -> Option<TokenStream> {
    let (ty, parameters) = source::field_type(&syntax::type_head(this)?.0, field)?;
    let given: Vec<String> = syntax::identifiers(quote!(#this)).iter().map(syntax::name).collect();
    given.ends_with(&parameters).then(|| ty.parse().ok())?
}

/// The parameters of an impl for the shadow of `this`, the type whose shadow that is, and the shadow of its `part`.
///
/// A shadow does not know its value's type. So a type parameter gives way to one with just that shadow, or if it has
/// bounds, to `f64`.
fn by_shadows(
    this: &Type,
    part: &TokenStream,
    generics: &Generics,
) -> Result<(TokenStream, TokenStream, TokenStream)> {
    let runtime: TokenStream = names::runtime();
    let is_free = |it: &&syn::TypeParam| {
        let is_copy =
            |bound: &syn::TypeParamBound| ["Copy", "Clone"].contains(&&*quote!(#bound).to_string());
        generics.where_clause.is_none() && it.bounds.iter().all(is_copy)
    };
    let free: Vec<&syn::Ident> =
        generics.type_params().filter(is_free).map(|it| &it.ident).collect();
    let is_settled = |it: &&GenericParam| match it {
        GenericParam::Type(it) => !free.contains(&&it.ident),
        other => matches!(other, GenericParam::Lifetime(_)),
    };
    let settled = Generics {
        params: generics.params.iter().filter(is_settled).cloned().collect(),
        ..Generics::default()
    };
    let example = |ty: TokenStream| {
        let having =
            |word: &syn::Ident| free.contains(&word).then(|| quote!(#runtime::Having<#word>));
        syntax::replaced(hiding::substituted(ty, &settled), &having)
    };
    let constants = generics.const_params();
    let open: Generics = syn::parse_quote!(<#(#free: #runtime::Live,)* #(#constants),*>);
    let shadow: TokenStream =
        Types::new(&open, &Owner::default(), &[]).shadow(&syn::parse2(example(part.clone()))?);
    Ok((quote!(#open), example(quote!(#this)), shadow))
}

/// The field that `value` borrows as a whole. Its type tells that such a method is std's.
fn field_of(value: &Expr, is_slice: bool) -> Option<&Member> {
    let place: &Expr = match syntax::ungrouped(value) {
        Expr::Reference(borrow) => syntax::ungrouped(&borrow.expr),
        Expr::MethodCall(call) if call.method == "as_slice" || call.method == "as_mut_slice" => {
            &call.receiver
        }
        // It is a reference itself.
        place @ Expr::Field(_) if is_slice => place,
        _ => return None,
    };
    let whole: &Expr = match place {
        Expr::Index(part) if matches!(&*part.index, Expr::Range(it) if it.start.is_none() && it.end.is_none()) => {
            &part.expr
        }
        other => other,
    };
    match whole {
        Expr::Field(field) if matches!(&*field.base, Expr::Path(it) if it.path.is_ident("self")) => {
            Some(&field.member)
        }
        _ => None,
    }
}
