//! Rewrites a field's type for a place where the user's generic parameters do not exist.

use super::Parameters;
use crate::syntax;
use proc_macro2::TokenStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, GenericArgument, GenericParam, Ident, Lifetime, Type, parse_quote};

impl Parameters {
    /// `ty` as it is written inside `generated`, with `stand_in<V>` for each variable `V`.
    pub fn substitute(&self, ty: &Type, stand_in: &TokenStream, generated: &Ident) -> Type {
        let arguments = self.arguments();
        let replace = |name: Option<&Ident>| match name {
            Some(name) if self.scalar_bounds(name).is_some() => parse_quote!(#name),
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
        } else if syntax::is_phantom(ty) {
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
