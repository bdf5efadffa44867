//! Closures: their parameters, and what they capture.

use super::{Lowerer, Parameter, Position, desugar};
use crate::syntax;
use crate::tree::{
    Closure, Effects, Expr, Facts, Kind, Lending, Path, Pending, PendingUse, Var, Vars,
};
use quote::{format_ident, quote};
use std::mem::replace;
use syn::{Expr as E, Pat, Token, Type, punctuated::Punctuated, spanned::Spanned, visit::Visit};

impl Lowerer {
    pub(super) fn closure(&mut self, closure: &syn::ExprClosure, mutates: bool) -> (Kind, Facts) {
        let parameter = |pattern: &Pat| {
            let ty = if let Pat::Type(typed) = pattern { Some(&*typed.ty) } else { None };
            let lending = ty.map_or(Lending::Parts, crate::tree::lending);
            Parameter {
                pattern: pattern.clone(),
                differentiated: self.observer_start.is_none(),
                lending,
                is_reference: false,
                ty: None,
                unclear_types: ty.map(|ty| self.unclear_types(ty)).unwrap_or_default(),
            }
        };
        let parameters: Vec<_> = closure.inputs.iter().map(parameter).collect();
        let result =
            if let syn::ReturnType::Type(_, ty) = &closure.output { Some(&**ty) } else { None };
        let (first_own, outer) =
            (self.variables.len(), replace(&mut self.closure_mutates, mutates));
        let (cell_writes, first_place): (usize, usize) = (self.cell_writes, self.places.len());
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
        effects
            .exposes
            .extend(inner.exposes.iter().filter(|path| path.root.0 < first_own).cloned());
        let lends: Vars = effects.changes.iter().map(|path| path.root).collect();
        let mut places: Vec<(Var, Vec<syn::Member>)> = Vec::new();
        if closure.capture.is_none() && self.observer_start.is_none() {
            captures.iter().for_each(|var| self.variables[var.0].pinned = true);
            for place @ (var, fields) in &self.places[first_place..] {
                if captures.contains(var) && !places.contains(place) {
                    self.variables[var.0].captured.insert(Path::of_fields(*var, fields));
                    places.push(place.clone());
                }
            }
        }
        captures
            .iter()
            .for_each(|var| self.variables[var.0].moves += usize::from(closure.capture.is_some()));
        let lending = if lends.is_empty() { Lending::No } else { Lending::Parts };
        let pending = self.pending_uses(closure, &effects, inner.calls);
        let flows: Vars = captures.clone();
        let mut facts =
            Facts { flows, lends, lending, on_demand: true, pending, effects, ..Facts::default() };
        self.closure_shares(&mut facts, cell_writes);
        (
            Kind::Closure(Box::new(Closure {
                syntax: closure.clone(),
                function,
                captures,
                places,
                signature: None,
                has_one_body: false,
                borrow: None,
                holder: None,
            })),
            facts,
        )
    }

    /// What running a closure does to the variables around it, given its `effects` on them.
    fn pending_uses(&self, closure: &syn::ExprClosure, effects: &Effects, calls: bool) -> Pending {
        // Nothing else sees what a `move` closure does to its own copies.
        let is_shared =
            |var: &Var| closure.capture.is_none() || self.variables[var.0].lending != Lending::No;
        let changed = effects.changes.iter().map(|path| path.root).filter(is_shared);
        let exposed = effects.exposes.iter().map(|path| path.root);
        let exposed = exposed.filter(|var| is_shared(var) && self.is_mutable(*var));
        let shared = effects.mentions.iter().filter(|var| calls && !self.variables[var.0].callable);
        let own = (changed.map(|var| (var, PendingUse::Changes)))
            .chain(exposed.map(|var| (var, PendingUse::Exposes)))
            .chain(shared.map(|&var| (var, PendingUse::Shares)));
        let called = effects.mentions.iter().flat_map(|var| self.variables[var.0].pending.clone());
        let span = closure.span();
        own.map(|key| (key, span)).chain(called).collect()
    }

    /// An argument of a function. A borrowed closure stays in its place, where rustc infers its
    /// parameters' types, as one that is passed by value does.
    pub(super) fn argument(&mut self, source: &E) -> Expr {
        let E::Reference(borrow) = syntax::ungrouped(source) else { return self.expr(source) };
        // Any other is evaluated beforehand, so that the call's result may go on borrowing it.
        let lacks_types =
            |it: &syn::ExprClosure| it.inputs.iter().any(|it| !matches!(it, Pat::Type(_)));
        if !matches!(syntax::ungrouped(&borrow.expr), E::Closure(closure) if lacks_types(closure)) {
            return self.expr(source);
        }
        let (and, mutability) = (borrow.and_token, borrow.mutability);
        let position = Position { mutable: mutability.is_some(), ..Position::default() };
        let mut operand = self.expr_at(&borrow.expr, position);
        if let Kind::Closure(closure) = &mut operand.kind {
            closure.borrow = Some(quote!(#and #mutability));
        }
        Expr { source: source.clone(), ..operand }
    }

    fn unclear_types(&self, ty: &Type) -> Vec<Type> {
        let scalars: Vec<_> = self.context.scalars.iter().map(|it| format_ident!("{it}")).collect();
        crate::tree::unclear_types(ty, &scalars)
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

/// `value`, of the type `ty`, with the parameter types that rustc would give the closures in it. A
/// derivative evaluates a closure before what holds it, and so without that expectation.
pub(super) fn annotated(value: &E, ty: Option<&Type>) -> Option<E> {
    let mut search = FirstSignature(None);
    search.visit_type(ty?);
    let (parameters, mut annotated) = (search.0?, value.clone());
    annotate(&mut annotated, &parameters);
    Some(annotated).filter(|annotated| annotated != value)
}

struct FirstSignature<'t>(Option<Vec<&'t Type>>);

impl<'t> Visit<'t> for FirstSignature<'t> {
    fn visit_parenthesized_generic_arguments(
        &mut self,
        it: &'t syn::ParenthesizedGenericArguments,
    ) {
        self.0.get_or_insert_with(|| it.inputs.iter().map(|input| &input.ty).collect());
    }
}

fn annotate(value: &mut E, parameters: &[&Type]) {
    let wraps = |function: &E| {
        let E::Path(syn::ExprPath { path, .. }) = function else { return false };
        let [name, owner] = [0, 1].map(|back| syntax::segment(path, back).unwrap_or_default());
        matches!((&*owner, &*name), ("Box" | "Rc" | "Arc", "new") | (_, "Some" | "Ok"))
    };
    match value {
        E::Closure(closure) => {
            for (input, ty) in closure.inputs.iter_mut().zip(parameters) {
                if !matches!(input, Pat::Type(_)) {
                    *input = Pat::Type(syn::PatType {
                        attrs: Vec::new(),
                        pat: Box::new(input.clone()),
                        colon_token: Default::default(),
                        ty: Box::new((*ty).clone()),
                    });
                }
            }
        }
        E::Group(syn::ExprGroup { expr, .. })
        | E::Paren(syn::ExprParen { expr, .. })
        | E::Reference(syn::ExprReference { expr, .. }) => annotate(expr, parameters),
        E::Array(array) => array.elems.iter_mut().for_each(|it| annotate(it, parameters)),
        E::Call(call) if wraps(&call.func) => {
            call.args.iter_mut().for_each(|it| annotate(it, parameters))
        }
        E::Macro(syn::ExprMacro { mac, .. }) if mac.path.is_ident("vec") => {
            let Ok(given) = mac.parse_body_with(Punctuated::<E, Token![,]>::parse_terminated)
            else {
                return;
            };
            let mut elements = given.clone();
            elements.iter_mut().for_each(|it| annotate(it, parameters));
            if elements != given {
                mac.tokens = quote!(#elements);
            }
        }
        _ => {}
    }
}
