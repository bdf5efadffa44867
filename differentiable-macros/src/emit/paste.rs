//! Code that stays as the user wrote it.

use super::{Emitter, Operand, code, forward};
use crate::ir::{Expr, Kind};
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
        let mut freeze =
            Freeze(guarded.map(|var| syntax::name(&program.variables[var.0].name)).collect());
        let mut source = self.watched(expr);
        if !freeze.0.is_empty() {
            freeze.visit_expr_mut(&mut source);
        }
        let is_atom = matches!(expr.kind, Kind::Constant | Kind::Function(_))
            || matches!(source, syn::Expr::Path(_) | syn::Expr::Closure(_) | syn::Expr::Macro(_));
        let tokens =
            if is_atom { source.into_token_stream() } else { code!(expr.span => (#source)) };
        Operand::constant(tokens, expr.span)
    }

    pub(super) fn observer(&mut self, expr: &Expr, encodes: bool) -> Operand {
        if self.changes_active(expr) || !expr.facts.effects.jumps.is_empty() {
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

/// Makes rustc check that no method changes one of these active variables behind its shadow's back.
struct Freeze(Vec<String>);

pub(super) fn read_only(receiver: impl ToTokens) -> TokenStream {
    code!(receiver.span() => rt::MethodNeedsDifferentiableAttribute(&#receiver))
}

impl VisitMut for Freeze {
    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        visit_mut::visit_expr_method_call_mut(self, call);
        let consumes = syntax::name(&call.method).starts_with("into_")
            || vocabulary::is_adaptor(&syntax::name(&call.method));
        if !consumes
            && syntax::root_name(&call.receiver)
                .is_some_and(|root| self.0.contains(&syntax::name(root)))
        {
            let receiver = &call.receiver;
            *call.receiver = syn::Expr::Verbatim(code!(receiver.span() => (*&#receiver)));
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if let Ok(mut arguments) =
            call.parse_body_with(Punctuated::<syn::Expr, Token![,]>::parse_terminated)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
