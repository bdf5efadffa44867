//! The types of shadows in a signature, and the bounds that make them exist.

use super::generics::{
    arguments_of, foreign_traits, function_bound, has_float_bound, traits, type_parameters,
};
use super::{Owner, OwnerKind, elision, span_of};
use crate::tree::Lending;
use crate::{names, source, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, Ident, ReturnType, Type, TypeParamBound, WherePredicate, parse_quote};

/// What the types in one signature can refer to.
pub struct Types {
    pub(super) owner: Owner,
    /// The owner's and the function's type and const parameters.
    pub(super) names: Vec<Ident>,
    pub(super) parameters: Vec<(Ident, Vec<TypeParamBound>)>,
    pub scalars: Vec<String>,
    pub(super) extra: Vec<WherePredicate>,
    /// The `where` clauses of the owner and of the function.
    pub(super) clauses: Vec<WherePredicate>,
}

impl Types {
    pub fn new(generics: &Generics, owner: &Owner, extra: &[WherePredicate]) -> Self {
        let parameters = type_parameters(&[&owner.generics, generics], extra);
        let scalars = parameters
            .iter()
            .filter(|(_, bounds)| has_float_bound(bounds))
            .map(|(name, _)| syntax::name(name))
            .collect();
        let names = [arguments_of(&owner.generics), arguments_of(generics)].concat();
        let clauses = [&owner.generics, generics].into_iter().flat_map(|it| &it.where_clause);
        let clauses = clauses.flat_map(|clause| &clause.predicates).chain(extra).cloned().collect();
        Self { owner: owner.clone(), names, parameters, scalars, extra: extra.to_vec(), clauses }
    }

    pub(super) fn bounds_of(&self, ty: &Type) -> Option<&[TypeParamBound]> {
        let Type::Path(path) = ty else { return None };
        self.parameters
            .iter()
            .find(|(name, _)| path.path.is_ident(name))
            .map(|(_, bounds)| &bounds[..])
    }

    /// Whether a parameter is an `impl Into<String>`, a `&mut impl Rng` or the like.
    pub(super) fn is_constant_by_bound(&self, input: &syn::FnArg) -> bool {
        let syn::FnArg::Typed(syn::PatType { ty, .. }) = input else { return false };
        let pointee: &[TypeParamBound] =
            self.bounds_of(syntax::pointee(ty).unwrap_or(ty)).unwrap_or_default();
        let is_device = |it: &syn::PathSegment| {
            let name: String = syntax::name(&it.ident);
            vocabulary::is_device(&name) && !source::is_annotated_trait(&name)
        };
        let is_marker = |it: &syn::PathSegment| {
            ["Sized", "Clone", "Debug", "Send", "Sync"].iter().any(|name| it.ident == name)
        };
        if traits(pointee).any(is_device)
            && traits(pointee).all(|it| is_device(it) || is_marker(it))
        {
            return true;
        }
        let bounds: &[TypeParamBound] = self.bounds_of(ty).unwrap_or_default();
        let conversion = traits(bounds).find(|it| {
            ["AsRef", "AsMut", "Into", "RangeBounds"].iter().any(|name| it.ident == name)
        });
        conversion.is_some_and(has_inert_target) && !has_float_bound(bounds)
    }

    pub(super) fn is_scalar(&self, name: &Ident) -> bool {
        self.scalars.contains(&syntax::name(name))
    }

    pub(super) fn is_float(&self, ty: &Type) -> bool {
        let name: String = ty.to_token_stream().to_string();
        vocabulary::is_float_type(&name) || self.scalars.contains(&name)
    }

    pub(super) fn constants(&self) -> Vec<String> {
        self.names
            .iter()
            .filter(|name| self.parameters.iter().all(|(other, _)| other != *name))
            .map(syntax::name)
            .collect()
    }

    pub(super) fn captures(&self) -> Option<Vec<Ident>> {
        self.parameters.iter().all(|(name, _)| self.is_scalar(name)).then(|| self.names.clone())
    }

    pub(super) fn lending(&self, ty: &Type) -> Lending {
        let by_value = self.bounds_of(ty).filter(|bounds| {
            !traits(*bounds).any(|bound| {
                ["Fn", "Copy", "Float", "Scalar"].iter().any(|name| bound.ident == name)
            })
        });
        by_value.map_or_else(|| super::lending(&self.resolved(ty)), |_| Lending::Parts)
    }

    /// `ty` with `Self` and an impl's associated types written out.
    pub(super) fn resolved(&self, ty: &Type) -> Type {
        /// With the types that are being replaced. Rustc reports one that is defined by itself.
        struct Resolver<'a>(&'a Owner, Vec<Type>);
        impl VisitMut for Resolver<'_> {
            fn visit_type_mut(&mut self, ty: &mut Type) {
                if let Some(known) = self.0.meaning_of(ty).filter(|_| !self.1.contains(ty)) {
                    self.1.push(std::mem::replace(ty, known.clone()));
                    self.visit_type_mut(ty);
                    self.1.pop();
                    return;
                }
                visit_mut::visit_type_mut(self, ty);
            }
        }
        let mut ty = ty.clone();
        Resolver(&self.owner, Vec::new()).visit_type_mut(&mut ty);
        ty
    }

    /// The type parameters that are functions.
    pub(super) fn functions(&self) -> Vec<String> {
        let functions =
            self.parameters.iter().filter(|(_, bounds)| function_bound(bounds).is_some());
        functions.map(|(name, _)| syntax::name(name)).collect()
    }

    /// The type parameters that have a cast of num-traits, each with that function's name.
    pub(super) fn casts(&self) -> Vec<(String, &'static str)> {
        let mut casts: Vec<(String, &str)> =
            self.scalars.iter().map(|name| (name.clone(), "from")).collect();
        for (name, bounds) in &self.parameters {
            let functions = foreign_traits(bounds)
                .into_iter()
                .flat_map(|it| vocabulary::foreign::casts_of(&it));
            casts.extend(functions.map(|function| (syntax::name(name), *function)));
        }
        casts
    }

    pub(super) fn scope(&self) -> source::Scope {
        let known = |name: &Ident| match self.is_scalar(name) {
            true => source::Type::Float(source::Float::Generic),
            false => source::Type::Unknown,
        };
        let mut scope: source::Scope =
            self.names.iter().map(|it| (syntax::name(it), known(it))).collect();
        scope.push(("Self".to_owned(), source::Type::written(&self.owner.self_type, &scope)));
        scope
    }

    /// The type parameters that have an operator, each with that operator's trait. Another `T::add` would be ambiguous.
    pub(super) fn operators(&self) -> Vec<(String, String)> {
        let of_parameter = |(name, bounds): &(Ident, Vec<TypeParamBound>)| {
            let implied = |it: String| -> Vec<String> {
                let like: &str = if vocabulary::is_float_bound(&it) { "Real" } else { &it };
                vocabulary::foreign::operators_of(like)
                    .map(str::to_owned)
                    .chain([it.clone()])
                    .collect()
            };
            let operators = foreign_traits(bounds)
                .into_iter()
                .flat_map(implied)
                .filter(|it| vocabulary::operator_of_trait(it).is_some());
            operators.map(|it| (syntax::name(name), it)).collect::<Vec<_>>()
        };
        self.parameters.iter().flat_map(of_parameter).collect()
    }

    /// Those whose `from` is that of a trait of this crate.
    pub(super) fn converters(&self) -> Vec<String> {
        let converts = |bound: &syn::PathSegment| source::converts(&syntax::name(&bound.ident));
        let declared =
            self.owner.implemented.iter().filter(|_| self.owner.kind == OwnerKind::Trait);
        let this = declared
            .filter_map(|path| path.segments.last())
            .filter(|it| converts(it))
            .map(|_| "Self".to_owned());
        let parameters = self.parameters.iter().filter(|(_, bounds)| traits(bounds).any(converts));
        parameters.map(|(name, _)| syntax::name(name)).chain(this).collect()
    }

    /// Whether one that need not be a float has `Sum` or `Product`.
    pub(super) fn has_totals(&self) -> bool {
        let others = self.parameters.iter().filter(|(name, _)| !self.is_scalar(name));
        others
            .flat_map(|(_, bounds)| foreign_traits(bounds))
            .any(|it| it == "Sum" || it == "Product")
    }

    /// Whether `ty` depends on the type of a closure, which is another in the derivative.
    pub(super) fn holds_function(&self, ty: &Type) -> bool {
        let (names, functions) =
            (syntax::identifiers(self.resolved(ty).to_token_stream()), self.functions());
        names.iter().any(|name| functions.contains(&syntax::name(name)))
    }

    pub fn is_generic(&self, ty: &Type) -> bool {
        syntax::identifiers(ty.to_token_stream())
            .iter()
            .any(|name| name == "Self" || name == "impl" || self.names.contains(name))
    }

    /// The shadow of a function type, or of a parameter that is bound to be one.
    fn function_shadow(&self, ty: &Type) -> Option<TokenStream> {
        let (inputs, output) = match ty {
            Type::FnPtr(pointer) => Some((&pointer.inputs, &pointer.output)),
            Type::ImplTrait(syn::TypeImplTrait { bounds, .. })
            | Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => {
                function_bound(bounds).map(|signature| (&signature.inputs, &signature.output))
            }
            _ => function_bound(self.bounds_of(ty)?)
                .map(|signature| (&signature.inputs, &signature.output)),
        }?;
        let (runtime, inputs) =
            (names::runtime(), inputs.iter().map(|input| self.shadow(&input.ty)));
        let output =
            if let ReturnType::Type(_, ty) = output { self.shadow(ty) } else { quote!(()) };
        let inputs: TokenStream = names::tuple(inputs, span_of(ty));
        Some(quote!(#runtime::Function<#inputs, #output>))
    }

    /// A result may be one of std's iterators too.
    pub(super) fn result_shadow(&self, ty: &Type) -> TokenStream {
        let (runtime, ty) = (names::runtime(), self.resolved(syntax::ungrouped_type(ty)));
        let Type::Path(syn::TypePath { qself: None, path, .. }) = &ty else {
            return self.shadow(&ty);
        };
        let name: String = syntax::segment(path, 0).unwrap_or_default();
        let is_of_std: bool = match syntax::segment(path, 1) {
            Some(module) => ["slice", "vec", "array"].contains(&&*module),
            None => !source::declares_here(source::Declaration::Type, &name),
        };
        match is_of_std && ["Iter", "IterMut", "IntoIter"].contains(&&*name) {
            true => self.shadow(&parse_quote!(#runtime::Iterating<#ty>)),
            false => self.shadow(&ty),
        }
    }

    /// Whether `ty` is like `View<'a, T>`. To name it with `'static` would ask each caller for `T: 'static`.
    fn is_generic_view(&self, ty: &Type) -> bool {
        let names: Vec<Ident> = syntax::identifiers(ty.to_token_stream());
        let may_borrow = |name: &Ident| {
            name == "Self"
                || self.parameters.iter().any(|(it, _)| it == name) && !self.is_scalar(name)
        };
        names.iter().any(may_borrow)
            && names.iter().any(|name| source::is_generic_view(&syntax::name(name)))
    }

    /// A type without a shadow is a constant. That can be told only of one that is not generic.
    pub fn shadow(&self, ty: &Type) -> TokenStream {
        let (runtime, span, mut ty) =
            (names::runtime(), span_of(ty), self.resolved(syntax::ungrouped_type(ty)));
        if let Some(function) = self.function_shadow(&ty) {
            return function;
        }
        match &ty {
            Type::Tuple(tuple) => {
                let parts = tuple.elems.iter().map(|part| self.shadow(part));
                return quote!((#(#parts,)*));
            }
            Type::Never(_) | Type::ImplTrait(_) => return quote!(#runtime::Nil),
            // These need no constant to tell that they have a shadow.
            ty if is_made_of_floats(ty) => {
                let mut ty = ty.clone();
                Lasting(self, "'static").visit_type_mut(&mut ty);
                return quote_spanned!(span=> <#ty as #runtime::Mirror>::Shadow);
            }
            _ => {}
        }
        if let Some((name, Some(inner @ Type::Tuple(parts)))) = syntax::type_head(&ty)
            && (name == "Result" || name == "Option")
            && !parts.elems.is_empty()
        {
            let inner = self.shadow(inner);
            return quote!(#runtime::Maybe<#inner>);
        }
        if self.is_generic_view(&ty) {
            Lasting(self, "'_").visit_type_mut(&mut ty);
            return quote_spanned!(span=> <fn(&()) -> *const (#ty) as #runtime::Borrowing>::Shadow);
        }
        let has_lifetime = elision::has_inner_lifetime(&ty, &self.names);
        Lasting(self, "'static").visit_type_mut(&mut ty);
        let owner = match has_lifetime {
            true => elision::sealed(&ty, &parse_quote!('static)),
            false => ty.to_token_stream(),
        };
        if self.is_generic(&ty) {
            return quote_spanned!(span=> <#owner as #runtime::Mirror>::Shadow);
        }
        quote_spanned!(span=> <#owner as #runtime::ShadowBy<{ #[allow(unused_imports)] use #runtime::NotMirrored as _; 2 * <#runtime::Mirrored<#ty>>::ANSWER as ::core::primitive::u8 + <#runtime::Mirrored<#ty>>::IS_RESULT as ::core::primitive::u8 }>>::Shadow)
    }
}

fn is_made_of_floats(ty: &Type) -> bool {
    match syntax::ungrouped_type(ty) {
        Type::Reference(syn::TypeReference { elem, .. })
        | Type::Slice(syn::TypeSlice { elem, .. }) => is_made_of_floats(elem),
        Type::Path(syn::TypePath { qself: None, path, .. }) => {
            path.get_ident().is_some_and(|name| vocabulary::is_float_type(&syntax::name(name)))
        }
        _ => false,
    }
}

/// Whether a bound like `Into<String>` converts to something without a derivative.
pub(super) fn has_inert_target(bound: &syn::PathSegment) -> bool {
    let target = syntax::identifiers(bound.arguments.to_token_stream());
    target.iter().all(|name| vocabulary::is_inert_type(&syntax::name(name)))
}

/// Rewrites a type into one with the same shadow that names no function type, and only the given lifetime.
struct Lasting<'a>(&'a Types, &'static str);

impl VisitMut for Lasting<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let runtime = names::runtime();
        if let Some(function) = self.0.function_shadow(syntax::ungrouped_type(ty)) {
            *ty = parse_quote!(#runtime::Having<#function>);
            return;
        }
        // A struct that is generic over a function may have a bound that no stand-in meets.
        if let Type::Path(syn::TypePath { path, .. }) = &*ty
            && let Some(last) = path.segments.last()
            && !vocabulary::has_no_lifetime(&syntax::name(&last.ident))
            && syntax::type_arguments(&last.arguments)
                .any(|it| self.0.bounds_of(it).and_then(function_bound).is_some())
        {
            let shadows: Vec<_> =
                syntax::type_arguments(&last.arguments).map(|it| self.0.shadow(it)).collect();
            *ty = parse_quote!(#runtime::Having<<#ty as #runtime::Instance<(#(#shadows,)*)>>::Shadow>);
            return;
        }
        visit_mut::visit_type_mut(self, ty);
        if let Type::Reference(syn::TypeReference { mutability, elem, .. }) = ty {
            let pointer = if mutability.is_some() { quote!(MutTo) } else { quote!(RefTo) };
            *ty = parse_quote!(#runtime::#pointer<#elem>);
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        *lifetime = syn::Lifetime::new(self.1, proc_macro2::Span::call_site());
    }

    /// In the length of an array, what looks like a lifetime is a label.
    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}
