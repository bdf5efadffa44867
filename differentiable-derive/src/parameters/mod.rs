//! The generic parameters of the shadow and the tangent.
//!
//! Both must be `'static`, so they cannot mention the user's type parameters. They are generic over
//! the shadows or tangents of those instead, and their fields use stand-ins that have them.

mod substitution;

use crate::{paths, syntax};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{
    DeriveInput, Generics, Ident, PathArguments, Type, TypeParam, TypeParamBound, WherePredicate,
    parse_quote,
};

/// The bounds that mark a parameter as a float.
const FLOAT_TRAITS: &[&str] = &["Float", "FloatCore", "Real", "RealField", "Scalar"];

pub struct Parameters {
    owner: Ident,
    generics: Generics,
    variables: Vec<Variable>,
    /// Whether a float parameter is passed on as it is, with its bounds.
    keeps_scalars: bool,
}

/// A type parameter, or a type built from one that a stand-in could not take part in.
struct Variable {
    ty: Type,
    name: Ident,
    is_parameter: bool,
}

/// How an impl for the user's type is generic, and what it passes to the shadow or the tangent.
pub struct Binding {
    pub generics: Generics,
    pub arguments: TokenStream,
}

impl Parameters {
    pub fn of_shadow(item: &DeriveInput, fields: &[&Type]) -> Self {
        Self::new(item, fields, false)
    }

    /// A float is its own tangent, so it needs no stand-in. That spares a field `Layer<T>` a
    /// parameter of its own, which would show in the tangent's name and could be private.
    pub fn of_tangent(item: &DeriveInput, fields: &[&Type]) -> Self {
        let plain = Self::new(item, fields, false);
        if plain.variables.iter().all(|variable| variable.is_parameter) {
            return plain;
        }
        Self::new(item, fields, true)
    }

    fn new(item: &DeriveInput, fields: &[&Type], keeps_scalars: bool) -> Self {
        let (owner, generics) = (item.ident.clone(), item.generics.clone());
        let mut this = Self { owner, generics, variables: Vec::new(), keeps_scalars };
        fields.iter().for_each(|ty| this.collect(ty));
        this.variables.sort_by_key(|variable| {
            let position = item.generics.type_params().position(|p| p.ident == variable.name);
            position.unwrap_or(usize::MAX)
        });
        this
    }

    fn collect(&mut self, ty: &Type) {
        let ty = syntax::bare(ty);
        if self.is_owner(ty) || syntax::is_phantom(ty) || self.variable(ty).is_some() {
            return;
        }
        let parameter = syntax::as_ident(ty).filter(|name| self.is_parameter(name));
        if parameter.is_none() && !self.is_opaque(ty) {
            return syntax::children(ty).into_iter().for_each(|child| self.collect(child));
        }
        let name = parameter.cloned().unwrap_or(format_ident!("__Part{}", self.variables.len()));
        self.variables.push(Variable { ty: ty.clone(), name, is_parameter: parameter.is_some() });
    }

    fn is_parameter(&self, name: &Ident) -> bool {
        self.generics.type_params().any(|parameter| parameter.ident == *name)
    }

    fn variable(&self, ty: &Type) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.ty == *syntax::bare(ty))
    }

    /// The parameter of the shadow and the tangent that stands for exactly this type.
    pub fn name_of(&self, ty: &Type) -> Option<&Ident> {
        self.variable(ty).map(|variable| &variable.name)
    }

    /// Whether `ty` is the generic type being derived for, with its own parameters as arguments.
    fn is_owner(&self, ty: &Type) -> bool {
        let Type::Path(path) = ty else { return false };
        let arguments = path.path.segments.last().map(|segment| &segment.arguments);
        let Some(PathArguments::AngleBracketed(arguments)) = arguments else { return false };
        let (arguments, own) = (&arguments.args, self.generics.split_for_impl().1);
        let spelling = |tokens: TokenStream| tokens.to_string().replace([' ', ','], "");
        syntax::is_named(ty, &self.owner)
            && self.generics.type_params().next().is_some()
            && spelling(quote!(<#arguments>)) == spelling(quote!(#own))
    }

    /// Whether `ty` may need more of a parameter than a stand-in offers.
    fn is_opaque(&self, ty: &Type) -> bool {
        let mut used = self.generics.type_params().filter(|p| syntax::mentions(ty, &p.ident));
        match ty {
            Type::Macro(_) => used.next().is_some(),
            Type::Path(path) if path.qself.is_some() => used.next().is_some(),
            Type::Path(path) => {
                let is_taken =
                    syntax::contents(ty, &["Vec", "Option", "Box", "Rc", "Arc", "RefCell"])
                        .is_some()
                        || syntax::contains(ty, &|part| self.is_owner(part));
                path.path.segments.first().is_some_and(|first| self.is_parameter(&first.ident))
                    || (!is_taken && used.any(|parameter| self.is_bounded(parameter)))
            }
            _ => false,
        }
    }

    fn is_bounded(&self, parameter: &TypeParam) -> bool {
        let restricts = |bound: &_| matches!(bound, TypeParamBound::Trait(b) if b.maybe.is_none());
        self.scalar_bounds(&parameter.ident).is_none()
            && (parameter.bounds.iter().any(restricts)
                || syntax::mentions(&self.generics.where_clause, &parameter.ident))
    }

    /// The bounds of a float parameter that is passed on as it is.
    fn scalar_bounds(&self, name: &Ident) -> Option<TokenStream> {
        let parameter =
            self.generics.type_params().find(|p| self.keeps_scalars && p.ident == *name)?;
        let mut bounds: Vec<_> = parameter.bounds.iter().collect();
        for predicate in self.generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            match predicate {
                WherePredicate::Type(on)
                    if on.lifetimes.is_none() && syntax::as_ident(&on.bounded_ty) == Some(name) =>
                {
                    bounds.extend(&on.bounds)
                }
                _ if syntax::mentions(predicate, name) => return None,
                _ => {}
            }
        }
        bounds.retain(|bound| matches!(bound, TypeParamBound::Trait(_)));
        let bounds = quote!(#(#bounds +)*);
        let is_float =
            FLOAT_TRAITS.iter().any(|float| syntax::mentions(&bounds, &format_ident!("{float}")));
        let types = self.generics.type_params().map(|parameter| &parameter.ident);
        let lifetimes = self.generics.lifetimes().map(|parameter| &parameter.lifetime.ident);
        let stands_alone =
            !types.chain(lifetimes).any(|other| other != name && syntax::mentions(&bounds, other));
        let library = paths::library();
        (is_float && stands_alone).then(|| quote! {
            #bounds #library::Scalar + #library::Differentiable<TangentVector = #name> + #library::Tangent
        })
    }

    /// The parameters of the shadow or the tangent, without angle brackets.
    pub fn declared(&self, bound: &TokenStream) -> TokenStream {
        let types = self.variables.iter().map(|Variable { name, .. }| {
            let bound = self.scalar_bounds(name).unwrap_or_else(|| bound.clone());
            quote!(#name: #bound)
        });
        let constants = self.generics.const_params().map(|constant| {
            let (name, ty) = (&constant.ident, &constant.ty);
            quote!(const #name: #ty)
        });
        quote!(#(#types,)* #(#constants,)*)
    }

    /// [`Self::declared`], as arguments.
    pub fn arguments(&self) -> TokenStream {
        self.arguments_with(|variable| variable.name.to_token_stream())
    }

    fn arguments_with(&self, argument: impl Fn(&Variable) -> TokenStream) -> TokenStream {
        let types = self.variables.iter().map(argument);
        let constants = self.generics.const_params().map(|constant| &constant.ident);
        quote!(<#(#types,)* #(#constants,)*>)
    }

    /// The user's generics, with `bound` on each variable, whose `associated` type is passed on.
    /// `kind` is the trait which that type has.
    pub fn bind(
        &self,
        bound: &TokenStream,
        associated: &TokenStream,
        kind: &TokenStream,
    ) -> Binding {
        let mut generics = self.generics.clone();
        for Variable { ty, name, is_parameter } in &self.variables {
            let predicate = if let Some(bounds) = self.scalar_bounds(name) {
                parse_quote!(#ty: #bounds)
            } else if *is_parameter {
                parse_quote!(#ty: #bound)
            } else {
                // The type may be private, so an associated type cannot spell out the projection.
                generics.params.push(parse_quote!(#name: #kind));
                parse_quote!(#ty: #bound<#associated = #name>)
            };
            generics.make_where_clause().predicates.push(predicate);
        }
        let arguments = self.arguments_with(|Variable { name, is_parameter, .. }| {
            if *is_parameter { quote!(<#name as #bound>::#associated) } else { quote!(#name) }
        });
        Binding { generics, arguments }
    }

    /// For the impl of `Instance`: the user's generics with one more for the shadow of each type parameter, those
    /// as a list, and the shadow's arguments.
    pub fn instance(&self) -> Option<(Generics, Vec<Ident>, TokenStream)> {
        let (runtime, mut generics) = (paths::runtime(), self.generics.clone());
        let shadow = |name: &Ident| format_ident!("__ShadowOf{}", name);
        let mut shadows: Vec<Ident> = Vec::new();
        for TypeParam { ident, .. } in self.generics.type_params() {
            let is_used: bool = self.variables.iter().any(|variable| variable.name == *ident);
            let (name, bound) = (shadow(ident), is_used.then(|| quote!(: #runtime::Live)));
            generics.params.push(parse_quote!(#name #bound));
            shadows.push(name);
        }
        for Variable { ty, name, .. } in self.variables.iter().filter(|it| !it.is_parameter) {
            generics.params.push(parse_quote!(#name: #runtime::Live));
            generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(#ty: #runtime::Mirror<Shadow = #name>));
        }
        let arguments = self.arguments_with(|Variable { name, is_parameter, .. }| {
            if *is_parameter { shadow(name).into_token_stream() } else { quote!(#name) }
        });
        (!shadows.is_empty()).then_some((generics, shadows, arguments))
    }

    /// The user's generics, with `bound` of each variable's type on that type.
    pub fn bind_each(&self, bound: impl Fn(&Type) -> TokenStream) -> Generics {
        let mut generics = self.generics.clone();
        for Variable { ty, .. } in &self.variables {
            let bound = bound(ty);
            generics.make_where_clause().predicates.push(parse_quote!(#ty: #bound));
        }
        generics
    }
}
