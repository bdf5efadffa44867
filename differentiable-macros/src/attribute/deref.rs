//! An annotated `Deref` or `DerefMut` must lead to a field. See the runtime's `Projects`.

use super::implementation::unmarked;
use super::{generated, hiding};
use crate::signature::{Owner, Types};
use crate::{names, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Expr, ImplItem, ItemImpl, Member, Result, Stmt, Type};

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
        [Stmt::Expr(value, None)] => field_of(value),
        _ => None,
    };
    let message = "cannot differentiate this `Deref`: write its body as `&self.field`, or move it into an annotated method";
    let key =
        names::key(&syntax::member_name(field.ok_or_else(|| Error::new_spanned(body, message))?));

    // The shadow does not know its value's type, so a generic one is followed for `f64`.
    let (runtime, attributes, this) = (names::runtime(), generated(&block.attrs), &block.self_ty);
    let example = |ty: &dyn ToTokens| hiding::substituted(ty.to_token_stream(), &block.generics);
    let Some(own) = hiding::example(this, &block.generics) else { return Ok(quote!(#block)) };
    let shadow: TokenStream = quote!(<#own as #runtime::Mirror>::Shadow);
    let Some(target) = target else {
        return Ok(
            quote!(#confirmation #block #attributes impl #runtime::ProjectsUniquely<#key> for #own {}),
        );
    };
    let (field, elements): (TokenStream, TokenStream) = match (target, syntax::type_head(target)) {
        (Type::Slice(syn::TypeSlice { elem, .. }), _) => {
            (quote!(#runtime::Vec<#elem>), quote!(#target))
        }
        (Type::Array(syn::TypeArray { elem, .. }), _) => (quote!(#target), quote!([#elem])),
        (_, Some((name, Some(element)))) if name == "Vec" => (quote!(#target), quote!([#element])),
        _ => (quote!(#target), quote!(#target)),
    };
    let part: TokenStream = Types::new(&syn::Generics::default(), &Owner::default(), &[])
        .shadow(&syn::parse2(example(&field))?);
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
        impl #runtime::Projects<#own> for #shadow {
            type Target = #part;
            const OFFSET: ::core::primitive::usize = #runtime::offset_of::<Self, #key, #part>();
        }
    })
}

/// The field that `value` borrows as a whole. Its type tells that such a method is std's.
fn field_of(value: &Expr) -> Option<&Member> {
    let place: &Expr = match syntax::ungrouped(value) {
        Expr::Reference(borrow) => syntax::ungrouped(&borrow.expr),
        Expr::MethodCall(call) if call.method == "as_slice" || call.method == "as_mut_slice" => {
            &call.receiver
        }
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
