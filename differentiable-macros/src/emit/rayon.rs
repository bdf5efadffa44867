//! A chain of rayon's. The runtime gets its sources, and its sequential derivative as a closure.

use super::place::Reach;
use super::{Derivative, Emitter, Operand, Use, code, forward, reverse};
use crate::ir::{Kind, Parallel, ParallelSource, SourceForm, Var};
use crate::syntax;
use proc_macro2::TokenStream;
use quote::ToTokens;

impl Emitter<'_> {
    pub(super) fn parallel(&mut self, parallel: &Parallel) -> Operand {
        let Parallel { sources, borrows, captures, piece, join } = parallel;
        let (iterators, cursors): (Vec<_>, Vec<_>) = (sources.iter().zip(&piece.parameters))
            .map(|(source, parameter)| {
                let matters =
                    parameter.bindings.iter().any(|it| self.program.activity.is_active(it.var));
                self.at(source.iterator.span, |this| this.parallel_source(source, matters))
            })
            .unzip();
        self.statements(borrows);
        let (captured, adjoints): (Vec<_>, Vec<_>) =
            captures.iter().map(|&var| self.captured(var)).unzip();

        let (slots, owners) = (self.slots.clone(), std::mem::take(&mut self.owners));
        let Derivative { statements, value, shadow, pullback, .. } =
            self.repeatable(|this| this.function(piece, None));
        (self.slots, self.owners) = (slots, owners);

        let (values, shadows): (Vec<_>, Vec<_>) =
            (0..piece.parameters.len()).map(|i| (super::value(i), super::shadow(i))).unzip();
        let ((pieces, units), (own_cursors, own_captures)) =
            (values.split_at(sources.len()), shadows.split_at(sources.len()));
        let (pieces, own_cursors, own_captures) =
            (self.list(pieces), self.list(own_cursors), self.list(own_captures));
        let (iterators, cursors, captured) =
            (self.list(&iterators), self.list(&cursors), self.list(&captured));
        let (result, outcome, outcome_shadow) = self.temporary();
        forward!(self,
            let (mut #outcome, mut #outcome_shadow, pullback) = rt::rayon::in_pieces(
                tape,
                rt::rayon::#join,
                (#iterators, #cursors),
                #captured,
                |tape, #pieces, (#own_cursors, #own_captures)| {
                    #(let #units = ();)*
                    #statements
                    let pullback = #pullback;
                    let pullback = rt::erased(tape, move |seed| {
                        let (#(#shadows,)*) = rt::Pullback::run(pullback, seed);
                        (#own_cursors, #own_captures)
                    });
                    (#value, #shadow, pullback)
                },
            );
        );
        let (pullback, seed) =
            (self.record(code!(self.span => pullback)), self.root_adjoint(&result));
        let parts: Vec<_> = adjoints.iter().map(|_| self.name("adjoint")).collect();
        let all = self.list(&parts);
        reverse!(self,
            let #all = rt::Pullback::run(#pullback, #seed);
            #(rt::accumulate(&mut #adjoints, #parts);)*
        );
        result
    }

    /// A sequential iterator over a source's items, and its shadow.
    fn parallel_source(
        &mut self,
        source: &ParallelSource,
        matters: bool,
    ) -> (TokenStream, TokenStream) {
        let ParallelSource { iterator, written, form } = source;
        let matters = matters || self.program.activity.any_active(&iterator.facts.lends);
        let usage = if matters { Use::Value } else { Use::Observed };
        let constant = code!(self.span => rt::NIL);
        let is_constant = !self.is_involved(iterator, usage);
        let as_written = match (form, &iterator.kind) {
            (SourceForm::Collection, Kind::Call(call)) if is_constant => Some(&call.operands[0]),
            (SourceForm::Method | SourceForm::Unknown, _) if is_constant => Some(iterator),
            (SourceForm::Unknown, _) => {
                self.refuse_adaptor(written);
                Some(iterator)
            }
            _ => None,
        };
        if let Some(as_written) = as_written {
            let items = self.expr(as_written, Use::Observed).value();
            return (
                self.evaluated(code!(self.span => rt::rayon::collected(#items))).value(),
                constant,
            );
        }
        let operand = self.expr(iterator, usage);
        let operand = self.hold(operand);
        let value = operand.value();
        let check = match (syntax::ungrouped(written), form) {
            (syn::Expr::MethodCall(call), SourceForm::Method | SourceForm::Range) => {
                let receiver = &call.receiver;
                code!(self.span => rt::rayon::standard(&#receiver); rt::rayon::parallels(#written, &#value);)
            }
            _ => code!(self.span => rt::rayon::standard(&(#written));),
        };
        forward!(self, if false { use rt::rayon::traits::*; rt::SHUT.enter(); #check });
        let shadow = operand.slot.map(|slot| self.numbered("s", slot.number).into_token_stream());
        (value, shadow.unwrap_or(constant))
    }

    fn refuse_adaptor(&mut self, written: &syn::Expr) {
        let syn::Expr::MethodCall(call) = syntax::ungrouped(written) else { return };
        let message = format!(
            "cannot differentiate rayon's `{}`: `map` over a slice or a range of indices, or iterate sequentially",
            call.method
        );
        self.at(call.method.span(), |this| this.refuse(&message));
    }

    /// A copy of a variable's shadow, and the adjoint of that copy.
    fn captured(&mut self, var: Var) -> (TokenStream, TokenStream) {
        let slot = self.slots.get(&var).copied();
        let operand = Operand { slot, ..Operand::constant(TokenStream::new(), self.span) };
        let from = self.reach(operand, Reach::Shared);
        let place = &from.place;
        let copy = self
            .derived_slot(&from.operand, code!(self.span => rt::lend(tape, #place, rt::ByValue)));
        (
            self.numbered("s", copy.number).into_token_stream(),
            self.adjoint(copy).into_token_stream(),
        )
    }

    /// `(a, (b, ()))`, which may be of any length.
    fn list(&self, parts: &[impl ToTokens]) -> TokenStream {
        parts.iter().rfold(code!(self.span => ()), |rest, part| code!(self.span => (#part, #rest)))
    }
}
