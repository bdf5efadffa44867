//! Lets the way back through independent iterations begin with the first. LLVM then has no need to
//! reverse the lanes of each vector.
//!
//! Each variable that the loop changes must be a sum, a `collect`, or be used at one place that moves.
//! The types must show that the iterations record nothing but operands. Then none of them finds a cell
//! by an address of its own, or runs a callee that does.

use crate::ir::{
    self, Block, Function, Key, Loop, Motion, Name, Namer, Op, ReverseLoop, Shadow, Site,
};
use proc_macro2::Span;
use std::collections::HashSet;

pub fn run(function: &mut Function, names: &mut Namer) {
    let span: Span = function.span;
    ir::each_loop(function, &mut |forward, reverse| {
        let branches: bool = reverse.body.iter().any(|it| matches!(it.op, Op::When { .. }));
        let gathered: Option<Shadow> = forward.facts.gathers.flatten();
        let is_independent =
            |it: &Shadow| Some(*it) == gathered || is_independent(*it, &forward.body);
        if forward.facts.is_simple()
            && !branches
            && forward.facts.changes.iter().all(is_independent)
        {
            let ascends: Name = test_records(forward, reverse, names, span);
            if let Some(gathered) = gathered {
                seek(reverse, ascends, gathered.name.adjoint(), span);
            }
        }
    });
}

fn is_independent(variable: Shadow, body: &Block) -> bool {
    let (mut uses, mut additions, mut keys): (usize, usize, Vec<&Key>) = Default::default();
    ir::each_statement(body, &mut |statement| {
        statement.op.each_use(|name| uses += usize::from(name == variable.name));
        let is_whole = |site: &Site| site.root == Some(variable) && site.part.is_none();
        match &statement.op {
            Op::Write { to, is_addition: true, .. } | Op::Update { to, is_addition: true, .. } => {
                additions += usize::from(is_whole(to) && !variable.pinned);
            }
            Op::Walk { from, course, .. }
                if is_whole(from) && matches!(course.motion, Some(Motion::By(1 | -1))) =>
            {
                keys.extend(&course.key);
            }
            _ => {}
        }
    });
    // An addition reads its sum, and writes it.
    uses > 0
        && (uses == 2 * additions || (uses == keys.len() && keys.iter().all(|key| *key == keys[0])))
}

/// Returns the flag that the types of the records allow it.
fn test_records(
    forward: &mut Loop,
    reverse: &mut ReverseLoop,
    names: &mut Namer,
    span: Span,
) -> Name {
    let needed: HashSet<Name> = ir::free_names(&reverse.body);
    let (mut empty, mut additions, mut sums): (Vec<Name>, Vec<Name>, HashSet<usize>) =
        Default::default();
    for block in [&mut forward.head, &mut forward.body] {
        ir::rewrite(block, &mut |statement, _, block| {
            if let Op::Operator { record, op, .. } = statement.op {
                sums.extend(op.is_additive().then_some(record.number));
            }
            let outputs: Vec<Name> = statement.op.outputs();
            block.push(statement);
            let is_operand = |name: &Name| matches!(name.role, "left" | "right" | "saved");
            for record in
                outputs.into_iter().filter(|name| needed.contains(name) && !is_operand(name))
            {
                let witness: Name = names.fresh("witness", span);
                forward.prologue.push(Op::Witness { witness }.at(span));
                block.push(Op::Tie { witness, record }.at(span));
                empty.push(witness);
                additions.extend(sums.contains(&record.number).then_some(witness));
            }
        });
    }
    let ascends: Name = names.fresh("ascends", span);
    reverse.setup.push(Op::MayAscend { ascends, empty, additions }.at(span));
    *reverse.ascends.insert(ascends)
}

/// The adjoint of a fused `collect` is a cursor, which each iteration then has to be given.
fn seek(reverse: &mut ReverseLoop, ascends: Name, gathered: Name, span: Span) {
    let (end, run): (Name, Name) = (ascends.with_role("end"), reverse.run);
    let seek = |to_start: bool| {
        let then: Block = vec![Op::Seek { gathered, end, run, to_start }.at(span)];
        Op::When { flag: ascends, then, otherwise: Block::new() }.at(span)
    };
    reverse.setup.push(Op::Same { adjoint: end, seed: gathered }.at(span));
    reverse.body.insert(0, seek(false));
    reverse.cleanup.insert(0, seek(true));
}
