//! Inlines a loop's calls of the short formulas on `self` that its own `impl` has.
//!
//! A callee must record the address and the value of each element that it reads. Once the loop sees
//! the indices, it keeps one address for all its iterations, and reloads the values.

use super::{Lowerer, desugar};
use crate::passes::{Pass, Passes};
use crate::tree::Accessor;
use crate::{syntax, vocabulary};
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr as E, FnArg, Ident, Pat, ReceiverKind, ReturnType, Signature, Stmt, Type};

/// In such a method, `self.name(..)` is sure to mean the inherent method, whatever traits have one too.
pub fn shares_self(signature: &Signature) -> bool {
    let kind = signature.receiver().map(|receiver| &receiver.kind);
    matches!(kind, Some(ReceiverKind::Reference(_, _, None)))
}

impl Accessor {
    /// `scalars` are the type parameters that are floats.
    pub fn of(method: &syn::ImplItemFn, scalars: &[String]) -> Option<Self> {
        let syn::ImplItemFn { attrs, sig, block, .. } = method;
        let ([Stmt::Expr(formula, None)], ReturnType::Type(_, result)) =
            (&block.stmts[..], &sig.output)
        else {
            return None;
        };
        let name_of = |ty: &Type| quote!(#ty).to_string();
        let is_float = |name: &String| vocabulary::is_float_type(name) || scalars.contains(name);
        let is_number = |name: String| is_float(&name) || vocabulary::is_integer_type(&name);
        let parameters = sig.inputs.iter().skip(1).map(|input| match input {
            FnArg::Typed(syn::PatType { attrs, pat, ty, .. }) if attrs.is_empty() => match &**pat {
                Pat::Ident(name) if name.by_ref.is_none() && is_number(name_of(ty)) => {
                    Some((name.ident.clone(), (**ty).clone()))
                }
                _ => None,
            },
            _ => None,
        });
        let accessor = Self {
            name: syntax::name(&sig.ident),
            parameters: parameters.collect::<Option<_>>()?,
            result: (**result).clone(),
            formula: formula.clone(),
        };
        let is_harmless = |attribute: &syn::Attribute| {
            ["doc", "inline", "must_use"].iter().any(|name| attribute.path().is_ident(name))
        };
        let is_plain = attrs.iter().all(is_harmless)
            && shares_self(sig)
            && sig.receiver().is_some_and(|receiver| receiver.attrs.is_empty())
            && sig.generics == syn::Generics::default()
            && sig.asyncness.is_none()
            && sig.safety == syn::Safety::Default;
        let indexes = syntax::contains(formula, |it| matches!(it, E::Index(_)));
        (is_plain && is_float(&name_of(result)) && indexes && accessor.is_formula(formula))
            .then_some(accessor)
    }

    fn is_formula(&self, expr: &E) -> bool {
        use syn::BinOp::{Add, Div, Mul, Rem, Sub};
        match syntax::ungrouped(expr) {
            E::Lit(_) => true,
            E::Path(path) => path.path.is_ident("self") || self.position_of(path).is_some(),
            E::Unary(syn::ExprUnary { expr: inner, .. })
            | E::Field(syn::ExprField { base: inner, .. }) => self.is_formula(inner),
            E::Index(syn::ExprIndex { expr: left, index: right, .. })
            | E::Binary(syn::ExprBinary {
                left,
                op: Add(_) | Sub(_) | Mul(_) | Div(_) | Rem(_),
                right,
                ..
            }) => self.is_formula(left) && self.is_formula(right),
            _ => false,
        }
    }

    fn position_of(&self, path: &syn::ExprPath) -> Option<usize> {
        let name = path.path.get_ident().filter(|_| path.qself.is_none())?;
        let is_it = |parameter: &Ident| {
            parameter == name && syntax::hygiene(parameter.span()) == syntax::hygiene(name.span())
        };
        self.parameters.iter().position(|(parameter, _)| is_it(parameter))
    }
}

impl Lowerer {
    /// A block with the callee's formula in place of `self.accessor(..)`.
    pub(super) fn inline_accessor(&mut self, call: &syn::ExprMethodCall) -> Option<E> {
        let is_on_self = matches!(&*call.receiver, E::Path(path) if path.path.is_ident("self"));
        if !is_on_self
            || !Passes::chosen().is_ok_and(|passes| passes.has(Pass::Inline))
            || self.loop_depth == 0
            || self.observer_start.is_some()
            || call.turbofish.is_some()
        {
            return None;
        }
        let accessor = (self.context.accessors.iter())
            .find(|it| {
                it.name == syntax::name(&call.method) && it.parameters.len() == call.args.len()
            })?
            .clone();
        let (mut bindings, mut arguments) = (Vec::new(), Vec::new());
        for (argument, (_, ty)) in call.args.iter().zip(&accessor.parameters) {
            // A variable that cannot change stays itself, and so is recorded once for all its uses.
            if let E::Path(path) = argument
                && self.resolve_path(path).is_some_and(|var| !self.variables[var.0].assignable)
            {
                bindings.push(quote!(let _: #ty = #argument;));
                arguments.push(argument.clone());
            } else {
                let name = self.fresh_name(call.method.span());
                bindings.push(quote!(let #name: #ty = #argument;));
                arguments.push(syn::parse_quote!(#name));
            }
        }
        let (mut formula, ty) = (accessor.formula.clone(), &accessor.result);
        Substitution { accessor: &accessor, this: &call.receiver, arguments }
            .visit_expr_mut(&mut formula);
        let result = self.fresh_name(call.method.span());
        Some(desugar!(call.method.span() => { #(#bindings)* let #result: #ty = #formula; #result }))
    }
}

struct Substitution<'a> {
    accessor: &'a Accessor,
    this: &'a E,
    arguments: Vec<E>,
}

impl VisitMut for Substitution<'_> {
    fn visit_expr_mut(&mut self, expr: &mut E) {
        let E::Path(path) = expr else { return visit_mut::visit_expr_mut(self, expr) };
        *expr = self.accessor.position_of(path).map_or(self.this, |at| &self.arguments[at]).clone();
    }
}
