//! Calls. `(y, sy, pullback) = rule(tape, shadows, arguments)`, and on the way back the pullback
//! takes `dy` to the arguments' adjoints.
//!
//! The macro cannot know whether a callee has a rule, so a call holds both the plain call and the
//! rule's, behind gates that types decide.

mod arguments;
mod foreign;
mod function;
mod handover;
mod method;
mod nested;

use super::{Emitter, Operand, Use, code, forward, reverse};
use crate::ir::{Call, Callee, Expr};
use crate::syntax;
use arguments::Arguments;
use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{GenericArgument, Ident, PathArguments};

impl Emitter<'_> {
    pub(super) fn call(
        &mut self,
        expr: &Expr,
        call: &Call,
        usage: Use,
        ty: Option<&syn::Type>,
    ) -> Operand {
        let activity = &self.program.activity;
        let has_effect = activity.any_active(&call.changes)
            || (usage == Use::Discarded && activity.any_active(&expr.facts.flows));
        if usage != Use::Value && !has_effect && !matches!(call.callee, Callee::Operator(_)) {
            let (result, checks) = (self.plain_call(expr, call), self.cell_check(&expr.source));
            forward!(self, #checks);
            return result;
        }
        self.callees.extend(callee_name(call).cloned());
        self.note_call(&call.callee);
        let mut arguments = Arguments {
            discarded: usage == Use::Discarded,
            callee: callee_name(call).map(Ident::span),
            result: ty.filter(|ty| is_plain_data(ty)).cloned(),
            stores: if usage == Use::Discarded { Vec::new() } else { self.exposures(&expr.source) },
            handovers: handover::are_checked(call).then(Vec::new),
            ..Arguments::default()
        };
        let outcome = match &call.callee {
            Callee::Method { name, turbofish, receiver } => {
                let turbofish =
                    turbofish.clone().map(PathArguments::AngleBracketed).unwrap_or_default();
                self.method(call, name, &turbofish, *receiver, usage, &mut arguments)
            }
            Callee::Free(path) => self.free_function(call, path, usage, &mut arguments),
            Callee::Associated { path, certain } => {
                self.associated(call, path, *certain, usage, &mut arguments)
            }
            Callee::Builtin(path) => self.builtin(call, path, ty, &mut arguments),
            Callee::Operator(nested) => self.nested_operator(call, nested, &mut arguments),
            Callee::Value => self.function_call(call, &mut arguments),
        };
        let ((result, value, shadow), Arguments { adjoints, back, handovers, .. }) =
            (self.temporary(), arguments);
        let checks = self.handover_checks(call, handovers.unwrap_or_default());
        let (text_check, predicates) =
            (self.text_check(&expr.source), self.predicate_variables_check(&expr.source));
        let locator = self.locator();
        forward!(self, #predicates #locator let (mut #value, mut #shadow, pullback) = #outcome; #checks #text_check);
        self.note_extreme(call, &value);
        let (pullback, adjoint) =
            (self.record(code!(self.span => pullback)), self.root_adjoint(&result));
        self.note_kept_result(&call.callee, &result, &pullback);
        reverse!(self, #locator let (#(#adjoints,)*) = rt::Pullback::run(#pullback, #adjoint); #back);
        result
    }

    /// A call that is of no concern itself, but has an operand that is.
    fn plain_call(&mut self, expr: &Expr, call: &Call) -> Operand {
        let span = self.span;
        let values: Vec<_> =
            self.operands(&call.operands, Use::Observed).iter().map(Operand::value).collect();
        let rebuilt = match (&call.callee, &values[..]) {
            (Callee::Method { name, turbofish, .. }, [receiver, rest @ ..]) => {
                code!(span => #receiver.#name #turbofish(#(#rest),*))
            }
            (Callee::Value, [function, rest @ ..]) => code!(span => (#function)(#(#rest),*)),
            (Callee::Free(path) | Callee::Associated { path, .. }, _) => {
                code!(span => #path(#(#values),*))
            }
            (Callee::Builtin(path), _) => {
                let name = path.path.segments.last();
                code!(span => rt::plain_functions::#name(#(#values),*))
            }
            _ => TokenStream::new(),
        };
        let watched = self.watched_call(expr, rebuilt);
        self.evaluated(watched)
    }

    /// Both arms of a call. It needs the gate `plain`, and `callee` must give the plain `value`.
    fn either(
        &self,
        name: &str,
        usage: Use,
        arguments: &Arguments,
        plain: TokenStream,
        ruled: TokenStream,
    ) -> TokenStream {
        let kinds = arguments.kind_list(self.span);
        let (span, result) = (arguments.callee.unwrap_or(self.span), arguments.result.iter());
        let shadow = self.plain_result(name, span, usage, &arguments.stores);
        let judge = code!(self.span => let (judge, as_written, read_only) = plain.operands(#kinds).judge(););
        let call = code!(self.span => let value #(: #result)* = #plain;);
        // The call may settle the type of a literal, and with that an operand's shadow.
        let (first, second) = if arguments.gated { (judge, call) } else { (call, judge) };
        code!(self.span => if plain.is_open() {
            plain.enter();
            #first
            #second
            let shadow = #shadow;
            plain.outcome(value, shadow)
        } else {
            #ruled
        })
    }

    /// A trait that gives `implementor` a stand-in for a rule that may not exist.
    fn stand_in(
        &self,
        rule: &Ident,
        turbofish: &PathArguments,
        takes_self: bool,
        counts: (usize, usize),
        implementor: TokenStream,
    ) -> TokenStream {
        let given = if let PathArguments::AngleBracketed(list) = turbofish {
            list.args.iter().collect()
        } else {
            Vec::new()
        };
        let generics = given.iter().enumerate().map(|(i, argument)| {
            let name = format_ident!("G{i}");
            let is_constant_name = |ty: &syn::Type| {
                syntax::type_head(ty).is_some_and(|(name, _)| self.program.is_constant(&name))
            };
            match argument {
                GenericArgument::Const(syn::Expr::Lit(syn::ExprLit {
                    lit: syn::Lit::Bool(_),
                    ..
                })) => code!(self.span => const #name: bool),
                GenericArgument::Const(_) => code!(self.span => const #name: usize),
                GenericArgument::Type(ty) if is_constant_name(ty) => {
                    code!(self.span => const #name: usize)
                }
                _ => code!(self.span => #name: ?::core::marker::Sized),
            }
        });
        let (skips, values) = (
            vec![code!(self.span => rt::Skip); counts.0],
            vec![code!(self.span => _: impl ::core::marker::Sized); counts.1],
        );
        let receiver = takes_self.then(|| code!(self.span => &self,));
        let mut result = code!(self.span => (V, S, rt::Nothing<S, (#(#skips,)*)>));
        if !takes_self {
            result = code!(self.span => (#result, ::core::marker::PhantomData<Self>));
        }
        code!(self.span =>
            trait NoRule<V, S> {
                fn #rule<#(#generics,)* M>(#receiver _: &M, _: (#(#skips,)*), #(#values),*) -> #result {
                    rt::conjure()
                }
            }
            #implementor
        )
    }
}

fn is_plain_data(ty: &syn::Type) -> bool {
    let names = syntax::identifiers(quote::quote!(#ty));
    !crate::signature::may_coerce(ty)
        && !names.is_empty()
        && names.iter().all(|name| crate::vocabulary::is_float_type(&syntax::name(name)))
}

fn callee_name(call: &Call) -> Option<&Ident> {
    match &call.callee {
        Callee::Method { name, .. } => Some(name),
        Callee::Free(path) | Callee::Associated { path, .. } => {
            path.path.segments.last().map(|last| &last.ident)
        }
        Callee::Builtin(_) | Callee::Operator(_) | Callee::Value => None,
    }
}

/// A turbofish with room for the mode, which is a rule's last generic parameter.
fn with_mode(turbofish: &PathArguments) -> PathArguments {
    let mut turbofish = turbofish.clone();
    if let PathArguments::AngleBracketed(list) = &mut turbofish {
        list.args.push(syn::parse_quote!(_));
    }
    turbofish
}
