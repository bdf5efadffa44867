//! Packs the records on the way forward.

use super::Layout;
use crate::ir::{self, Block, Function, Initial, Loop, Name, Namer, Op, Sink, Statement, Stored};
use proc_macro2::Span;
use std::collections::HashSet;

/// Rustc's time grows faster than the size of a tuple.
const LARGEST_PACK: usize = 32;

pub fn run(function: &mut Function, names: &mut Namer) -> Layout {
    let needed: HashSet<Name> = ir::free_names(&function.reverse);
    let mut packer = Packer { names, needed, layout: Layout::default(), depth: 0 };
    function.parameters.iter().for_each(|name| packer.note_shadow(*name));
    let outliving: Outliving = packer.block(&mut function.forward, true);
    function.records = declare(outliving, &mut function.forward, function.span);
    packer.layout
}

/// The variables that hold the records of some code, and must be declared outside it.
type Outliving = Vec<(Name, Initial)>;

/// Declares `variables` at the start of a block.
fn declare(variables: Outliving, block: &mut Block, span: Span) -> Vec<Name> {
    let declaration =
        |&(variable, initial): &(Name, Initial)| Op::Declare { variable, initial }.at(span);
    block.splice(..0, variables.iter().map(declaration));
    variables.into_iter().map(|(name, _)| name).collect()
}

struct Packer<'a> {
    names: &'a mut Namer,
    needed: HashSet<Name>,
    layout: Layout,
    depth: usize,
}

/// The records since the last jump.
#[derive(Default)]
struct Run {
    full_packs: Vec<Name>,
    records: Vec<Name>,
}

impl Packer<'_> {
    fn note_shadow(&mut self, name: Name) {
        if name.role == "s" {
            self.layout.depths.insert(name.adjoint(), self.depth);
        }
    }

    /// The records among the outputs of `op`.
    fn records(&mut self, op: &Op) -> Vec<Name> {
        let mut outputs: Vec<Name> = op.outputs();
        outputs.iter().for_each(|name| self.note_shadow(*name));
        outputs.retain(|name| self.needed.contains(name));
        self.layout.depths.extend(outputs.iter().map(|name| (*name, self.depth)));
        outputs
    }

    fn pack(&mut self, records: &[Name], is_slot: bool, span: Span) -> Name {
        let pack: Name = self.names.fresh("pack", span);
        self.layout.homes.extend(records.iter().map(|record| (*record, pack)));
        self.layout.packs.insert(pack, (records.to_vec(), is_slot));
        pack
    }

    /// Stores a run in a variable from outside the block. Unless it is `certain` to be reached, that is a slot.
    fn close(
        &mut self,
        run: Run,
        certain: bool,
        block: &mut Block,
        span: Span,
    ) -> Option<(Name, Initial)> {
        let records: Vec<Name> = [run.full_packs, run.records].concat();
        // A variable that holds an inner block's records needs no tuple around it.
        let alone = |(at, it): (usize, &Statement)| match it.op {
            Op::Declare { variable, initial } if records == [variable] => {
                Some((at, (variable, initial)))
            }
            _ => None,
        };
        if certain && let Some((at, variable)) = block.iter().enumerate().find_map(alone) {
            block.remove(at);
            return Some(variable);
        }
        let variable: Name = (!records.is_empty()).then(|| self.pack(&records, !certain, span))?;
        block.push(
            Op::Store { variable, value: Stored::Pack { records, is_slot: !certain } }.at(span),
        );
        Some((variable, if certain { Initial::Deferred } else { Initial::EmptySlot }))
    }

    fn block(&mut self, block: &mut Block, mut certain: bool) -> Outliving {
        let (mut outliving, mut run): (Outliving, Run) = Default::default();
        let (mut span, count): (Span, usize) = (Span::call_site(), block.len());
        for (position, mut statement) in std::mem::take(block).into_iter().enumerate() {
            span = statement.span;
            let records: Vec<Name> = self.records(&statement.op);
            // A flag is read even if its block is not reached.
            if let (Op::Declare { variable, initial }, [_]) = (&statement.op, &records[..]) {
                outliving.push((*variable, *initial));
                continue;
            }
            if statement.jumps || (position + 1 == count && gives_value(&statement.op)) {
                outliving.extend(self.close(std::mem::take(&mut run), certain, block, span));
                outliving.extend(self.children(&mut statement, certain));
                certain = false;
            } else {
                let mut declarations = Block::new();
                run.records.extend(declare(
                    self.children(&mut statement, true),
                    &mut declarations,
                    span,
                ));
                block.extend(declarations);
            }
            block.push(statement);
            run.records.extend(records);
            if run.records.len() >= LARGEST_PACK {
                let records: Vec<Name> = std::mem::take(&mut run.records);
                let pack: Name = self.pack(&records, false, span);
                block.push(Op::Pack { pack, records }.at(span));
                run.full_packs.push(pack);
            }
        }
        outliving.extend(self.close(run, certain, block, span));
        outliving
    }

    fn children(&mut self, Statement { span, op, .. }: &mut Statement, certain: bool) -> Outliving {
        let certain: bool =
            certain && !matches!(op, Op::LetElse { .. } | Op::If { .. } | Op::Match { .. });
        let outliving: Outliving =
            op.blocks().into_iter().flat_map(|block| self.block(block, certain)).collect();
        if let Op::Loop { it } = op {
            self.iteration(it, *span);
        }
        outliving
    }

    fn iteration(&mut self, it: &mut Loop, span: Span) {
        self.depth += 1;
        it.records = it.head.iter().flat_map(|statement| self.records(&statement.op)).collect();
        let mut declarations = Block::new();
        it.records.extend(declare(self.block(&mut it.body, true), &mut declarations, span));
        it.head.extend(declarations);
        self.layout.iterations.insert(it.run, it.records.clone());
        self.depth -= 1;
    }
}

/// Whether nothing may follow `op` in its block.
fn gives_value(op: &Op) -> bool {
    match op {
        Op::Value { sink, .. } | Op::Block { sink, .. } => matches!(sink, Sink::Tail),
        _ => matches!(op, Op::If { .. } | Op::Match { .. } | Op::Loop { .. }),
    }
}
