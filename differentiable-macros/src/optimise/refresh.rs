//! Keeps the floats that a simple loop changes in registers, by an opaque copy at either end of it.
//! `engine/place/refresh.rs` says why LLVM needs that.

use crate::ir::{self, Function, Op};
use proc_macro2::Span;

pub fn run(function: &mut Function) {
    let span: Span = function.span;
    ir::each_loop(function, &mut |it, _| {
        let accumulators = it.facts.accumulators.iter().filter(|_| it.facts.is_simple());
        let copies = accumulators.map(|(variable, shadow)| {
            Op::Refresh { variable: variable.clone(), shadow: *shadow }.at(span)
        });
        for statement in &mut it.head {
            if let Op::Draw { ended, .. } = &mut statement.op {
                ended.splice(..0, copies.clone());
            }
        }
        it.peeled.as_mut().unwrap_or(&mut it.prologue).extend(copies);
    });
}
