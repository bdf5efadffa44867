//! Closures: their parameters, and what they capture.

use super::{Lowerer, Parameter, desugar};
use crate::ir::{Closure, Effects, Facts, Kind, Lending, Var, Vars};
use quote::{format_ident, quote};
use std::mem::replace;
use syn::{Expr as E, Pat, spanned::Spanned};

impl Lowerer {
    pub(super) fn closure(&mut self, closure: &syn::ExprClosure, mutates: bool) -> (Kind, Facts) {
        let parameter = |pattern: &Pat| {
            let ty = if let Pat::Type(typed) = pattern { Some(&*typed.ty) } else { None };
            let lending = ty.map_or(Lending::Itself, crate::signature::lending);
            Parameter {
                pattern: pattern.clone(),
                differentiated: !self.observing,
                lending,
                is_reference: false,
                unclear_types: ty.map(|ty| self.unclear_types(ty)).unwrap_or_default(),
            }
        };
        let parameters: Vec<_> = closure.inputs.iter().map(parameter).collect();
        let result =
            if let syn::ReturnType::Type(_, ty) = &closure.output { Some(&**ty) } else { None };
        let (first_own, outer) =
            (self.variables.len(), replace(&mut self.closure_mutates, mutates));
        self.closure_depth += 1;
        let function = self.conditionally(|this| this.function(&parameters, &closure.body, result));
        self.closure_depth -= 1;
        self.closure_mutates = outer;

        let inner = &function.body.facts.effects;
        let outside =
            |vars: &Vars| vars.iter().copied().filter(|var| var.0 < first_own).collect::<Vars>();
        let captures = outside(&inner.mentions);
        let mut effects = Effects {
            mentions: captures.clone(),
            escapes: outside(&inner.escapes),
            ..Effects::default()
        };
        effects
            .changes
            .extend(inner.changes.iter().filter(|path| path.root.0 < first_own).cloned());
        let lends: Vars = effects.changes.iter().map(|path| path.root).collect();
        if closure.capture.is_none() && !self.observing {
            captures.iter().for_each(|var| self.variables[var.0].pinned = true);
        }
        captures
            .iter()
            .for_each(|var| self.variables[var.0].moves += usize::from(closure.capture.is_some()));
        let lending = if lends.is_empty() { Lending::No } else { Lending::Parts };
        // Nothing else sees what a `move` closure does to its own copies.
        let is_shared =
            |var: &&Var| closure.capture.is_none() || self.variables[var.0].lending != Lending::No;
        let pending = lends.iter().filter(is_shared).map(|&var| (var, closure.span())).collect();
        let facts =
            Facts { flows: captures.clone(), lends, lending, on_demand: true, pending, effects };
        (
            Kind::Closure(Box::new(Closure {
                syntax: closure.clone(),
                function,
                captures,
                signature: None,
                returns_flow: false,
            })),
            facts,
        )
    }

    fn unclear_types(&self, ty: &syn::Type) -> Vec<syn::Type> {
        let scalars: Vec<_> = self.context.scalars.iter().map(|it| format_ident!("{it}")).collect();
        crate::signature::unclear_types(ty, &scalars)
    }

    /// A closure that calls `path` with `arity` arguments.
    pub(super) fn closure_calling(
        &mut self,
        path: &E,
        arity: usize,
        ty: Option<&syn::Ident>,
    ) -> syn::ExprClosure {
        let names: Vec<_> = (0..arity).map(|_| self.fresh_name(path.span())).collect();
        let ty = ty.map(|ty| quote!(: #ty));
        desugar!(path.span() => |#(#names #ty),*| #path(#(#names),*))
    }
}

/// A closure with the parameter types that rustc would take from `impl Fn(..)` as its expected type.
pub(super) fn annotated(
    closure: &syn::ExprClosure,
    expected: Option<&syn::Type>,
) -> syn::ExprClosure {
    let mut closure = closure.clone();
    if let Some(syn::Type::ImplTrait(expected)) = expected
        && let Some(signature) = crate::signature::function_bound(&expected.bounds)
    {
        for (input, syn::NamedArg { ty, .. }) in closure.inputs.iter_mut().zip(&signature.inputs) {
            if !matches!(input, Pat::Type(_)) {
                let pat = Box::new(input.clone());
                *input = Pat::Type(syn::PatType {
                    attrs: Vec::new(),
                    pat,
                    colon_token: Default::default(),
                    ty: Box::new(ty.clone()),
                });
            }
        }
    }
    closure
}
