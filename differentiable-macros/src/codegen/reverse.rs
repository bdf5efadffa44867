//! The instructions of the way back.

use super::{list, locator};
use crate::ir::{Code, Formula, Iteration, Name, Op, Shape};
use crate::names::code;
use proc_macro2::Span;
use quote::ToTokens;

pub fn statement(op: &Op, span: Span) -> Option<Code> {
    // The adjoint of a pinned variable is on the tape.
    let borrowed = |root: &Option<Name>| match root {
        Some(root) => code!(span => &mut #root),
        None => code!(span => &mut rt::zero()),
    };
    Some(match op {
        Op::Seed { adjoint } => code!(span => let mut #adjoint = seed;),
        Op::Same { adjoint, seed } => code!(span => let mut #adjoint = #seed;),
        Op::Reflow { record, root, seed } => {
            let root: Code = borrowed(root);
            code!(span => rt::reflow(#record, #root, #seed);)
        }
        Op::Take { adjoint, record, root, is_update } => {
            let (root, method) = (
                borrowed(root),
                if *is_update { code!(span => withdraw) } else { code!(span => take) },
            );
            code!(span => let mut #adjoint = #record.#method(#root);)
        }
        Op::Unpin { record, to } => code!(span => #record.unpin(&mut #to);),
        Op::Clear { record } => code!(span => #record.clear();),
        Op::Pulled { terms, record, seed } => {
            let pattern =
                |term: Option<Name>| term.map_or(code!(span => _), |it| code!(span => mut #it));
            let (locator, [a, b]) = (locator(span), terms.map(pattern));
            code!(span => #locator let (#a, #b) = #record.pull(#seed);)
        }
        Op::Reflowed { adjoint, record, seed } => {
            code!(span => let mut #adjoint = rt::reflowed(#record, #seed);)
        }
        Op::Accumulate { to, term } => code!(span => rt::accumulate(&mut #to, #term);),
        Op::Run { adjoints, record, seed, is_list } => {
            let (locator, adjoints) = (
                locator(span),
                if *is_list { list(adjoints, span) } else { crate::names::tuple(adjoints, span) },
            );
            code!(span => #locator let #adjoints = rt::Pullback::run(#record, #seed);)
        }
        Op::Add { record, seed, to } => {
            code!(span => rt::accumulate(&mut #to, rt::Pullback::run(#record, #seed));)
        }
        Op::Split { parts, shape, record, seed } => {
            let split: Code = match shape {
                Shape::Tuple => code!(span => (#(#parts,)*) = #seed),
                Shape::Array => code!(span => [#(#parts),*] = #seed),
                Shape::Repeat => code!(span => #(#parts)* = rt::total(&#seed)),
                Shape::Present => code!(span => rt::Maybe(#(#parts)*) = #seed),
            };
            code!(span => rt::tie(#record, &#seed); let #split;)
        }
        Op::GiveBack { plan, step, seed } => {
            code!(span => rt::Plan::give_back(#plan, #step, _k, #seed);)
        }
        Op::Abandon { plan, last } => code!(span => rt::abandon(#plan, #last);),
        Op::Source { plan, to } => {
            let to: Code = borrowed(to);
            code!(span => rt::accumulate(#to, rt::Plan::source(#plan));)
        }
        Op::RecallAccess { record, hoisted, own, same_as } => {
            let same_as = same_as.iter();
            code!(span => let #record = #hoisted #(.same_as(#same_as))*.lens(#own, _k);)
        }
        Op::RecallTransfer { record, hoisted, own } => {
            code!(span => let #record = #hoisted.record(#own, _k);)
        }
        Op::Recompute { record, pullback, operands } => {
            let [a, b] = operands.each_ref().map(|operand| formula(operand, span));
            code!(span => let #record = #pullback.__applied(#a, #b);)
        }
        Op::Carry { hoisted, own, root, carry, seed } => {
            let root: Code = borrowed(root);
            code!(span => #hoisted.add(#own, #root, &mut #carry, #seed);)
        }
        Op::Flush { hoisted, iteration, root, carry } => {
            let root: Code = borrowed(root);
            let iteration: Code = match iteration {
                Iteration::First => code!(span => 0),
                Iteration::Current => code!(span => _k),
                Iteration::Last(run) => code!(span => #run.len() - 1),
            };
            code!(span => #hoisted.flush(#iteration, #root, #carry);)
        }
        Op::MayAscend { ascends, empty, additions } => {
            code!(span => let #ascends = true #(&& rt::is_empty(#empty))* #(&& rt::is_on_floats(#additions))*;)
        }
        Op::Seek { gathered, end, run, to_start } => {
            let rest: Option<Code> = (!to_start).then(|| code!(span => - 1 - _k));
            code!(span => #gathered = rt::Completes::without(#end, #run.len() #rest);)
        }
        Op::Renumber { number } => code!(span => let _k = #number;),
        _ => return None,
    })
}

/// The value of an operand in iteration `k`.
pub fn formula(it: &Formula, span: Span) -> Code {
    match it {
        Formula::Unused => code!(span => ()),
        Formula::Recorded(record) => record.to_token_stream(),
        Formula::Invariant(slot) => code!(span => #slot.get()),
        Formula::Named { pullback, constant } => code!(span => #pullback.leaf(&#constant)),
        Formula::Column(slot) => code!(span => #slot.get().at(_k)),
        Formula::Item(plan) => code!(span => rt::Plan::column(#plan).at(_k)),
        Formula::Result(pullback) => code!(span => #pullback.__result()),
        Formula::Operation(op, operands) => {
            let (op, [a, b]) =
                (op.name(), operands.each_ref().map(|operand| formula(operand, span)));
            code!(span => (rt::op::#op, #a, #b))
        }
        Formula::OrSaved(known, saved) => {
            let known: Code = formula(known, span);
            code!(span => #saved.or(#known))
        }
    }
}
