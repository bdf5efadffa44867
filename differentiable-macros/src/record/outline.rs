//! Cuts a long way back into closures. The borrow checker and LLVM take more than linear time for one.

use crate::ir::{self, Block, Name, Op, Statement};
use std::collections::HashMap;

/// The number of instructions in a closure. A block of up to twice as many stays whole.
const LENGTH: usize = 400;

/// The `results` are used after `block`.
pub fn run(block: &mut Block, results: &[Name]) {
    if length(block) <= 2 * LENGTH {
        return;
    }
    let mut last_uses: HashMap<Name, usize> = HashMap::new();
    for (position, statement) in block.iter().enumerate() {
        ir::each_use(std::slice::from_ref(statement), &mut |name| {
            _ = last_uses.insert(name, position)
        });
    }
    last_uses.extend(results.iter().map(|name| (*name, usize::MAX)));

    let (mut body, mut filled): (Block, usize) = Default::default();
    for (position, mut statement) in std::mem::take(block).into_iter().enumerate() {
        match &mut statement.op {
            Op::When { then, .. } => run(then, &[]),
            Op::Unwind { it } => run(&mut it.body, &[]),
            _ => {}
        }
        let span = statement.span;
        filled += length(std::slice::from_ref(&statement));
        body.push(statement);
        if filled >= LENGTH {
            let mut results: Vec<Name> = body.iter().flat_map(|it| it.op.outputs()).collect();
            results.retain(|name| last_uses.get(name).is_some_and(|last| *last > position));
            block.push(Op::Outlined { results, body: std::mem::take(&mut body) }.at(span));
            filled = 0;
        }
    }
    block.extend(body);
}

fn length(block: &[Statement]) -> usize {
    let mut count: usize = 0;
    ir::each_statement(block, &mut |_| count += 1);
    count
}
