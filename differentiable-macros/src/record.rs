//! Lays out the records: the names of the way forward that the way back uses.
//!
//! The records of a run of statements become one tuple, a *pack*, which is a record of the block
//! around it. Those of a loop's body are pushed on the tape, and the pullback captures the function's.
//! The way back unpacks each where it first needs it, and declares each adjoint there too: rustc revisits
//! every variable of unknown type at each call that it checks.

use crate::ir::{
    self, Block, Function, Initial, Loop, Name, Namer, Op, ReverseLoop, Sink, Statement, Stored,
};
use proc_macro2::Span;
use std::collections::{HashMap, HashSet};

/// Rustc's time grows faster than the size of a tuple.
const LARGEST_PACK: usize = 32;

pub fn lay_out(function: &mut Function, names: &mut Namer) {
    let needed: HashSet<Name> = ir::free_names(&function.reverse);
    let mut packer = Packer { names, needed, layout: Layout::default(), depth: 0 };
    function.parameters.iter().for_each(|name| packer.note_shadow(*name));
    let outliving: Outliving = packer.block(&mut function.forward, true);
    function.records = declare(outliving, &mut function.forward, function.span);

    let mut unpacker =
        Unpacker { layout: packer.layout, in_scope: HashSet::new(), defined: Vec::new() };
    unpacker.in_scope.extend(&function.records);
    unpacker.frame(&mut function.reverse, 0);
    for parameter in &function.parameters {
        unpacker.declare_adjoint(parameter.adjoint(), &mut function.reverse, function.span);
    }
}

#[derive(Default)]
struct Layout {
    /// The pack that each record is in.
    homes: HashMap<Name, Name>,
    /// The records of each pack, and whether it is in a slot.
    packs: HashMap<Name, (Vec<Name>, bool)>,
    /// The records of an iteration, by the loop's run.
    iterations: HashMap<Name, Vec<Name>>,
    /// How many loops are around the definition of each record, and of each adjoint's shadow.
    depths: HashMap<Name, usize>,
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

struct Unpacker {
    layout: Layout,
    in_scope: HashSet<Name>,
    /// The same, in the order of their definitions.
    defined: Vec<Name>,
}

impl Unpacker {
    fn define(&mut self, name: Name) {
        if self.in_scope.insert(name) {
            self.defined.push(name);
        }
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outer: usize = self.defined.len();
        work(self);
        for name in self.defined.split_off(outer) {
            self.in_scope.remove(&name);
        }
    }

    fn declare_adjoint(&mut self, variable: Name, block: &mut Block, span: Span) {
        if !self.in_scope.contains(&variable) {
            block.push(Op::Declare { variable, initial: Initial::Zero }.at(span));
            self.define(variable);
        }
    }

    fn unpack(&mut self, record: Name, block: &mut Block, span: Span) {
        let Some(&pack) =
            self.layout.homes.get(&record).filter(|_| !self.in_scope.contains(&record))
        else {
            return;
        };
        self.unpack(pack, block, span);
        let (records, is_slot) = self.layout.packs.get(&pack).cloned().unwrap_or_default();
        records.iter().for_each(|record| self.define(*record));
        block.push(Op::Unpack { records, pack, is_slot }.at(span));
    }

    /// The way back through a frame that is inside `depth` loops. Its adjoints last through all its regions.
    fn frame(&mut self, block: &mut Block, depth: usize) {
        for statement in std::mem::take(block) {
            let (mut assigned, mut used): (HashSet<Name>, Vec<Name>) = Default::default();
            ir::each_statement(std::slice::from_ref(&statement), &mut |inner| {
                inner.op.each_use(|name| {
                    let is_own: bool =
                        name.is_adjoint() && self.layout.depths.get(&name) == Some(&depth);
                    used.extend((is_own && !assigned.contains(&name)).then_some(name));
                });
                assigned.extend(inner.op.outputs());
            });
            used.into_iter().for_each(|name| self.declare_adjoint(name, block, statement.span));
            self.statement(statement, depth, block);
        }
    }

    fn statement(&mut self, mut statement: Statement, depth: usize, block: &mut Block) {
        let (span, mut used): (Span, Vec<Name>) = (statement.span, Vec::new());
        match &statement.op {
            Op::Unwind { .. } => {
                ir::each_use(std::slice::from_ref(&statement), &mut |name| used.push(name))
            }
            op => op.each_use(|name| used.push(name)),
        }
        for name in used {
            if self.layout.depths.get(&name) == Some(&depth) {
                self.unpack(name, block, span);
            }
        }
        match &mut statement.op {
            Op::Unwind { it } => self.scoped(|this| this.iteration(it, depth + 1)),
            op => op.blocks().into_iter().for_each(|inner| self.region(inner, depth)),
        }
        statement.op.outputs().into_iter().for_each(|name| self.define(name));
        block.push(statement);
    }

    fn region(&mut self, block: &mut Block, depth: usize) {
        self.scoped(|this| {
            std::mem::take(block)
                .into_iter()
                .for_each(|statement| this.statement(statement, depth, block));
        });
    }

    fn iteration(&mut self, it: &mut ReverseLoop, depth: usize) {
        it.records = self.layout.iterations.remove(&it.run).unwrap_or_default();
        it.records.iter().for_each(|record| self.define(*record));
        self.frame(&mut it.body, depth);
    }
}
