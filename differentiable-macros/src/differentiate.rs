//! Gives a function its way back: the reverse of each instruction, last first.
//!
//! Code that may be skipped sets a flag, and its reverse runs under that flag. So the way back needs no
//! mirror image of branches or jumps. Forward mode runs the same way forward and ignores the rest.

use crate::ir::{
    Block, Function, Initial, Loop, Name, Namer, Op, ReverseLoop, Sink, Statement, Stored,
};
use proc_macro2::Span;

pub fn differentiate(function: &mut Function, names: &mut Namer) {
    let seed: Statement = Op::Seed { adjoint: function.shadow.adjoint() }.at(function.span);
    let Reversed { statements, .. } = Reverser { names }.block(&mut function.forward);
    function.reverse = [seed].into_iter().chain(statements).collect();
}

/// The reverse of some code.
#[derive(Default)]
struct Reversed {
    statements: Block,
    /// The labels outside the code that it may jump to.
    jumps: Vec<Name>,
}

struct Reverser<'a> {
    names: &'a mut Namer,
}

impl Reverser<'_> {
    /// What follows a jump is a region of its own.
    fn block(&mut self, block: &mut Block) -> Reversed {
        let mut regions: Vec<(Option<Name>, Vec<Block>)> = vec![(None, Vec::new())];
        let mut jumps: Vec<Name> = Vec::new();
        let mut may_have_jumped: bool = false;
        for mut statement in std::mem::take(block) {
            if may_have_jumped {
                regions.push((Some(self.reach(block, statement.span)), Vec::new()));
            }
            let reversed: Reversed = self.statement(&mut statement);
            statement.jumps = !reversed.jumps.is_empty();
            may_have_jumped = statement.jumps;
            jumps.extend(reversed.jumps);
            if let Some((_, steps)) = regions.last_mut() {
                steps.push(reversed.statements);
            }
            block.push(statement);
        }
        let reversed = |(flag, steps): (Option<Name>, Vec<Block>)| {
            under(flag, steps.into_iter().rev().flatten().collect())
        };
        Reversed { statements: regions.into_iter().rev().flat_map(reversed).collect(), jumps }
    }

    fn reach(&mut self, block: &mut Block, span: Span) -> Name {
        let flag: Name = self.names.fresh("reached", span);
        block.push(Op::Declare { variable: flag, initial: Initial::False }.at(span));
        block.push(Op::Reach { flag }.at(span));
        flag
    }

    /// Blocks of which at most one runs.
    fn arms(&mut self, arms: Vec<&mut Block>, span: Span) -> Reversed {
        let mut all = Reversed::default();
        for arm in arms.into_iter().rev() {
            let Reversed { statements, jumps } = self.block(arm);
            let mut start = Block::new();
            all.statements.extend(under(Some(self.reach(&mut start, span)), statements));
            all.jumps.extend(jumps);
            arm.splice(..0, start);
        }
        all
    }

    fn statement(&mut self, Statement { span, op, .. }: &mut Statement) -> Reversed {
        let mut reversed: Reversed = match op {
            Op::LetElse { .. } | Op::If { .. } | Op::Match { .. } => self.arms(op.blocks(), *span),
            Op::Block { body, .. } | Op::Scope { body, .. } => self.block(body),
            Op::Loop { it } => self.looping(it, *span),
            _ => {
                let statements: Block = reverse(op).map(|op| op.at(*span)).into_iter().collect();
                Reversed { statements, jumps: Vec::new() }
            }
        };
        if let Op::Block { label: Some(label), .. } = op {
            reversed.jumps.retain(|target| target != label);
        }
        if let Op::Value { sink: Sink::Break(label), .. }
        | Op::Block { sink: Sink::Break(label), .. } = op
        {
            reversed.jumps.push(*label);
        }
        reversed
    }

    fn looping(&mut self, it: &mut Loop, span: Span) -> Reversed {
        let Reversed { statements: mut body, mut jumps } = self.block(&mut it.body);
        body.extend(self.block(&mut it.head).statements);
        let cleanup: Block = self.block(&mut it.prologue).statements;
        jumps.retain(|target| *target != it.exit && *target != it.next);
        it.prologue.push(Op::Declare { variable: it.run, initial: Initial::EmptySlot }.at(span));
        let reverse = ReverseLoop {
            run: it.run,
            records: Vec::new(),
            setup: self.abandoned_draws(it, span),
            before: Block::new(),
            body,
            after: Block::new(),
            cleanup,
            ascends: None,
            widened: None,
        };
        Reversed { statements: vec![Op::Unwind { it: Box::new(reverse) }.at(span)], jumps }
    }

    /// The loop ends in an iteration that has drawn from some of its sources. Their steps are kept apart.
    fn abandoned_draws(&mut self, it: &mut Loop, span: Span) -> Block {
        let (mut drawn, mut reverse): (Vec<(Name, Name)>, Block) = Default::default();
        for Statement { op, .. } in &mut it.head {
            let Op::Draw { item, stream, ended, .. } = op else { continue };
            if let (Some((_, step)), Some((_, plan))) = (*item, *stream) {
                let last: Name = self.names.fresh("last", span);
                it.prologue.push(Op::Declare { variable: last, initial: Initial::None }.at(span));
                reverse.insert(0, Op::Abandon { plan, last }.at(span));
                drawn.push((last, step));
            }
            let keep = |&(variable, step): &(Name, Name)| Op::Store {
                variable,
                value: Stored::Some(step),
            };
            ended.extend(drawn.iter().map(|draw| keep(draw).at(span)));
        }
        reverse
    }
}

fn under(flag: Option<Name>, then: Block) -> Block {
    match (flag, then.first()) {
        (Some(flag), Some(&Statement { span, .. })) => {
            vec![Op::When { flag, then, otherwise: Block::new() }.at(span)]
        }
        _ => then,
    }
}

/// The reverse of an instruction without blocks.
fn reverse(op: &Op) -> Option<Op> {
    let adjoints = |shadows: &[Name]| shadows.iter().map(|it| it.adjoint()).collect::<Vec<Name>>();
    let run = |shadows: &[Name], record: Name, result: Name, is_list: bool| Op::Run {
        adjoints: adjoints(shadows),
        record,
        seed: result.adjoint(),
        is_list,
    };
    Some(match *op {
        // `y = place`, so `d(place) += dy`.
        Op::Transfer { shadow, record, from, .. } if from.root.is_some() => {
            Op::Reflow { record, root: from.adjoint(), seed: shadow.adjoint() }
        }
        // `place = x`, so `dx = d(place); d(place) = 0`.
        Op::Write { record, to, shadow, .. } | Op::Update { record, to, shadow, .. } => {
            let is_update: bool = matches!(op, Op::Update { .. });
            Op::Take { adjoint: shadow.adjoint(), record, root: to.adjoint(), is_update }
        }
        Op::Deliver { to, from } => Op::Same { adjoint: from.adjoint(), seed: to.adjoint() },
        Op::Pin { record, shadow, .. } => Op::Unpin { record, to: shadow.adjoint() },
        Op::Release { record, .. } => Op::Clear { record },
        Op::Operator { shadow, record, ref operands, .. } => {
            let to = operands.each_ref().map(|operand| operand.shadow.map(Name::adjoint));
            Op::Pull { record, seed: shadow.adjoint(), to }
        }
        Op::Cast { shadow, record, from, .. }
        | Op::UnlessConstant { shadow, record, from, .. }
        | Op::ClearError { shadow, record, from, .. } => {
            Op::Add { record, seed: shadow.adjoint(), to: from.adjoint() }
        }
        Op::Build { shadow, record, shape, ref parts, .. } => {
            Op::Split { parts: adjoints(parts), shape, record, seed: shadow.adjoint() }
        }
        Op::Call { shadow, record, ref it, .. } => run(&it.shadows, record, shadow, false),
        Op::Checkpoint { shadow, record, ref it, .. } => {
            let shadows = it.variables.iter().filter_map(|it| Some(it.border?.1));
            run(&shadows.collect::<Vec<Name>>(), record, shadow, false)
        }
        Op::Parallel { shadow, record, ref it, .. } => run(&it.captures, record, shadow, true),
        Op::Plan { plan, source, .. } => Op::Source { plan, to: source.adjoint() },
        Op::Draw { item: Some((shadow, step)), stream: Some((_, plan)), .. } => {
            Op::GiveBack { plan, step, seed: shadow.adjoint() }
        }
        _ => return None,
    })
}
