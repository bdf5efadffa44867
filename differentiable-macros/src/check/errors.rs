//! The error of a `Result` may hold floats with derivatives, and has no shadow for them. So they must not
//! come back out of it, not even through plain code.

use super::carriers::{as_call, origin};
use super::{ACTIVE, Blame, Checker, Fault};
use crate::names::code;
use crate::tree::{self, Kind, Shape, TypeKind};
use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use syn::Expr;

impl Checker<'_> {
    /// The `kinds` of the shadows of a plain call's operands, whose `values` are given too. That of a `Result`
    /// without floats in its value becomes that of an error.
    pub fn with_errors(
        &self,
        call: &tree::Expr,
        values: &[TokenStream],
        kinds: &[TokenStream],
    ) -> Vec<TokenStream> {
        let mut kinds: Vec<TokenStream> = kinds.to_vec();
        let Kind::Call(call) = &call.kind else { return kinds };
        let name: String = call.name().map(syntax::name).unwrap_or_default();
        if vocabulary::is_common_method(&name, call.operands.len().max(1)) {
            return kinds;
        }
        // From a closure on, the kinds are those of its captures.
        let operands = call.operands.iter().take_while(|it| !matches!(it.kind, Kind::Closure(_)));
        for ((operand, value), kind) in operands.zip(values).zip(&mut kinds) {
            let selector: TokenStream = code!(self.span => plain);
            *kind =
                self.with_error(operand, value, kind, &selector).unwrap_or_else(|| kind.clone());
        }
        kinds
    }

    /// One such kind, if the operand may be a `Result`. Rustc is asked only if `selector` is taken, as a type
    /// may still be unknown in another arm.
    pub(super) fn with_error(
        &self,
        operand: &tree::Expr,
        value: &TokenStream,
        kind: &TokenStream,
        selector: &TokenStream,
    ) -> Option<TokenStream> {
        let is_place =
            || syn::parse2::<Expr>(value.clone()).is_ok_and(|it| syntax::root_name(&it).is_some());
        (self.may_be_result(operand) && is_place()).then(|| {
            code!(self.span => if false {
                rt::UNTAKEN.enter();
                #selector.asks(rt::probe_error(&#value, &rt::frozen_like(#kind))).with_error()
            } else {
                rt::default()
            })
        })
    }

    fn may_be_result(&self, operand: &tree::Expr) -> bool {
        let is_candidate: bool = match (&operand.kind, operand.path()) {
            (Kind::Borrow { place, .. }, _) => return self.may_be_result(place),
            (Kind::Build { shape: Shape::Failed, .. }, _) => true,
            (Kind::Build { operands, .. }, _) => operands.iter().any(|it| self.may_be_result(it)),
            (Kind::Call(call), _) => {
                !call.name().is_some_and(|it| vocabulary::is_float_method(&syntax::name(it)))
            }
            (_, Some(path)) => {
                let variable = &self.program.variables[path.root.0];
                (variable.kind == TypeKind::Unknown || !path.parts.is_empty())
                    && !variable.known.is_numeric
            }
            _ => operand.branches(),
        };
        is_candidate && self.program.activity.any_active(&operand.facts.flows)
    }

    /// A write through a `&mut` in an error would go unseen.
    pub fn lent_error_check(&self, error: &tree::Expr) -> TokenStream {
        if !self.program.activity.any_active(&error.facts.lends) {
            return TokenStream::new();
        }
        if let Kind::Build { operands, .. } = &error.kind {
            return operands.iter().map(|operand| self.lent_error_check(operand)).collect();
        }
        let fault = Fault {
            wanted: "Owned",
            message: "cannot differentiate an error that holds a `&mut`",
            label: ACTIVE,
            advice: "put a copy into the error",
            blame: Blame::of(&error.source),
        };
        let source: &Expr = &error.source;
        let is_place: bool = matches!(error.kind, Kind::Place(_) | Kind::Borrow { .. });
        let judgement =
            is_place.then(|| code!(self.span => rt::probe(&#source).is_no_unique_borrow()));
        self.check(&fault, judgement.as_slice())
    }

    /// The flag that floats with derivatives go into an `error`.
    pub fn reports_floats(&self, error: &Expr, result: &TokenStream) -> TokenStream {
        let carried: TokenStream = self.any_floats(&self.leaks.carriers(error));
        code!(self.span => if false {
            rt::UNTAKEN.enter();
            #carried.and_flag(rt::probe(rt::probe(&#result).error(&#result)).holds_floats())
        } else {
            rt::default()
        })
    }

    /// A plain call may be given an error, but must not leave it in a variable whose floats are used.
    pub(super) fn kept_error_judgements(&self, call: &Expr) -> Vec<TokenStream> {
        let Some((_, operands)) = as_call(call) else { return Vec::new() };
        let is_method: bool = matches!(syntax::ungrouped(call), Expr::MethodCall(_));
        let leaks = &self.leaks;
        let kept = |(i, operand): (usize, &&Expr)| {
            let place: &Expr =
                origin(operand).filter(|it| leaks.needed.own(it) && leaks.stores.own(it))?;
            let is_lent: bool = matches!(operand, Expr::Reference(it) if it.mutability.is_some())
                || leaks.may_lend.own(operand)
                || (i == 0 && is_method && leaks.assignable.own(operand));
            let is_given: bool =
                leaks.carriers_beside(call, &operands, i).iter().any(|it| leaks.holders.own(it));
            (is_lent && is_given)
                .then(|| self.float_free(&code!(self.span => *_judge.beside_error(&#place))))
        };
        operands.iter().enumerate().filter_map(kept).collect()
    }
}
