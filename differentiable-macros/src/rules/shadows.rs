//! The shadows in the signature of another crate's method.
//!
//! Only functions and the type parameters that are bound by `Mirror` have derivatives. Whatever mentions
//! none of them is a constant, as a map's key is, and so is a parameter that is marked `#[no_derivative]`.

use crate::signature::{Owner, arguments};
use crate::{names, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{FnArg, Generics, PathArguments, ReceiverKind, ReturnType, Type, parse_quote};

pub struct Shadows<'a> {
    self_type: Option<&'a Type>,
    parameters: Vec<syn::TypeParam>,
}

impl<'a> Shadows<'a> {
    pub fn new(owner: &'a Owner, generics: &Generics) -> Self {
        let parameters = owner.generics.type_params().chain(generics.type_params());
        Self { self_type: owner.self_type.as_ref(), parameters: parameters.cloned().collect() }
    }

    /// Also marks the parameter if it is a constant.
    pub fn parameter(&self, input: &mut FnArg) -> TokenStream {
        let runtime: TokenStream = names::runtime();
        match input {
            FnArg::Receiver(receiver) => self.of(&match &receiver.kind {
                ReceiverKind::Reference(_, _, mutable) => parse_quote!(&#mutable Self),
                _ => parse_quote!(Self),
            }),
            FnArg::Typed(syn::PatType { attrs, ty, .. }) => {
                let is_marked: bool = arguments::take(attrs, "no_derivative").is_some();
                if self.varies(ty) && !is_marked {
                    return self.of(ty);
                }
                attrs.push(parse_quote!(#[no_derivative]));
                quote!(#runtime::Nil)
            }
        }
    }

    pub fn result(&self, output: &ReturnType) -> TokenStream {
        if let ReturnType::Type(_, ty) = output { self.of(ty) } else { quote!(()) }
    }

    fn varies(&self, ty: &Type) -> bool {
        let mentions = |tokens: &dyn ToTokens, word: &str| {
            syntax::identifiers(tokens.to_token_stream()).iter().any(|name| name == word)
        };
        let mut mirrored = self.parameters.iter().filter(|it| mentions(&it.bounds, "Mirror"));
        mentions(ty, "Self")
            || self.function(ty).is_some()
            || mirrored.any(|it| mentions(ty, &it.ident.to_string()))
    }

    /// The signature of `impl Fn(..) -> ..`, or of a type parameter with such a bound.
    fn function<'t>(&'t self, ty: &'t Type) -> Option<&'t syn::ParenthesizedGenericArguments> {
        let bounds = match syntax::ungrouped_type(ty) {
            Type::ImplTrait(opaque) => &opaque.bounds,
            Type::Path(ty) => {
                &self.parameters.iter().find(|it| ty.path.is_ident(&it.ident))?.bounds
            }
            _ => return None,
        };
        let syn::TypeParamBound::Trait(bound) = bounds.first()? else { return None };
        match &bound.path.segments.last()?.arguments {
            PathArguments::Parenthesized(signature) => Some(signature),
            _ => None,
        }
    }

    fn of(&self, ty: &Type) -> TokenStream {
        let (runtime, ty) = (names::runtime(), syntax::ungrouped_type(ty));
        let (head, first) = syntax::type_head(ty).unwrap_or_default();
        match (ty, &*head, first.or(self.self_type)) {
            (Type::Tuple(tuple), ..) => {
                let parts = tuple.elems.iter().map(|part| self.of(part));
                quote!((#(#parts,)*))
            }
            _ if vocabulary::is_integer_type(&head) => quote!(()),
            _ if !self.varies(ty) => quote!(#runtime::Nil),
            (Type::Reference(syn::TypeReference { mutability, elem, .. }), ..) => {
                let pointer = if mutability.is_some() { quote!(Mut) } else { quote!(Ref) };
                let pointee: TokenStream = self.of(elem);
                quote!(#runtime::#pointer<#pointee>)
            }
            (_, "Option" | "Result", Some(item)) => {
                let item: TokenStream = self.of(item);
                quote!(#runtime::Maybe<#item>)
            }
            (_, "Self", Some(owner)) => self.of(owner),
            _ if let Some(function) = self.function(ty) => {
                let inputs = function.inputs.iter().map(|input| self.of(&input.ty));
                let output: TokenStream = self.result(&function.output);
                quote!(#runtime::Function<(#(#inputs,)*), #output>)
            }
            _ => quote!(<#ty as #runtime::Mirror>::Shadow),
        }
    }
}
