//! Checks that each operand's shadow fits the parameter that it is passed for.

use super::{ACTIVE, Blame, Checker, Fault};
use crate::names::code;
use crate::tree::{Call, Callee, Expr, Kind, Lending};
use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::ToTokens;

pub struct Handover {
    /// A probe of the operand's shadow and the wanted one.
    pub question: TokenStream,
    /// For an operand that has a shadow: what lets it pass, once the wanted one is known to have room.
    pub witness: Option<TokenStream>,
    /// The operand's value, the type of its shadow, and the wanted shadow.
    pub parts: [TokenStream; 3],
}

/// The methods of std that only read differentiate every operand. A closure that std is given may need
/// the types that its fellow operands settle, so those cannot wait for a check.
pub fn has_handovers(call: &Call) -> bool {
    let has_closure = call.operands.iter().any(|operand| matches!(operand.kind, Kind::Closure(_)));
    let name = call.name().map(syntax::name).unwrap_or_default();
    match &call.callee {
        Callee::Builtin(_) | Callee::Operator(_) => false,
        Callee::Method { .. } => !has_closure && !vocabulary::only_reads(&name),
        Callee::Free(_) => !has_closure || vocabulary::generic_function(None, &name).is_none(),
        Callee::Associated { .. } | Callee::Value => !has_closure,
    }
}

impl Checker<'_> {
    fn room_judgement(
        &self,
        handover: &Handover,
        operand: &Expr,
        is_constant: bool,
    ) -> Option<TokenStream> {
        let (question, witness) = (&handover.question, handover.witness.as_ref()?);
        Some(if is_constant {
            code!(self.span => #question.has_room_for_constant(#witness))
        } else if self.program.activity.are_guessed(&operand.facts.flows) {
            code!(self.span => #question.has_room_for_guess(#witness))
        } else {
            code!(self.span => #question.has_room(#witness))
        })
    }

    /// Whether the wanted shadow still shows that an operand may have an error with floats.
    fn error_judgement(&self, handover: &Handover, operand: &Expr) -> Option<TokenStream> {
        let [value, kind, wanted] = &handover.parts;
        let kind: TokenStream =
            self.with_error(operand, value, kind, &code!(self.span => rt::Taken))?;
        Some(code!(self.span => rt::handover(#kind, &#wanted).keeps_error()))
    }

    /// Comes after the call, which settles what is wanted.
    pub fn handover_checks(&self, call: &Call, handovers: Vec<Handover>) -> TokenStream {
        let is_method = matches!(call.callee, Callee::Method { .. });
        let operands = &call.operands[usize::from(matches!(call.callee, Callee::Value))..];
        let is_common: bool = call.name().is_some_and(|it| {
            vocabulary::is_common_method(&syntax::name(it), call.operands.len().max(1))
        });
        let mut checks = TokenStream::new();
        for (i, (operand, handover)) in operands.iter().zip(handovers).enumerate() {
            let which = match i + usize::from(!is_method) {
                0 => "`self`".to_owned(),
                number => format!("argument {number}"),
            };
            let (message, advice) = match call.name() {
                Some(name) => (
                    format!("`{name}` is not differentiated with respect to {which}"),
                    "add the parameter to its `wrt(..)` and derive `Differentiable` for its type, or wrap the argument in `without_derivative(..)`",
                ),
                None => (
                    format!("this function value has no derivative for {which}"),
                    "make it in `#[differentiable]` code, from a closure or an annotated function, or wrap the argument in `without_derivative(..)`",
                ),
            };
            let blame = Blame::of(&operand.source);
            let fault = Fault { wanted: "Listed", message: &message, label: ACTIVE, advice, blame };
            let is_constant = matches!(operand.kind, Kind::Borrow { .. })
                && !self.program.activity.any_active(&operand.facts.effects.mentions);
            checks.extend(
                self.check(&fault, self.room_judgement(&handover, operand, is_constant).as_slice()),
            );
            if !(is_common || (is_method && i == 0)) {
                checks.extend(
                    self.check(&fault, self.error_judgement(&handover, operand).as_slice()),
                );
            }
            if may_come_from_plain_code(operand, &handover) {
                let fault = Fault {
                    wanted: "Tracked",
                    message: "cannot differentiate through a `&mut` or a function that comes from plain code",
                    label: "no derivative is tracked for this",
                    advice: "add `#[differentiable]` to the function that it is or comes from; if it is a parameter, list it in `wrt(..)`",
                    blame,
                };
                let question = &handover.question;
                checks
                    .extend(self.check(&fault, &[code!(self.span => #question.may_be_constant())]));
            }
        }
        checks
    }

    /// A write through a `&mut` in a `#[no_derivative]` field would go unseen. `from` and `to` are the
    /// types of the shadows of `value` and of the field.
    pub fn lent_field_check(
        &self,
        value: &Expr,
        from: &TokenStream,
        to: &TokenStream,
    ) -> TokenStream {
        if !self.program.activity.any_active(&value.facts.lends) {
            return TokenStream::new();
        }
        let fault = Fault {
            wanted: "Owned",
            message: "cannot differentiate a `#[no_derivative]` field that can change a variable with a derivative",
            label: "lends such a variable",
            advice: "remove the attribute from the field; or, if this is a parameter that never has a derivative, give it the attribute too",
            blame: Blame::of(&value.source),
        };
        self.check(&fault, &[code!(self.span => rt::question((#from, #to)).keeps_loan())])
    }

    /// Comes after the fields of `literal`, a struct or a variant, have been written.
    pub fn field_checks(&self, literal: &syn::Expr, fields: &[(&Expr, Handover)]) -> TokenStream {
        let path = match syntax::ungrouped(literal) {
            syn::Expr::Struct(literal) => literal.path.to_token_stream(),
            syn::Expr::Call(call) => call.func.to_token_stream(),
            other => other.to_token_stream(),
        };
        let name: String = path.to_string().split_whitespace().collect();
        let fault = Fault {
            wanted: "Derived",
            message: &format!(
                "`{}` is not differentiable, so a derivative would be lost in it",
                name.replace(['{', '}'], "")
            ),
            label: &format!("is given a value that {ACTIVE}"),
            advice: "add `#[derive(Differentiable)]` to the type, or wrap the value in `without_derivative(..)`",
            blame: Blame::of(&path),
        };
        let judgement = |(value, handover): &(&Expr, Handover)| {
            let is_constant: bool = !self.program.activity.any_active(&value.facts.flows);
            [
                self.room_judgement(handover, value, is_constant),
                self.error_judgement(handover, value),
            ]
        };
        let judgements: Vec<_> = fields.iter().flat_map(judgement).flatten().collect();
        self.check(&fault, &judgements)
    }
}

fn may_come_from_plain_code(operand: &Expr, handover: &Handover) -> bool {
    let is_opaque = matches!(operand.kind, Kind::Place(_) | Kind::Borrow { .. } | Kind::Call(_));
    (operand.facts.on_demand && !matches!(operand.kind, Kind::Closure(_)))
        || (is_opaque && operand.facts.lending != Lending::No)
        || (handover.witness.is_none() && is_opaque)
}
