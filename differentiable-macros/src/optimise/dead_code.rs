//! Removes the flags, proofs and stores that nothing reads, and the facts that the passes have used.

use crate::ir::{self, Function, Name, Op};
use std::collections::HashSet;

pub fn run(function: &mut Function) {
    let mut live: HashSet<Name> = HashSet::new();
    let mut removable: Vec<(Name, &Op)> = Vec::new();
    for block in [&function.forward, &function.reverse] {
        ir::each_statement(block, &mut |statement| match subject(&statement.op) {
            Some(name) => removable.push((name, &statement.op)),
            None => statement.op.each_use(|name| _ = live.insert(name)),
        });
    }
    // Each uses only names from before it.
    for (name, op) in removable.into_iter().rev() {
        if live.contains(&name) {
            op.each_use(|name| _ = live.insert(name));
        }
    }
    ir::retain(&mut function.forward, &mut |op| {
        !matches!(op, Op::Effect {} | Op::Extreme { .. })
            && subject(op).is_none_or(|name| live.contains(&name))
    });
}

/// The name that `op` defines or sets, if it does nothing else.
fn subject(op: &Op) -> Option<Name> {
    match *op {
        Op::Declare { variable: name, .. }
        | Op::Store { variable: name, .. }
        | Op::Reach { flag: name }
        | Op::Column { column: name, .. }
        | Op::Prove { proof: name, .. } => Some(name),
        _ => None,
    }
}
