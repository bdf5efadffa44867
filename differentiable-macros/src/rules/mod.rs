//! `#[rules]`, with which the runtime crate declares the derivatives of other people's functions.
//!
//! A rule is written under the name of the function that it stands for, and the attribute gives it its
//! hidden name and its marker. In its full form it has a `Mode`, and takes the tape and the tuple of
//! shadows first. The rule of a method may have the method's own signature instead: see [`plain`].
//!
//! - On `impl Name<..> for Type`, it also declares the trait `Name`, with any `supertraits = ..`.
//! - On an inherent impl of the float wrapper, `markers = Name` names a trait for the markers.
//! - On `impl Associated<Owner>`, the rules are those of `Owner::name(..)`, and take no `self`.
//! - On a free function, it makes a companion of that name.
//!
//! `#[result(SameItems)]` or `#[result(OpaqueResult)]` on a rule says that its result has another
//! type than the function's, and a path there names another relation between the two. In an impl,
//! `use<>` in a rule's result stands for all the parameters that Rust demands there, which leaves out
//! the lifetimes.

mod plain;
mod shadows;

use crate::{names, vocabulary};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{FnArg, ImplItem, ImplItemFn, Item, ItemFn, ItemImpl, Result, Signature, parse_quote};

pub fn expand(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    match syn::parse2(item)? {
        Item::Impl(block) if block.trait_.is_some() => {
            let supertraits: TokenStream = arguments.into_iter().skip(2).collect();
            Ok(extension_trait(plain::complete(block)?, &supertraits))
        }
        Item::Impl(block) if arguments.is_empty() => Ok(associated_functions(block)),
        Item::Impl(block) => {
            Ok(float_methods(&syn::parse2::<syn::MetaNameValue>(arguments)?.value, block))
        }
        Item::Fn(function) => Ok(companion(function)),
        other => Err(syn::Error::new_spanned(other, "`#[rules]` goes on an `impl` or a function")),
    }
}

/// Takes `#[result(..)]` off a rule.
fn take_result(attributes: &mut Vec<syn::Attribute>) -> TokenStream {
    let position = attributes.iter().position(|attribute| attribute.path().is_ident("result"));
    let result: Option<syn::Path> = position.and_then(|at| attributes.remove(at).parse_args().ok());
    match result.unwrap_or_else(|| parse_quote!(SameResult)) {
        name if name.get_ident().is_some() => quote!(crate::runtime::#name),
        path => quote!(#path),
    }
}

/// Renames a rule, and returns the name of its marker.
fn rename(rule: &mut ImplItemFn) -> syn::Ident {
    let arity = rule.sig.inputs.len().saturating_sub(2);
    let marker = names::marker(&rule.sig.ident, arity);
    let name = if rule.sig.receiver().is_some() { names::rule } else { names::path_rule };
    rule.sig.ident = name(&rule.sig.ident, arity);
    let inline = take_inline(&mut rule.attrs);
    rule.attrs.push(inline);
    marker
}

/// Takes a rule's `#[inline(..)]` off it, or else gives the default.
fn take_inline(attributes: &mut Vec<syn::Attribute>) -> syn::Attribute {
    let position = attributes.iter().position(|attribute| attribute.path().is_ident("inline"));
    position.map_or_else(|| parse_quote!(#[inline]), |at| attributes.remove(at))
}

fn rules_of(block: &mut ItemImpl) -> impl Iterator<Item = &mut ImplItemFn> {
    block
        .items
        .iter_mut()
        .filter_map(|item| if let ImplItem::Fn(rule) = item { Some(rule) } else { None })
}

/// A trait's methods cannot have patterns as parameters.
fn declaration(signature: &Signature) -> Signature {
    let mut signature = signature.clone();
    for input in &mut signature.inputs {
        match input {
            FnArg::Typed(typed) => *typed.pat = parse_quote!(_),
            FnArg::Receiver(receiver) => receiver.mutability = None,
        }
    }
    signature
}

/// Fills in `use<>` with `outer` and the rule's own parameters.
fn capture(signature: &mut Signature, outer: &[syn::Ident]) {
    struct Fill(Vec<syn::Ident>);
    impl VisitMut for Fill {
        fn visit_precise_capture_mut(&mut self, capture: &mut syn::PreciseCapture) {
            if capture.params.is_empty() {
                capture.params.extend(self.0.iter().cloned().map(syn::CapturedParam::Ident));
            }
        }
    }
    let names = [outer, &parameters(&signature.generics)].concat();
    Fill(names).visit_return_type_mut(&mut signature.output);
}

fn parameters(generics: &syn::Generics) -> Vec<syn::Ident> {
    let types = generics.type_params().map(|parameter| &parameter.ident);
    types.chain(generics.const_params().map(|parameter| &parameter.ident)).cloned().collect()
}

/// Whether the rules of a type take their receivers just as its methods do. Those of an iterator or of
/// any other type parameter do not, as a pointer to it has the methods too.
fn is_exact(ty: &syn::Type) -> bool {
    const TYPES: &str = "bool BTreeMap ChunksExact ChunksExactMut Entry HashMap Matrix OccupiedEntry \
        Option Result VacantEntry Vec VecDeque Vector";
    let is_listed = |(head, _): (String, _)| TYPES.split_whitespace().any(|name| head == name);
    let ty = crate::syntax::ungrouped_type(ty);
    matches!(ty, syn::Type::Slice(_) | syn::Type::Array(_))
        || crate::syntax::type_head(ty).is_some_and(is_listed)
}

/// Where rustc finds the method that a rule stands for.
fn place(rule: &Signature) -> TokenStream {
    match rule.ident.to_string().as_str() {
        "len" | "is_empty" => quote!(AlsoOnVec),
        // References, boxes, vectors or arrays have these as their own.
        "add" | "sub" | "mul" | "div" | "rem" | "neg" | "to_owned" | "try_into" | "into_iter"
        | "into_vec" | "as_slice" | "as_mut_slice" => quote!(Anywhere),
        _ => quote!(AsRule),
    }
}

fn extension_trait(mut block: ItemImpl, supertraits: &TokenStream) -> TokenStream {
    let mut declarations = Vec::new();
    let outer = parameters(&block.generics);
    let path = block.trait_.as_ref().map(|(path, _)| path.clone());
    let named = crate::syntax::identifiers(quote!(#path));
    let own = outer.iter().filter(|name| named.contains(name)).cloned();
    let in_trait: Vec<syn::Ident> = [format_ident!("Self")].into_iter().chain(own).collect();
    // A bound of the runtime's is asked of a type parameter, and not of a pointer to it.
    let is_bound: bool = quote!(#path).to_string().ends_with("Bound");
    let is_exact: bool = is_bound || is_exact(&block.self_ty);
    for rule in rules_of(&mut block) {
        let place = if is_exact { place(&rule.sig) } else { quote!(Anywhere) };
        let (result, marker) = (take_result(&mut rule.attrs), rename(rule));
        let mut signature = declaration(&rule.sig);
        capture(&mut signature, &in_trait);
        capture(&mut rule.sig, &outer);
        let docs = rule.attrs.iter().filter(|attribute| attribute.path().is_ident("doc"));
        declarations.push(quote!(#(#docs)* #signature;));
        if let Some(receiver) = rule.sig.receiver() {
            let access = crate::signature::access(receiver);
            let found = quote!(crate::runtime::Found<crate::runtime::#access, #result, crate::runtime::#place>);
            declarations.push(quote!(fn #marker(&self) -> #found { crate::runtime::Found::NEW }));
        }
    }
    let name = path.as_ref().and_then(|path| path.segments.last()).map(|segment| &segment.ident);
    let generics = block.generics.params.iter().filter(|parameter| match parameter {
        syn::GenericParam::Type(parameter) => named.contains(&parameter.ident),
        syn::GenericParam::Const(parameter) => named.contains(&parameter.ident),
        syn::GenericParam::Lifetime(parameter) => named.contains(&parameter.lifetime.ident),
    });
    let attributes = &block.attrs;
    quote! {
        #(#attributes)*
        #[allow(clippy::type_complexity)]
        pub trait #name<#(#generics),*>: #supertraits { #(#declarations)* }
        #[allow(clippy::type_complexity)]
        #block
    }
}

/// The markers take `self`, so that they win over those of a user's trait, as std's methods do. A type parameter
/// lacks the methods that are only on the primitives, and may have their names from another bound.
fn float_methods(markers: &syn::Expr, mut block: ItemImpl) -> TokenStream {
    let [mut of_all, mut of_primitives]: [TokenStream; 2] = Default::default();
    for rule in rules_of(&mut block) {
        rule.vis = parse_quote!(pub);
        let is_of_all: bool = !vocabulary::is_only_on_primitives(&rule.sig.ident.to_string());
        let (place, name) = (place(&rule.sig), rename(rule));
        if is_of_all { &mut of_all } else { &mut of_primitives }.extend(quote! {
            fn #name(self) -> crate::runtime::Found<crate::runtime::ByNumber, crate::runtime::SameResult, crate::runtime::#place> { crate::runtime::Found::NEW }
        });
    }
    let primitive: syn::Ident = format_ident!("Primitive{}", quote!(#markers).to_string());
    quote! {
        pub trait #markers: Sized { #of_all }
        impl<T: crate::Scalar> #markers for T {}
        pub trait #primitive: Sized { #of_primitives }
        impl<T: crate::Scalar + crate::engine::BuiltIn> #primitive for T {}
        #[allow(clippy::type_complexity)]
        #block
    }
}

fn associated_functions(mut block: ItemImpl) -> TokenStream {
    let outer = parameters(&block.generics);
    let is_on_floats: bool = *block.self_ty == parse_quote!(Associated<T>);
    let markers: Vec<ImplItem> = rules_of(&mut block)
        .map(|rule| {
            let arity = rule.sig.inputs.len().saturating_sub(2);
            let marker = names::foreign_marker(&rule.sig.ident, arity);
            let result = take_result(&mut rule.attrs);
            let is_primitive: bool = is_on_floats && vocabulary::is_only_on_primitives(&rule.sig.ident.to_string());
            let bound = is_primitive.then(|| quote!(where T: crate::engine::BuiltIn));
            rename(rule);
            capture(&mut rule.sig, &outer);
            rule.sig.inputs.insert(0, parse_quote!(self));
            rule.vis = parse_quote!(pub);
            parse_quote! {
                pub fn #marker(self) -> crate::runtime::Found<crate::runtime::ByOwner, #result> #bound {
                    crate::runtime::Found::NEW
                }
            }
        })
        .collect();
    block.items.extend(markers);
    quote!(#[allow(clippy::type_complexity, clippy::too_many_arguments)] #block)
}

fn companion(mut function: ItemFn) -> TokenStream {
    let (result, inline) = (take_result(&mut function.attrs), take_inline(&mut function.attrs));
    let name = std::mem::replace(&mut function.sig.ident, parse_quote!(__rule));
    let attributes = std::mem::take(&mut function.attrs);
    function.sig.inputs.insert(0, parse_quote!(self));
    function.vis = parse_quote!(pub);
    quote! {
        #(#attributes)*
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy)]
        pub struct #name;
        impl #name {
            pub fn __marker(self) -> crate::runtime::Found<crate::runtime::ByRef, #result> {
                crate::runtime::Found::NEW
            }
            #inline
            #[allow(clippy::type_complexity)]
            #function
        }
    }
}
