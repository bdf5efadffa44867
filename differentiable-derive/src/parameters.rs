//! The generic parameters of the shadow and the tangent.
//!
//! Both must be `'static`, so they cannot mention the user's type parameters. They are generic over
//! the shadows or tangents of those instead, and their fields use stand-ins that have them.

use crate::syntax;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    DeriveInput, Expr, GenericArgument, GenericParam, Generics, Ident, Lifetime, PathArguments,
    Type, TypeParam, TypeParamBound, parse_quote,
};

pub struct Parameters {
    owner: Ident,
    generics: Generics,
    variables: Vec<Variable>,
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
    pub fn new<'a>(item: &DeriveInput, fields: impl Iterator<Item = &'a Type>) -> Self {
        let (owner, generics) = (item.ident.clone(), item.generics.clone());
        let mut this = Self { owner, generics, variables: Vec::new() };
        fields.for_each(|ty| this.collect(ty));
        this.variables.sort_by_key(|variable| {
            let position = item.generics.type_params().position(|p| p.ident == variable.name);
            position.unwrap_or(usize::MAX)
        });
        this
    }

    fn collect(&mut self, ty: &Type) {
        let ty = syntax::bare(ty);
        if self.is_owner(ty) || is_phantom(ty) || self.variable(ty).is_some() {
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
                let is_open = syntax::contents(ty, &["Vec", "Option", "Box", "Rc", "Arc"])
                    .is_some()
                    || syntax::contains(ty, &|part| self.is_owner(part));
                path.path.segments.first().is_some_and(|first| self.is_parameter(&first.ident))
                    || (!is_open && used.any(|parameter| self.is_bounded(parameter)))
            }
            _ => false,
        }
    }

    fn is_bounded(&self, parameter: &TypeParam) -> bool {
        let restricts = |bound: &_| matches!(bound, TypeParamBound::Trait(b) if b.maybe.is_none());
        parameter.bounds.iter().any(restricts)
            || syntax::mentions(&self.generics.where_clause, &parameter.ident)
    }

    /// The parameters of the shadow or the tangent, without angle brackets.
    pub fn declared(&self, bound: &TokenStream) -> TokenStream {
        let names = self.variables.iter().map(|variable| &variable.name);
        let constants = self.generics.const_params().map(|constant| {
            let (name, ty) = (&constant.ident, &constant.ty);
            quote!(const #name: #ty)
        });
        quote!(#(#names: #bound,)* #(#constants,)*)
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
            let predicate = if *is_parameter {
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

    /// The user's generics, with `bound` of each variable's type on that type.
    pub fn bind_each(&self, bound: impl Fn(&Type) -> TokenStream) -> Generics {
        let mut generics = self.generics.clone();
        for Variable { ty, .. } in &self.variables {
            let bound = bound(ty);
            generics.make_where_clause().predicates.push(parse_quote!(#ty: #bound));
        }
        generics
    }

    /// `ty` as it is written inside `generated`, with `stand_in<V>` for each variable `V`.
    pub fn substitute(&self, ty: &Type, stand_in: &TokenStream, generated: &Ident) -> Type {
        let arguments = self.arguments();
        let replace = |name: Option<&Ident>| match name {
            Some(name) => parse_quote!(#stand_in<#name>),
            None => parse_quote!(#stand_in<#generated #arguments>),
        };
        Substitution { parameters: self, replace: &replace, fix_constants: false }.apply(ty)
    }

    /// An instance of `ty` without generic parameters.
    pub fn example(&self, ty: &Type) -> Type {
        let replace = |_: Option<&Ident>| parse_quote!(::core::primitive::f64);
        Substitution { parameters: self, replace: &replace, fix_constants: true }.apply(ty)
    }
}

fn is_phantom(ty: &Type) -> bool {
    syntax::contents(ty, &["PhantomData"]).is_some()
}

struct Substitution<'a> {
    parameters: &'a Parameters,
    /// Gets the name of a variable, or `None` for the type being derived for.
    replace: &'a dyn Fn(Option<&Ident>) -> Type,
    fix_constants: bool,
}

impl Substitution<'_> {
    fn apply(mut self, ty: &Type) -> Type {
        let mut ty = ty.clone();
        self.visit_type_mut(&mut ty);
        ty
    }

    fn constant(&self, name: Option<&Ident>) -> Option<Expr> {
        let name = name.filter(|_| self.fix_constants)?;
        self.parameters.generics.params.iter().find_map(|parameter| match parameter {
            GenericParam::Const(constant) if constant.ident == *name => Some(match &constant.ty {
                ty if syntax::is_one_of(ty, &["bool"]) => parse_quote!(true),
                ty if syntax::is_one_of(ty, &["char"]) => parse_quote!('a'),
                _ => parse_quote!(1),
            }),
            _ => None,
        })
    }
}

impl VisitMut for Substitution<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Some(name) = self.parameters.name_of(ty) {
            *ty = (self.replace)(Some(name));
        } else if self.parameters.is_owner(ty) {
            *ty = (self.replace)(None);
        } else if is_phantom(ty) {
            *ty = parse_quote!(());
        } else {
            visit_mut::visit_type_mut(self, ty);
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.parameters.generics.lifetimes().any(|own| own.lifetime == *lifetime) {
            *lifetime = Lifetime::new("'static", lifetime.span());
        }
    }

    fn visit_generic_argument_mut(&mut self, argument: &mut GenericArgument) {
        // A lone constant parses as a type.
        if let GenericArgument::Type(ty) = argument
            && let Some(value) = self.constant(syntax::as_ident(ty))
        {
            *argument = GenericArgument::Const(value);
        } else {
            visit_mut::visit_generic_argument_mut(self, argument);
        }
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if let Expr::Path(path) = expression
            && let Some(value) = self.constant(path.path.get_ident())
        {
            *expression = value;
        } else {
            visit_mut::visit_expr_mut(self, expression);
        }
    }
}
