//! Gives long loops that may be vectorised a second copy, for AVX2. It changes no result.

use crate::ir::{self, Function, Loop, Motion, Name, Op, ReverseLoop};
use std::collections::HashSet;

pub fn run(function: &mut Function) {
    let (mut has_independent, mut has_serial): (bool, bool) = (false, false);
    ir::each_loop(function, &mut |forward, reverse| {
        let facts = &forward.facts;
        has_independent |= !facts.is_serial() && !facts.sums();
        // In two copies, its callees would be inlined in neither.
        has_serial |= facts.is_innermost && facts.is_serial();
        if reverse.ascends.is_some() && !facts.is_serial() && !sums_back(forward) {
            reverse.widened = Some(outer_adjoints(forward, reverse));
        }
    });
    function.tuning.widens = has_independent && !has_serial;
}

/// The adjoint of a place that stays still is a serial sum. Only inlined can it be found unused.
fn sums_back(forward: &Loop) -> bool {
    let mut sums: bool = false;
    ir::each_statement(&forward.body, &mut |statement| {
        sums |= match &statement.op {
            Op::Walk { course, .. } => course.unchanged && course.motion == Some(Motion::By(0)),
            Op::Operator { operands, .. } => operands.iter().any(|it| {
                it.shadow.is_some() && matches!(it.constancy, ir::Constancy::Invariant(_))
            }),
            _ => false,
        };
    });
    sums
}

fn outer_adjoints(forward: &Loop, reverse: &ReverseLoop) -> Vec<Name> {
    let mut seen: HashSet<Name> = HashSet::new();
    for block in [&forward.head, &forward.body] {
        ir::each_statement(block, &mut |it| {
            seen.extend(it.op.outputs().into_iter().map(Name::adjoint))
        });
    }
    let mut adjoints: Vec<Name> = Vec::new();
    for block in [&reverse.body, &reverse.after, &reverse.cleanup] {
        ir::each_use(block, &mut |name| {
            adjoints.extend((name.is_adjoint() && seen.insert(name)).then_some(name))
        });
    }
    adjoints
}
