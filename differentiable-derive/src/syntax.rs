//! What can be told about a type from its spelling.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{GenericArgument, Ident, PathArguments, Type};

pub const FLOATS: &[&str] = &["f32", "f64"];
pub const DISCRETE: &[&str] = &[
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize", "bool",
];

/// The type without parentheses, or the invisible ones that `macro_rules!` adds.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

pub fn as_ident(ty: &Type) -> Option<&Ident> {
    match bare(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

pub fn is_one_of(ty: &Type, names: &[&str]) -> bool {
    as_ident(ty).is_some_and(|ident| names.iter().any(|name| ident == name))
}

pub fn is_primitive(ty: &Type) -> bool {
    is_one_of(ty, FLOATS) || is_discrete(ty)
}

pub fn is_discrete(ty: &Type) -> bool {
    is_one_of(ty, DISCRETE)
}

/// The `T` of `Name<T>`, if `Name` is one of `names`.
pub fn contents<'a>(ty: &'a Type, names: &[&str]) -> Option<&'a Type> {
    let Type::Path(path) = bare(ty) else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(inner) if names.iter().any(|name| last.ident == name) => Some(inner),
        _ => None,
    }
}

/// The types that are written directly inside `ty`.
pub fn children(ty: &Type) -> Vec<&Type> {
    struct Children<'a>(Vec<&'a Type>);
    impl<'a> Visit<'a> for Children<'a> {
        fn visit_type(&mut self, child: &'a Type) {
            self.0.push(child);
        }
    }
    let mut children = Children(Vec::new());
    visit::visit_type(&mut children, ty);
    children.0
}

/// Whether `test` holds for `ty` or any type inside it.
pub fn contains(ty: &Type, test: &impl Fn(&Type) -> bool) -> bool {
    test(ty) || children(ty).into_iter().any(|child| contains(child, test))
}

/// Whether `ty` is the type `name` of the current module, with any arguments.
pub fn is_named(ty: &Type, name: &Ident) -> bool {
    let Type::Path(path) = ty else { return false };
    let mut segments = path.path.segments.iter().skip_while(|segment| segment.ident == "self");
    path.qself.is_none()
        && path.path.leading_colon.is_none()
        && segments.next().is_some_and(|segment| segment.ident == *name)
        && segments.next().is_none()
}

pub fn mentions(syntax: &impl ToTokens, name: &Ident) -> bool {
    syntax.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(&group.stream(), name),
        _ => false,
    })
}

pub fn replace_self(tokens: TokenStream, replacement: &TokenStream) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => replacement.clone(),
        TokenTree::Group(old) => {
            let mut new = Group::new(old.delimiter(), replace_self(old.stream(), replacement));
            new.set_span(old.span());
            new.into_token_stream()
        }
        other => other.into(),
    };
    tokens.into_iter().map(replace).collect()
}

pub fn is_phantom(ty: &Type) -> bool {
    contents(ty, &["PhantomData"]).is_some()
}
