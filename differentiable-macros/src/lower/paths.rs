//! What the path of a call names. A method or an operator that is called by its path is written as one.

use super::{Lowerer, desugar};
use crate::source::{self, Declaration};
use crate::{names, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Expr as E, ExprPath, spanned::Spanned};

/// The type or trait before a path's last segment, if that is no module.
pub fn qualifier(path: &ExprPath) -> Option<String> {
    let before = syntax::segment(&path.path, 1);
    match &path.qself {
        Some(qself) => {
            before.or(syntax::type_head(&qself.ty).map(|(name, _)| name)).or(Some("[]".to_owned()))
        }
        None => before.filter(|name| source::is_owner(name)),
    }
}

/// The same for a call. No method of a float takes that many arguments if `f64` is a module.
pub fn owner_of_call(path: &ExprPath, arity: usize) -> Option<String> {
    let expected: Option<usize> =
        syntax::segment(&path.path, 0).and_then(|name| vocabulary::float_arity(&name));
    let is_own = |name: String| source::declares(Declaration::Function, &name);
    let is_miscounted: bool = expected.is_some_and(|it| it != arity)
        && syntax::segment(&path.path, 0).is_some_and(is_own);
    qualifier(path).filter(|owner| !(is_miscounted && vocabulary::is_float_type(owner)))
}

/// Whether `path` is like `Real::sqrt`, in a crate that has a `Real` of its own.
pub fn is_of_own_item(path: &ExprPath) -> bool {
    let segments: Vec<String> = syntax::segments(&path.path);
    let is_own = |owner: String| {
        let is_container: bool = ["Vec", "VecDeque", "Option", "Result"].contains(&&*owner);
        (is_container && source::declares(Declaration::Definition, &owner))
            || vocabulary::foreign::has_float_methods(&owner)
                && [Declaration::Trait, Declaration::Type]
                    .iter()
                    .any(|&how| source::declares(how, &owner))
    };
    qualifier(path).is_some_and(is_own) && !source::is_foreign(&segments[..segments.len() - 1])
}

/// The type before a path's last segment, if its arguments are written and so could settle a literal's.
fn written_owner(path: &ExprPath) -> Option<TokenStream> {
    let owner: Option<&syn::PathSegment> = path.path.segments.iter().nth_back(1);
    match (&path.qself, owner) {
        (Some(syn::QSelf { ty, .. }), _) => Some(quote!(#ty)),
        (None, Some(owner)) if !owner.arguments.is_none() => {
            let segments = path.path.segments.iter().take(path.path.segments.len() - 1);
            let root: &Option<syn::token::PathSep> = &path.path.leading_colon;
            Some(quote!(#root #(#segments)::*))
        }
        _ => None,
    }
}

/// Whether `qualifier::name` seems to be a method of a `Vec`, an `Option` or the like.
fn is_of_container(qualifier: &str, name: &str) -> bool {
    ["Vec", "VecDeque", "Option", "Result"].contains(&qualifier)
        && vocabulary::is_method_path(qualifier, name)
        && !source::declares(Declaration::Definition, qualifier)
}

/// That type, with its arguments left to rustc.
fn container(name: &str) -> TokenStream {
    let (runtime, ty) = (names::runtime(), format_ident!("{name}"));
    match name {
        "Option" => quote!(::core::option::Option<_>),
        "Result" => quote!(::core::result::Result<_, _>),
        _ => quote!(#runtime::#ty<_>),
    }
}

/// The type by which a method of std's that is called by its path borrows its receiver.
fn receiver_type(path: &ExprPath, qualifier: &str, name: &str, first: &E) -> Option<TokenStream> {
    let runtime = names::runtime();
    let owner = match (path.qself.as_ref().map(|it| &*it.ty), qualifier, name) {
        (Some(slice @ syn::Type::Slice(_)), _, _) if name != "from" => quote!(#slice),
        (_, "Vec" | "VecDeque" | "Option" | "Result", _)
            if is_of_container(qualifier, name) && !vocabulary::takes_container(name) =>
        {
            container(qualifier)
        }
        (_, "Rc" | "Arc", "clone") => {
            let pointer = format_ident!("{qualifier}");
            quote!(#runtime::#pointer<_>)
        }
        (_, "f32" | "f64", "clone") => {
            let float = format_ident!("{qualifier}");
            quote!(::core::primitive::#float)
        }
        _ => return None,
    };
    let owner: TokenStream = written_owner(path).unwrap_or(owner);
    match syntax::ungrouped(first) {
        _ if qualifier != "[]" && !vocabulary::changes(name) || vocabulary::only_reads(name) => {
            Some(quote!(&#owner))
        }
        E::Reference(borrow) if borrow.mutability.is_none() => Some(quote!(&#owner)),
        E::Reference(_) => Some(quote!(&mut #owner)),
        _ => (qualifier != "[]").then(|| quote!(&mut #owner)),
    }
}

/// Whether `qualifier::name(a)`, whose derivative is that of `a.name()`, may mean another function than that.
pub(super) fn may_pass_over(qualifier: &str, name: &str) -> bool {
    ["Iterator", "IntoIterator"].contains(&qualifier)
        && source::declares(Declaration::Implemented, qualifier)
        && source::declares(Declaration::InherentFunction, name)
}

/// The trait of the operator that a path like `f64::add` means.
pub fn operator_of_float(qualifier: &str, name: &str) -> Option<&'static str> {
    let is_usual: bool =
        vocabulary::is_float_type(qualifier) && !source::declares(Declaration::TraitFunction, name);
    ["Add", "Sub", "Mul", "Div", "Rem", "Neg"]
        .into_iter()
        .find(|it| is_usual && it.to_lowercase() == name)
}

/// Whether `path` is like `Owner::clone`, where no trait of the crate's has a `clone`.
fn is_usual_clone(path: &ExprPath) -> bool {
    matches!(&syntax::segments(&path.path)[..], [_, name] if name == "clone")
        && path.qself.is_none()
        && !source::declares(Declaration::TraitFunction, "clone")
}

/// Whether `path` is like `Owner::clone`, and seems to mean `<Owner as Clone>::clone`.
pub fn is_clone_of_own_type(path: &ExprPath) -> bool {
    let [owner, name] = &syntax::segments(&path.path)[..] else { return false };
    let is_own = || {
        owner == "Self"
            || (source::declares(Declaration::Definition, owner) && !source::is_generic_type(owner))
    };
    is_usual_clone(path) && is_own() && !source::declares(Declaration::InherentFunction, name)
}

impl Lowerer {
    /// `f64::sin(x)` as `x.sin()`, and `Add::add(a, b)` as `a + b`.
    pub(super) fn as_method_or_operator(
        &self,
        path: &ExprPath,
        qualifier: Option<&str>,
        arguments: &[&E],
    ) -> Option<E> {
        let (qualifier, last, span) = (qualifier?, path.path.segments.last()?, path.span());
        let (name, (first, rest)) = (syntax::name(&last.ident), arguments.split_first()?);
        let bound: Option<&str> = self
            .context
            .operators
            .iter()
            .find(|it| it.0 == qualifier && it.1.to_lowercase() == name.replace('_', ""))
            .map(|it| &*it.1);
        let of_float: Option<&str> = operator_of_float(qualifier, &name);
        if let Some((symbol, _)) =
            vocabulary::operator_of_trait(bound.or(of_float).unwrap_or(qualifier))
                .filter(|(_, method)| *method == name)
        {
            let op: TokenStream = symbol.parse().ok()?;
            let (target, value) = (names::local("target", 0), names::local("operand", 0));
            // The types in the path pick the impl.
            let owner: &syn::PathSegment = path.path.segments.iter().nth_back(1).unwrap_or(last);
            let float: Option<syn::Type> = of_float.map(|_| syn::parse_quote!(#owner));
            let given = [
                path.qself.as_ref().map(|it| &*it.ty).or(float.as_ref()),
                syntax::type_arguments(&owner.arguments).next(),
            ];
            let [this, other]: [TokenStream; 2] =
                given.map(|ty| ty.map_or(quote!(_), |ty| quote!(#ty)));
            let is_typed: bool = given.iter().any(Option::is_some);
            return Some(match rest {
                [] if is_typed => desugar!(span => { let #target: #this = #first; -#target }),
                [] => desugar!(span => -(#first)),
                [right] if symbol.ends_with('=') => {
                    desugar!(span => { let #target: &mut #this = #first; let #value: #other = #right; *#target #op #value })
                }
                [right] if is_typed => {
                    desugar!(span => { let #target: #this = #first; let #value: #other = #right; #target #op #value })
                }
                [right] => desugar!(span => (#first) #op (#right)),
                _ => return None,
            });
        }
        if self.is_scalar(qualifier) && vocabulary::is_method_path("Float", &name) {
            let (runtime, float) = (names::runtime(), format_ident!("{qualifier}"));
            return Some(
                desugar!(span => #runtime::Known::<#float>::known(#first).#last(#(#rest),*)),
            );
        }
        if let (Some(syn::QSelf { ty, .. }), "[]", "try_from") = (&path.qself, qualifier, &*name) {
            return Some(desugar!(span => {
                use ::core::convert::TryInto as _;
                let converted: ::core::result::Result<#ty, _> = (#first).try_into();
                converted
            }));
        }
        if name == "from"
            && rest.is_empty()
            && let Some(converted) = self.as_conversion(path, qualifier, first)
        {
            return Some(converted);
        }
        let is_parameter: bool =
            self.context.scope.iter().any(|it| it.0 == qualifier) && qualifier != "Self";
        if is_clone_of_own_type(path) || (is_parameter && is_usual_clone(path)) {
            let owner: Option<&syn::PathSegment> = path.path.segments.iter().nth_back(1);
            let receiver: syn::Ident = names::local("coerced", 0);
            return Some(desugar!(span => { let #receiver: &#owner = #first; #receiver.#last() }));
        }
        // The method of that name could be an inherent one.
        if let ("Clone", "clone") | ("Into", "into") | ("ToPrimitive", "to_f32" | "to_f64") =
            (qualifier, &*name)
        {
            let method = format_ident!("{name}_by_trait", span = last.ident.span());
            let (receiver, borrow) =
                (names::local("coerced", 0), (name != "into").then(|| quote!(&)));
            let call: E = match &path.qself {
                Some(syn::QSelf { ty, .. }) => {
                    desugar!(span => { let #receiver: #borrow #ty = #first; #receiver.#method(#(#rest),*) })
                }
                None => desugar!(span => (#first).#method(#(#rest),*)),
            };
            let owner: &syn::PathSegment = path.path.segments.iter().nth_back(1)?;
            let converted: syn::Ident = names::local("converted", 0);
            return Some(match syntax::type_arguments(&owner.arguments).next() {
                Some(ty) => desugar!(span => { let #converted: #ty = #call; #converted }),
                None => call,
            });
        }
        // The path coerces its first argument, where a method could be that of what refers to it.
        if let Some(ty) = receiver_type(path, qualifier, &name, first) {
            let receiver = names::local("coerced", 0);
            return Some(
                desugar!(span => { let #receiver: #ty = #first; #receiver.#last(#(#rest),*) }),
            );
        }
        // A slice or an array has few functions that are not methods.
        let is_method: bool = name != "from"
            && !source::declares(Declaration::TraitFunction, &name)
            && path.qself.iter().all(|it| {
                matches!(syntax::ungrouped_type(&it.ty), syn::Type::Slice(_) | syn::Type::Array(_))
            });
        let is_usual: bool = vocabulary::is_method_path(qualifier, &name) && !is_of_own_item(path);
        // Before edition 2021, the method `into_iter` would borrow an array.
        let mut method: syn::PathSegment = last.clone();
        if name == "into_iter" {
            method.ident.set_span(names::generated(method.ident.span()));
        }
        let runtime: TokenStream = names::runtime();
        let receiver: TokenStream = match (written_owner(path), syntax::ungrouped(first)) {
            (Some(ty), E::Reference(syn::ExprReference { mutability, .. }))
                if !ty.to_string().starts_with('&') =>
            {
                quote!(#runtime::Known::<&#mutability #ty>::known(#first))
            }
            (Some(ty), _) => quote!(#runtime::Known::<#ty>::known(#first)),
            (None, _) => quote!((#first)),
        };
        ((qualifier == "[]" && is_method) || is_usual)
            .then(|| desugar!(span => #receiver.#method(#(#rest),*)))
    }

    /// `<B as From<A>>::from(a)` as `Into::into(a)`, whose rule a bound on `A` can have.
    fn as_conversion(&self, path: &ExprPath, qualifier: &str, value: &E) -> Option<E> {
        let (runtime, span, owner) =
            (names::runtime(), path.span(), path.path.segments.iter().nth_back(1)?);
        let target: TokenStream = match &path.qself {
            _ if self.context.conversions.iter().any(|it| it == qualifier)
                && !self.context.converters.iter().any(|it| it == qualifier) =>
            {
                quote!(#owner)
            }
            _ if qualifier != "From" || source::declares(Declaration::Trait, qualifier) => {
                return None;
            }
            Some(syn::QSelf { ty, .. }) => quote!(#ty),
            None => quote!(_),
        };
        let source: TokenStream =
            syntax::type_arguments(&owner.arguments).next().map_or(quote!(_), |ty| quote!(#ty));
        let converted: syn::Ident = names::local("converted", 0);
        Some(desugar!(span => {
            let #converted: #target = #runtime::Known::<#source>::known(#value).into_by_trait();
            #converted
        }))
    }
}
