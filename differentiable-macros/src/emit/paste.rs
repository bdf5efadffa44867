//! Code that stays as the user wrote it.

use super::{Emitter, Operand, code, forward};
use crate::ir::{Expr, Kind, Var, Vars};
use crate::operators::macro_arguments;
use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Token, punctuated::Punctuated, spanned::Spanned};

impl Emitter<'_> {
    pub(super) fn paste(&mut self, expr: &Expr) -> Operand {
        let program = self.program;
        let guarded = expr.facts.effects.mentions.iter().filter(|&&var| {
            let variable = &program.variables[var.0];
            program.activity.is_active(var)
                && (variable.assignable || variable.lending != crate::ir::Lending::No)
        });
        let name = |var: &Var| syntax::name(&program.variables[var.0].name);
        let mut freeze = Freeze { receivers: guarded.map(name).collect(), arguments: Vec::new() };
        if let Kind::Observer { passed, .. } = &expr.kind {
            freeze
                .arguments
                .extend(passed.iter().filter(|&&var| program.activity.is_active(var)).map(name));
        }
        let mut source = self.watched(expr);
        if !freeze.receivers.is_empty() {
            freeze.visit_expr_mut(&mut source);
        }
        let is_atom = matches!(expr.kind, Kind::Constant | Kind::Function(_))
            || matches!(source, syn::Expr::Path(_) | syn::Expr::Closure(_) | syn::Expr::Macro(_));
        let tokens =
            if is_atom { source.into_token_stream() } else { code!(expr.span => (#source)) };
        Operand::constant(tokens, expr.span)
    }

    pub(super) fn observer(&mut self, expr: &Expr, encodes: bool, passed: &Vars) -> Operand {
        let mut changed = expr.facts.effects.changes.iter().map(|path| path.root);
        if changed.any(|var| self.program.activity.is_active(var) && !passed.contains(&var))
            || !expr.facts.effects.jumps.is_empty()
        {
            self.refuse(
                "cannot differentiate a change or a jump inside a guard, a predicate or a macro's arguments: \
                 move it to a statement of its own",
            );
        }
        let pasted = self.paste(expr);
        if !encodes {
            return pasted;
        }
        let ((result, value, shadow), text) = (self.temporary(), pasted.value());
        forward!(self, let mut #value = #text; let mut #shadow = rt::zero::<rt::Encoded>(););
        result
    }
}

/// Makes rustc check that no call changes one of these active variables behind its shadow's back.
struct Freeze {
    receivers: Vec<String>,
    arguments: Vec<String>,
}

/// Puts `place` behind a `&`, if it is part of one of these variables.
fn freeze(place: &mut syn::Expr, variables: &[String]) {
    if syntax::root_name(place).is_some_and(|root| variables.contains(&syntax::name(root))) {
        *place = syn::Expr::Verbatim(code!(place.span() => (*&#place)));
    }
}

pub(super) fn read_only(receiver: impl ToTokens) -> TokenStream {
    code!(receiver.span() => rt::MethodNeedsDifferentiableAttribute(&#receiver))
}

impl VisitMut for Freeze {
    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        visit_mut::visit_expr_method_call_mut(self, call);
        let consumes = syntax::name(&call.method).starts_with("into_")
            || vocabulary::is_adaptor(&syntax::name(&call.method));
        if !consumes {
            freeze(&mut call.receiver, &self.receivers);
        }
        call.args.iter_mut().for_each(|argument| freeze(argument, &self.arguments));
    }

    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        visit_mut::visit_expr_call_mut(self, call);
        call.args.iter_mut().for_each(|argument| freeze(argument, &self.arguments));
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if let Ok(mut arguments) =
            call.parse_body_with(Punctuated::<syn::Expr, Token![,]>::parse_terminated)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        } else if call.path.is_ident("matches") || call.path.is_ident("vec") {
            macro_arguments::rewrite(call, |argument| self.visit_expr_mut(argument));
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
