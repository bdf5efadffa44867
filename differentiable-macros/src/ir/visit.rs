//! Ways through a function for the stages that rewrite it.
//!
//! A *frame* is the body of a function or of a loop, without the loops inside it. A *region* is the
//! part of a frame that runs under one flag, or always.

use super::parts::Piece;
use super::{Argument, Block, Function, Loop, Name, Op, ReverseLoop, Statement};
use std::collections::HashSet;

impl Op {
    pub fn outputs(&self) -> Vec<Name> {
        let mut names: Vec<Name> = Vec::new();
        self.visit_outputs(&mut |piece| {
            if let Piece::Name(name) = piece {
                names.push(name);
            }
        });
        names
    }

    /// Visits the names that it uses itself.
    pub fn each_use(&self, mut visit: impl FnMut(Name)) {
        self.visit_operands(&mut |piece| {
            if let Piece::Name(name) = piece {
                visit(name);
            }
        });
    }

    /// Its blocks that belong to the same frame.
    pub fn blocks(&mut self) -> Vec<&mut Block> {
        match self {
            Self::LetElse { otherwise: block, .. }
            | Self::Block { body: block, .. }
            | Self::Scope { body: block, .. } => vec![block],
            Self::If { then, otherwise, .. } => [then].into_iter().chain(otherwise).collect(),
            Self::When { then, otherwise, .. } => vec![then, otherwise],
            Self::Match { arms, .. } => arms.iter_mut().map(|(_, body)| body).collect(),
            Self::Loop { it } => vec![&mut it.prologue],
            Self::Unwind { it } => {
                vec![&mut it.setup, &mut it.before, &mut it.after, &mut it.cleanup]
            }
            _ => Vec::new(),
        }
    }

    /// Those, and the blocks of its iterations.
    pub fn all_blocks(&mut self) -> Vec<&mut Block> {
        match self {
            Self::Loop { it } => [&mut it.prologue, &mut it.head, &mut it.body]
                .into_iter()
                .chain(&mut it.peeled)
                .collect(),
            Self::Unwind { it } => {
                vec![&mut it.setup, &mut it.before, &mut it.body, &mut it.after, &mut it.cleanup]
            }
            Self::Draw { ended, .. } => vec![ended],
            other => other.blocks(),
        }
    }

    fn functions(&mut self) -> Vec<&mut Function> {
        match self {
            Self::Closure { it, .. } => vec![&mut it.function],
            Self::Parallel { it, .. } => vec![&mut it.piece],
            Self::Checkpoint { it, .. } => it.replay.iter_mut().collect(),
            Self::Call { it, .. } => (it.values.iter_mut())
                .filter_map(|value| match value {
                    Argument::Closure(closure) => Some(&mut closure.function),
                    Argument::Code(_) => None,
                })
                .collect(),
            _ => Vec::new(),
        }
    }
}

/// Visits each statement of `block` and of all blocks in it, but not those of closures.
pub fn each_statement<'a>(block: &'a [Statement], visit: &mut dyn FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        statement.op.visit_operands(&mut |piece| {
            if let Piece::Block(inner) | Piece::Open(inner) = piece {
                each_statement(inner, visit);
            }
        });
    }
}

/// Visits each name that those statements use.
pub fn each_use(block: &[Statement], visit: &mut dyn FnMut(Name)) {
    each_statement(block, &mut |statement| statement.op.each_use(&mut *visit));
}

/// Visits the closures in `function`, innermost first, and then itself.
pub fn each_function(function: &mut Function, visit: &mut dyn FnMut(&mut Function)) {
    fn within(block: &mut Block, visit: &mut dyn FnMut(&mut Function)) {
        for Statement { op, .. } in block {
            for function in op.functions() {
                within(&mut function.forward, visit);
                visit(function);
            }
            op.all_blocks().into_iter().for_each(|inner| within(inner, visit));
        }
    }
    within(&mut function.forward, visit);
    visit(function);
}

/// Visits each loop of a function with its reverse, outermost first.
pub fn each_loop(function: &mut Function, visit: &mut dyn FnMut(&mut Loop, &mut ReverseLoop)) {
    fn loops<'a>(block: &'a mut Block, found: &mut Vec<&'a mut Op>) {
        for Statement { op, .. } in block {
            if matches!(op, Op::Loop { .. } | Op::Unwind { .. }) {
                found.push(op);
            } else {
                op.blocks().into_iter().for_each(|inner| loops(inner, found));
            }
        }
    }
    fn within(
        forward: &mut Block,
        reverse: &mut Block,
        visit: &mut dyn FnMut(&mut Loop, &mut ReverseLoop),
    ) {
        let (mut forwards, mut reverses): (Vec<&mut Op>, Vec<&mut Op>) = Default::default();
        loops(forward, &mut forwards);
        loops(reverse, &mut reverses);
        for pair in forwards.into_iter().zip(reverses.into_iter().rev()) {
            if let (Op::Loop { it: forward }, Op::Unwind { it: reverse }) = pair {
                visit(forward, reverse);
                within(&mut forward.body, &mut reverse.body, visit);
            }
        }
    }
    within(&mut function.forward, &mut function.reverse, visit);
}

/// The flag of a region, unless it always runs.
pub type Region = Option<Name>;

/// Replaces each statement of a frame by those that `rule` appends to its last argument.
pub fn rewrite(frame: &mut Block, rule: &mut dyn FnMut(Statement, Region, &mut Block)) {
    fn within(
        block: &mut Block,
        mut region: Region,
        rule: &mut dyn FnMut(Statement, Region, &mut Block),
    ) {
        for mut statement in std::mem::take(block) {
            if let Op::Reach { flag } = statement.op {
                region = Some(flag);
            }
            statement.op.blocks().into_iter().for_each(|inner| within(inner, region, rule));
            rule(statement, region, block);
        }
    }
    within(frame, None, rule);
}

/// Visits the statements of a frame in order.
pub fn scan(frame: &mut Block, visit: &mut dyn FnMut(&mut Statement, Region)) {
    rewrite(frame, &mut |mut statement, region, block| {
        visit(&mut statement, region);
        block.push(statement);
    });
}

/// Removes the statements of `block` and of all blocks in it that are not `wanted`.
pub fn retain(block: &mut Block, wanted: &mut dyn FnMut(&Op) -> bool) {
    block.retain_mut(|Statement { op, .. }| {
        op.all_blocks().into_iter().for_each(|inner| retain(inner, wanted));
        wanted(op)
    });
}

/// The names other than adjoints that a way back uses, and does not define itself.
pub fn free_names(reverse: &Block) -> HashSet<Name> {
    let mut names: HashSet<Name> = HashSet::new();
    each_use(reverse, &mut |name| names.extend((!name.is_adjoint()).then_some(name)));
    each_statement(reverse, &mut |statement| {
        statement.op.outputs().iter().for_each(|name| _ = names.remove(name));
    });
    names
}
