//! Generic parameters and their bounds.

use crate::source::{self, Declaration};
use crate::syntax;
use quote::format_ident;
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericParam, Generics, Ident, Signature, Type, TypeParamBound, WherePredicate, parse_quote,
};

/// Turns each `impl Trait` parameter into a named one, so that its shadow can be named too. A
/// function's shadow is known from its bound, so that stays as it is.
pub(super) fn name_impl_traits(signature: &mut Signature) {
    struct Namer<'a>(&'a mut Generics);
    impl VisitMut for Namer<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            visit_mut::visit_type_mut(self, ty);
            if let Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) = ty
                && function_bound(&*bounds).is_none()
            {
                let name = format_ident!("Impl{}", self.0.params.len());
                let bounds = bounds
                    .iter()
                    .filter(|bound| !matches!(bound, TypeParamBound::PreciseCapture(_)));
                self.0.params.push(parse_quote!(#name: #(#bounds)+*));
                *ty = parse_quote!(#name);
            }
        }
    }
    signature
        .inputs
        .iter_mut()
        .for_each(|input| Namer(&mut signature.generics).visit_fn_arg_mut(input));
}

/// The last segment of each trait among `bounds`.
pub(super) fn traits<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
) -> impl Iterator<Item = &'a syn::PathSegment> {
    bounds.into_iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(bound) => bound.path.segments.last(),
        _ => None,
    })
}

/// Whether `bounds` make a type a float.
pub(super) fn has_float_bound(bounds: &[TypeParamBound]) -> bool {
    bounds.iter().any(|it| matches!(it, TypeParamBound::Trait(it) if source::is_float_bound(&syntax::segments(&it.path))))
}

/// The names of the other crates' traits among `bounds`, and among the supertraits of this crate's.
pub(super) fn foreign_traits(bounds: &[TypeParamBound]) -> Vec<String> {
    let of_bound = |bound: &TypeParamBound| {
        let TypeParamBound::Trait(bound) = bound else { return Vec::new() };
        let segments: Vec<String> = syntax::segments(&bound.path);
        let name: String = segments.last().cloned().unwrap_or_default();
        if source::is_foreign(&segments) {
            return vec![name];
        }
        source::ancestors(&name)
            .into_iter()
            .filter(|it| !source::declares(Declaration::Trait, it))
            .collect()
    };
    bounds.iter().flat_map(of_bound).collect()
}

/// The signature in an `Fn`, `FnMut` or `FnOnce` among `bounds`.
pub(super) fn function_bound<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
) -> Option<&'a syn::ParenthesizedGenericArguments> {
    traits(bounds).find_map(|segment| match &segment.arguments {
        syn::PathArguments::Parenthesized(signature) => Some(signature),
        _ => None,
    })
}

/// Each type parameter with all its bounds, wherever they are written.
pub(super) fn type_parameters(
    all: &[&Generics],
    extra: &[WherePredicate],
) -> Vec<(Ident, Vec<TypeParamBound>)> {
    let parameters = all.iter().flat_map(|generics| generics.type_params());
    let mut found: Vec<(Ident, Vec<_>)> =
        parameters.map(|p| (p.ident.clone(), p.bounds.iter().cloned().collect())).collect();
    let clauses = all.iter().filter_map(|generics| generics.where_clause.as_ref());
    for predicate in clauses.flat_map(|clause| &clause.predicates).chain(extra) {
        if let WherePredicate::Type(syn::PredicateType {
            bounded_ty: Type::Path(ty), bounds, ..
        }) = predicate
            && let Some((_, known)) = found.iter_mut().find(|(name, _)| ty.path.is_ident(name))
        {
            known.extend(bounds.iter().cloned());
        }
    }
    found
}

/// The names of the type and const parameters, as arguments.
pub fn arguments_of(generics: &Generics) -> Vec<Ident> {
    let name = |parameter: &GenericParam| match parameter {
        GenericParam::Type(parameter) => Some(parameter.ident.clone()),
        GenericParam::Const(parameter) => Some(parameter.ident.clone()),
        GenericParam::Lifetime(_) => None,
    };
    generics.params.iter().filter_map(name).collect()
}

/// `generics`, with more bounds.
pub fn bounded(generics: &Generics, bounds: impl IntoIterator<Item = WherePredicate>) -> Generics {
    let mut generics = generics.clone();
    generics.make_where_clause().predicates.extend(bounds);
    generics
}

/// `ty` with the type parameters of `generics` added to each `use<..>`, which must name them all.
pub(super) fn capturing(ty: &Type, generics: &Generics) -> Type {
    struct Extend<'a>(&'a Generics);
    impl VisitMut for Extend<'_> {
        fn visit_precise_capture_mut(&mut self, capture: &mut syn::PreciseCapture) {
            for parameter in self.0.type_params() {
                let name = syn::CapturedParam::Ident(parameter.ident.clone());
                if !capture.params.iter().any(|named| *named == name) {
                    capture.params.push(name);
                }
            }
        }
    }
    let mut ty = ty.clone();
    Extend(generics).visit_type_mut(&mut ty);
    ty
}
