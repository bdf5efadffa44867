//! What declarations show of their variables' types.

use super::Lowerer;
use crate::tree::{Expr, Kind, Known, Pattern, TypeKind};
use crate::{names, syntax, vocabulary};
use syn::{Expr as E, Type};

impl Lowerer {
    /// Notes the type that a lone variable is declared with, or else that of its first value.
    pub(super) fn note_type(&mut self, pattern: &Pattern, ty: Option<&Type>, value: Option<&Expr>) {
        ty.into_iter().for_each(|ty| self.note_cells_in(pattern, ty));
        if let [binding] = &pattern.bindings[..]
            && binding.route.is_empty()
        {
            let kind = ty.map(|ty| self.kind_of_type(ty)).or(value.map(|it| self.kind_of(it)));
            self.variables[binding.var.0].kind = kind.unwrap_or_default();
        }
        if let Some(ty) = ty {
            self.destructure(pattern, &Known::of_type(ty, &self.context.scope));
        }
    }

    pub(super) fn is_number(&self, value: &Expr) -> bool {
        self.kind_of(value) == TypeKind::Number
    }

    pub(super) fn kind_of(&self, value: &Expr) -> TypeKind {
        match (&value.kind, syntax::ungrouped(&value.source)) {
            (Kind::Place(place), _) if place.steps.is_empty() => {
                value.path().map_or(TypeKind::Unknown, |path| self.variables[path.root.0].kind)
            }
            (Kind::Borrow { place, .. }, _) if !self.is_number(place) => self.kind_of(place),
            (Kind::Operator { left, right, .. }, _)
                if self.is_number(left) && right.as_ref().is_none_or(|it| self.is_number(it)) =>
            {
                TypeKind::Number
            }
            (_, E::Lit(syn::ExprLit { lit: syn::Lit::Int(_) | syn::Lit::Float(_), .. })) => {
                TypeKind::Number
            }
            (_, E::Cast(cast)) => self.kind_of_type(&cast.ty),
            (_, E::Struct(_)) => TypeKind::UserDefined,
            (_, E::Call(call)) => self.kind_of_result(&call.func),
            _ => TypeKind::Unknown,
        }
    }

    /// `Name(..)` and `Name::function(..)` mostly give a `Name`.
    fn kind_of_result(&self, function: &E) -> TypeKind {
        let E::Path(syn::ExprPath { qself: None, path, .. }) = function else {
            return TypeKind::Unknown;
        };
        let mut names = [0, 1].into_iter().filter_map(|back| syntax::segment(path, back));
        match names.find(|name| syntax::is_capitalised(name)) {
            Some(name) if !names::is_in_runtime(path) && self.is_user_type(&name) => {
                TypeKind::UserDefined
            }
            _ => TypeKind::Unknown,
        }
    }

    pub(super) fn kind_of_type(&self, ty: &Type) -> TypeKind {
        if let Type::Reference(reference) = syntax::ungrouped_type(ty) {
            return match self.kind_of_type(&reference.elem) {
                TypeKind::Number => TypeKind::Unknown,
                kind => kind,
            };
        }
        match syntax::type_head(ty) {
            Some((name, _)) if self.is_scalar(&name) || vocabulary::is_integer_type(&name) => {
                TypeKind::Number
            }
            Some((name, _)) if self.context.functions.contains(&name) => TypeKind::Function,
            Some((name, _)) if self.is_user_type(&name) => TypeKind::UserDefined,
            _ => TypeKind::Unknown,
        }
    }

    /// A name of one letter is a type parameter.
    fn is_user_type(&self, name: &str) -> bool {
        name.len() > 1
            && syntax::is_capitalised(name)
            && !self.is_scalar(name)
            && !vocabulary::is_usual_type(name)
    }
}
