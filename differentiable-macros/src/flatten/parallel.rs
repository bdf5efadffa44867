//! A chain of rayon's. The runtime gets its sources, and its sequential derivative as a closure.

use super::{Flattener, Operand, Use, confirm};
use crate::ir::{self, Code, Name, Op, Reach, Transfer};
use crate::names::code;
use crate::syntax;
use crate::tree::{Kind, Parallel, ParallelSource, SourceForm, Var};

impl Flattener<'_> {
    pub(super) fn parallel(&mut self, parallel: &Parallel) -> Operand {
        let Parallel { sources, borrows, captures, piece, join } = parallel;
        let sources: Vec<(Code, Option<Name>)> = (sources.iter().zip(&piece.parameters))
            .map(|(source, parameter)| {
                let matters: bool = !self.active_bindings(parameter).is_empty();
                self.at(source.iterator.span, |this| this.parallel_source(source, matters))
            })
            .collect();
        borrows.iter().for_each(|borrow| self.block_statement(borrow));
        let captures: Vec<Name> = captures.iter().map(|&var| self.captured(var)).collect();
        let (shadows, owners) = (self.shadows.clone(), std::mem::take(&mut self.owners));
        let piece: ir::Function = self.repeatable(|this| this.function(piece, None));
        (self.shadows, self.owners) = (shadows, owners);

        let (result, value, shadow) = self.temporary();
        let it = Box::new(ir::Parallel { join: join.clone(), sources, captures, piece });
        self.push(Op::Parallel { value, shadow, record: shadow.with_role("r"), it });
        result
    }

    /// A sequential iterator over a source's items, and its shadow.
    fn parallel_source(&mut self, source: &ParallelSource, matters: bool) -> (Code, Option<Name>) {
        let ParallelSource { iterator, written, form } = source;
        let matters = matters || self.program.activity.any_active(&iterator.facts.lends);
        let usage = if matters { Use::Value } else { Use::Observed };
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
                self.evaluated(code!(self.span => rt::parallel::collected(#items))).value(),
                None,
            );
        }
        let operand = self.expr(iterator, usage);
        let operand = self.hold(operand);
        let value = operand.value();
        let check = match (syntax::ungrouped(written), form) {
            (syn::Expr::MethodCall(call), SourceForm::Method | SourceForm::Range) => {
                let receiver = &call.receiver;
                code!(self.span => rt::parallel::standard(&#receiver); rt::parallel::parallels(#written, &#value);)
            }
            _ => code!(self.span => rt::parallel::standard(&(#written));),
        };
        confirm!(self, if false { use rt::parallel::traits::*; rt::UNTAKEN.enter(); #check });
        (value, operand.shadow.map(|shadow| shadow.name))
    }

    fn refuse_adaptor(&mut self, written: &syn::Expr) {
        let syn::Expr::MethodCall(call) = syntax::ungrouped(written) else { return };
        let message = format!(
            "cannot differentiate rayon's `{}`: `map` over a slice or a range of indices, or iterate sequentially",
            call.method
        );
        self.at(call.method.span(), |this| this.refuse(&message));
    }

    /// A copy of a variable's shadow.
    fn captured(&mut self, var: Var) -> Name {
        let from =
            self.reach(Operand::bare(self.shadows.get(&var).copied(), self.span), Reach::Shared);
        self.transfer(&from, Transfer::Copy)
    }
}
