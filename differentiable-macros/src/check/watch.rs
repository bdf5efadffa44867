//! Puts the checks of this module into code that is kept as it is.

use super::carriers::{as_call, is_cut_off};
use super::frozen::Watched;
use super::{ACTIVE, Blame, Fault};
use super::{Checker, Setting, Use};
use crate::names::code;
use crate::syntax::macro_arguments;
use crate::tree::{self, Kind};
use crate::{lower, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Expr;
use syn::visit_mut::{self, VisitMut};

impl Checker<'_> {
    /// The syntax of `expr`, with checks if it meets a varied value.
    pub fn watched(&self, expr: &tree::Expr, usage: Use) -> Expr {
        let is_varied = |&var| self.program.activity.is_varied(var);
        let is_given_floats = match &expr.kind {
            Kind::Observer { parameters, .. } => parameters.iter().any(is_varied),
            Kind::Closure(closure) => closure.holder.iter().any(is_varied),
            _ => false,
        };
        let mut source = expr.source.clone();
        if is_given_floats || expr.facts.effects.mentions.iter().any(is_varied) {
            let mut watch = Watch {
                checker: self,
                watched: Watched::in_code(self, expr),
                setting: Setting::Function,
            };
            match &expr.source {
                Expr::Macro(call) => {
                    watch.macro_call(&mut source, &call.mac, usage != Use::Discarded)
                }
                _ => watch.visit_expr_mut(&mut source),
            }
        }
        if let (
            Kind::Observer { method: Some(method), .. },
            Expr::Closure(closure),
            Expr::Closure(written),
        ) = (&expr.kind, &mut source, &expr.source)
        {
            self.check_predicate(method, closure, written);
        }
        source
    }

    /// The plain call `rebuilt`, whose operands have been evaluated or watched, with its own copies.
    pub fn watched_call(&self, expr: &tree::Expr, rebuilt: TokenStream) -> TokenStream {
        let Ok(call) = syn::parse2::<Expr>(rebuilt.clone()) else { return rebuilt };
        let copies = self.frozen_copies(
            &Watched::in_code(self, expr),
            &call,
            syntax::ungrouped(&expr.source),
        );
        let before = self.predicate_variables_check(&expr.source);
        let after: TokenStream =
            [self.exposure_check(&expr.source, Setting::Function), self.results_check(expr, &call)]
                .into_iter()
                .collect();
        self.between(&before, &copies, &call, &after).unwrap_or(rebuilt)
    }

    /// `call`, after the checks that need its operands, and before those that need its types.
    fn between(
        &self,
        before: &TokenStream,
        copies: &[TokenStream],
        call: &Expr,
        after: &TokenStream,
    ) -> Option<TokenStream> {
        if before.is_empty() && copies.is_empty() && after.is_empty() {
            return None;
        }
        // A closure's copy is of another type.
        let has_same_type = !syntax::contains(call, |it| matches!(it, Expr::Closure(_)))
            && !call.to_token_stream().to_string().contains('|');
        let kinds: Vec<_> = (0..copies.len()).map(|i| crate::names::local("kind", i)).collect();
        let tied = kinds.iter().filter(|_| has_same_type);
        Some(code!(self.span => (match ({ #before }, #(#copies,)* #call) {
            (_, #(#kinds,)* value) => { #(rt::tie(#tied, &value);)* #after value }
        })))
    }
}

struct Watch<'a, 'e> {
    checker: &'a Checker<'e>,
    watched: Watched,
    setting: Setting,
}

impl Watch<'_, '_> {
    fn call(&mut self, expr: &mut Expr) {
        let (checker, written) = (self.checker, expr.clone());
        visit_mut::visit_expr_mut(self, expr);
        let mut before = checker.predicate_variables_check(&written);
        before.extend(checker.operator_check(&written));
        match (&mut *expr, &written) {
            (Expr::MethodCall(call), Expr::MethodCall(written))
                if vocabulary::takes_predicate(&syntax::name(&call.method)) =>
            {
                for pair in call.args.iter_mut().zip(&written.args) {
                    if let (Expr::Closure(closure), Expr::Closure(written)) = pair {
                        checker.check_predicate(&call.method, closure, written);
                    }
                }
            }
            (Expr::Call(_), _)
                if drops_derivatives(&written) && checker.leaks.mentions_varied(&written) =>
            {
                before.extend(checker.namesake_check(&written));
                before.extend(checker.capacity_check(&written));
            }
            _ => {}
        }
        let copies = checker.frozen_copies(&self.watched, &written, &written);
        let after = [
            checker.cell_check(&written),
            checker.text_check(&written),
            checker.exposure_check(&written, self.setting),
        ]
        .into_iter()
        .collect();
        if let Some(checked) = checker.between(&before, &copies, expr, &after) {
            *expr = Expr::Verbatim(checked);
        }
    }

    /// A macro may print its arguments, so the checks go into a copy of it. `is_used` says that it
    /// is not a statement.
    fn macro_call(&mut self, expr: &mut Expr, call: &syn::Macro, is_used: bool) {
        let (checker, name) = (self.checker, syntax::segment(&call.path, 0).unwrap_or_default());
        let (mut copy, mut checks) = (call.clone(), TokenStream::new());
        let is_given_floats = checker.leaks.mentions_varied(&call.tokens);
        if !vocabulary::is_observer(&name, call) {
            if name == "vec" || crate::syntax::detach::is_mark(&call.path) {
                macro_arguments::rewrite(&mut copy, |argument| self.visit_expr_mut(argument));
            } else if name != "dbg" {
                checks.extend(checker.mentions_check(call.tokens.clone(), self.setting));
            }
            if is_given_floats {
                checks.extend([
                    checker.namesake_check(expr),
                    checker.cut_off_check(expr, self.setting),
                ]);
            }
            *expr = Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: copy });
            if let Some(checked) = checker.between(&checks, &[], expr, &TokenStream::new()) {
                *expr = Expr::Verbatim(checked);
            }
            return;
        }
        // The copy never runs.
        let reached = |code: &Expr, setting: Setting| {
            (setting == Setting::Function).then(|| checker.reach_check(code, None))
        };
        let inner = match lower::as_match(call) {
            Some(written) => {
                checks.extend(reached(&written, self.setting));
                checks.extend(is_given_floats.then(|| checker.namesake_check(expr)));
                let mut inner = written.clone();
                self.visit_expr_mut(&mut inner);
                (inner != written).then(|| inner.into_token_stream())
            }
            None => {
                macro_arguments::rewrite_logged(&mut copy, |argument| {
                    checks.extend(checker.shown_check(argument, self.setting));
                    checks.extend(reached(argument, self.setting));
                    self.visit_expr_mut(argument);
                });
                if name.starts_with("write") {
                    checks.extend(checker.writer_check(&self.watched, call));
                }
                checks.extend(
                    checker
                        .frozen_macro(&self.watched, call, usize::from(name.starts_with("write")))
                        .map(|it| code!(checker.span => let _ = #it;)),
                );
                (copy != *call).then(|| copy.into_token_stream())
            }
        };
        checks.extend(
            inner.map(|inner| code!(checker.span => if false { #inner; rt::UNTAKEN.enter(); })),
        );
        checks.extend(checker.text_check(expr));
        let after = if is_used && is_given_floats {
            checker.macro_result_check(&name, call)
        } else {
            TokenStream::new()
        };
        // As a statement it may expand to nothing.
        let called =
            if is_used { expr.clone() } else { Expr::Verbatim(code!(checker.span => { #expr; })) };
        if let Some(checked) = checker.between(&checks, &[], &called, &after) {
            *expr = Expr::Verbatim(checked);
        }
    }
}

/// Whether lowering lets no derivative through some argument of this call, because of its name.
fn drops_derivatives(call: &Expr) -> bool {
    is_cut_off(call)
        || as_call(call).is_some_and(|(name, _)| name == "with_adjoint" || name == "with_capacity")
}

impl Checker<'_> {
    fn macro_result_check(&self, name: &str, call: &syn::Macro) -> TokenStream {
        let fault = Fault {
            wanted: "Constant",
            message: &format!("cannot differentiate inside the macro `{name}!`"),
            label: ACTIVE,
            advice: tree::Refusal::MACRO_ADVICE,
            blame: Blame::of(call),
        };
        self.check(&fault, &[self.float_free(&code!(self.span => value))])
    }

    fn capacity_check(&self, call: &Expr) -> TokenStream {
        let Expr::Call(syn::ExprCall { func, .. }) = call else { return TokenStream::new() };
        let is_of_std = matches!(&**func, Expr::Path(it) if lower::qualifier(it).is_some_and(|owner| vocabulary::has_capacity(&owner)));
        let Some((_, [size])) = as_call(call)
            .filter(|(name, _)| is_of_std && *name == "with_capacity")
            .and_then(|(name, it)| Some((name, <[_; 1]>::try_from(it).ok()?)))
        else {
            return TokenStream::new();
        };
        code!(self.span => if false { rt::UNTAKEN.enter(); let _: ::core::primitive::usize = #size; })
    }
}

impl VisitMut for Watch<'_, '_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Macro(call) => {
                let call = call.mac.clone();
                self.macro_call(expr, &call, true);
            }
            Expr::Call(_) | Expr::MethodCall(_) | Expr::Assign(_) | Expr::Struct(_) => {
                self.call(expr)
            }
            Expr::Closure(_) => {
                let outer: Setting = std::mem::replace(&mut self.setting, Setting::Closure);
                visit_mut::visit_expr_mut(self, expr);
                self.setting = outer;
            }
            Expr::Binary(binary) if syntax::is_assigning(binary.op) => self.call(expr),
            Expr::Index(it) => {
                let (is_constant, index): (bool, Expr) =
                    (!self.checker.leaks.mentions_varied(&it.expr), (*it.index).clone());
                let (before, key) = (
                    self.checker.overload_check(expr, self.setting),
                    code!(self.checker.span => key),
                );
                let after: TokenStream = if is_constant {
                    self.checker.key_check(&index, &key)
                } else {
                    TokenStream::new()
                };
                visit_mut::visit_expr_mut(self, expr);
                // The whole has to stay a place.
                if let (false, Expr::Index(syn::ExprIndex { index, .. })) =
                    (before.is_empty() && after.is_empty(), expr)
                {
                    **index = Expr::Verbatim(
                        code!(self.checker.span => match ({ #before }, #index).1 { #key => { #after #key } }),
                    );
                }
            }
            _ => {
                let before: TokenStream = self.checker.operator_check(expr);
                let after: TokenStream = self.checker.overload_check(expr, self.setting);
                visit_mut::visit_expr_mut(self, expr);
                if let Some(checked) = self.checker.between(&before, &[], expr, &after) {
                    *expr = Expr::Verbatim(checked);
                }
            }
        }
    }

    fn visit_stmt_mut(&mut self, statement: &mut syn::Stmt) {
        let syn::Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) = statement else {
            return visit_mut::visit_stmt_mut(self, statement);
        };
        let written = Expr::Macro(syn::ExprMacro { attrs: attrs.clone(), mac: mac.clone() });
        let mut checked = written.clone();
        self.macro_call(&mut checked, mac, semi_token.is_none());
        if checked != written {
            *statement = syn::Stmt::Expr(checked, *semi_token);
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
