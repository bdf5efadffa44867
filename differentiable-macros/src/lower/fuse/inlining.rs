//! Writes an adaptor's closure into the loop.

use super::Item;
use crate::lower::Lowerer;
use crate::lower::operator::captures::Names;
use crate::source::{self, Declaration};
use crate::syntax::{self, disturbance::Mentions, formulas};
use crate::tree::{TypeKind, Var};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr as E, Pat, spanned::Spanned};

/// The parts of `pattern` with their items, without building the pairs that it takes apart.
fn parts<'a>(pattern: &'a Pat, item: &'a Item) -> Vec<(&'a Pat, &'a Item)> {
    match (pattern, item) {
        (Pat::Tuple(tuple), Item::Pair(left, right))
            if tuple.elems.len() == 2
                && !tuple.elems.iter().any(|part| matches!(part, Pat::Rest(_))) =>
        {
            [parts(&tuple.elems[0], left), parts(&tuple.elems[1], right)].concat()
        }
        _ => vec![(pattern, item)],
    }
}

impl Lowerer {
    /// A `move` closure has copies of its own, which differ from the originals once either changes,
    /// and it drops what is not `Copy`.
    pub(in crate::lower) fn owns_state(&self, closure: &syn::ExprClosure) -> bool {
        let is_mere_copy = |var: &Var| {
            let variable = &self.variables[var.0];
            !variable.assignable
                && (variable.reference
                    || variable.kind == TypeKind::Number
                    || variable.known.is_numeric && variable.known.ty.float().is_some())
        };
        let body: TokenStream = closure.body.to_token_stream();
        let calls_outer =
            || Names::of(closure).called.iter().any(|it| self.may_be_outer_closure(it));
        closure.capture.is_some()
            && (self.names_redeclared(&body)
                || calls_outer()
                || !self.mentions(body).iter().all(is_mere_copy))
    }

    /// Around an operator's closure, a name that is only called may still be a variable.
    fn may_be_outer_closure(&self, name: &syn::Ident) -> bool {
        let text: String = syntax::name(name);
        self.context.is_operator
            && self.resolve(name).is_none()
            && !syntax::is_capitalised(&text)
            && (!source::declares(Declaration::Function, &text)
                || source::declares(Declaration::Stateful, &text))
    }

    /// Whether `code` may use a variable that a macro has declared, of which nothing is known.
    pub(super) fn names_redeclared(&self, code: &TokenStream) -> bool {
        let names: Vec<syn::Ident> = syntax::identifiers(code.clone());
        names.iter().any(|name| self.redeclared.contains(&syntax::name(name)))
    }

    /// Notes the closures in `chain` whose captures its further steps, or the `later` code, may change.
    pub(super) fn note_disturbed(&mut self, chain: &E, mut later: Mentions) {
        let (receiver, arguments) = match syntax::ungrouped(chain) {
            E::MethodCall(call) => (Some(&*call.receiver), &call.args),
            E::Call(call) => (None, &call.args),
            E::Closure(closure) => {
                let is_mutable = |name: &syn::Ident| {
                    self.resolve(name).is_some_and(|var| self.is_mutable(var))
                        || self.redeclared.contains(&syntax::name(name))
                };
                if later.disturb(closure, &is_mutable) {
                    self.disturbed.push(closure.clone());
                }
                return;
            }
            _ => return,
        };
        for argument in arguments.iter().rev() {
            self.note_disturbed(argument, later.clone());
            later.visit_expr(argument);
        }
        if let Some(receiver) = receiver {
            self.note_disturbed(receiver, later);
        }
    }

    /// Whether the body of `closure` means the same in the loop.
    pub(super) fn can_inline(&self, closure: &syn::ExprClosure) -> bool {
        !self.owns_state(closure) && !self.disturbed.contains(closure)
    }

    /// Binds items as a function does its arguments: what a pattern leaves of one is dropped after the
    /// pattern's variables, at the end of the block.
    pub(super) fn bind(&mut self, pattern: &Pat, item: &Item) -> TokenStream {
        let (mut rests, mut bindings) = (TokenStream::new(), TokenStream::new());
        for (pattern, item) in parts(pattern, item) {
            if matches!(pattern, Pat::Or(_)) {
                bindings.extend(quote!(let (#pattern) = #item;));
            } else if formulas::leaves_nothing(pattern) {
                bindings.extend(quote!(let #pattern = #item;));
            } else {
                let rest = self.fresh_name(pattern.span());
                rests = quote!(let #rest = #item; #rests);
                bindings.extend(quote!(let #pattern = #rest;));
            }
        }
        quote!(#rests #bindings)
    }

    /// The call of a closure, inlined, or of a named function.
    pub(super) fn apply(&mut self, function: &E, arguments: &[Item]) -> Option<TokenStream> {
        let closure = match syntax::ungrouped(function) {
            E::Closure(closure) if closure.inputs.len() == arguments.len() => closure,
            // The adaptor would get a copy of its own, or drop it.
            E::Path(path)
                if self.resolve_path(path).is_some_and(|var| {
                    self.variables[var.0].assignable || self.owning.contains(&var)
                }) =>
            {
                return None;
            }
            E::Path(path)
                if path.path.get_ident().is_some_and(|it| self.may_be_outer_closure(it)) =>
            {
                return None;
            }
            E::Path(_) | E::Reference(_) => {
                let function =
                    if let E::Reference(borrow) = function { &borrow.expr } else { function };
                return matches!(function, E::Path(_)).then(|| quote!(#function(#(#arguments),*)));
            }
            _ => return None,
        };
        if !self.can_inline(closure) {
            return None;
        }
        let label = syn::Lifetime::new(
            &format!("'{}", self.fresh_name(Span::mixed_site())),
            Span::mixed_site(),
        );
        let (mut body, mut returns) =
            ((*closure.body).clone(), Returns { label: &label, found: false, inlinable: true });
        returns.visit_expr_mut(&mut body);
        let label = returns.found.then(|| quote!(#label:));
        let bindings =
            closure.inputs.iter().zip(arguments).map(|(pattern, item)| self.bind(pattern, item));
        let body = syntax::tail(&body);
        let block = quote!(#label { #(#bindings)* #body });
        returns.inlinable.then(|| match &closure.output {
            syn::ReturnType::Type(_, ty) => {
                let result = self.fresh_name(ty.span());
                quote!({ let #result: #ty = #block; #result })
            }
            syn::ReturnType::Default => block,
        })
    }
}

/// Turns a closure's `return` into a `break` out of its inlined body.
struct Returns<'a> {
    label: &'a syn::Lifetime,
    found: bool,
    /// False if it may also return in a way that cannot be rewritten.
    inlinable: bool,
}

impl VisitMut for Returns<'_> {
    fn visit_expr_mut(&mut self, expr: &mut E) {
        if matches!(expr, E::Closure(_) | E::Async(_)) {
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            E::Return(syn::ExprReturn { expr: value, .. }) => {
                let (label, value) = (self.label, value.take());
                self.found = true;
                *expr = syn::parse_quote!(break #label #value);
            }
            E::Try(_) => self.inlinable = false,
            _ => {}
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        self.inlinable &= !formulas::macro_may_return(call);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
