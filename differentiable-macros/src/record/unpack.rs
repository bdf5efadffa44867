//! Unpacks each record where the way back first needs it, and declares each adjoint there too: rustc
//! revisits every variable of unknown type at each call that it checks.

use super::Layout;
use crate::ir::{self, Block, Function, Initial, Name, Namer, Op, ReverseLoop, Statement};
use proc_macro2::Span;
use std::collections::{HashMap, HashSet};

pub fn run(function: &mut Function, layout: Layout, names: &mut Namer) {
    let mut mentions: Mentions = mentions(&function.reverse);
    let results = || function.parameters.iter().map(|parameter| parameter.adjoint());
    results().for_each(|adjoint| *mentions.entry(adjoint).or_default() += 1);
    let in_scope: HashSet<Name> = function.records.iter().copied().collect();
    let mut unpacker = Unpacker { names, layout, in_scope, defined: Vec::new(), mentions };
    unpacker.block(&mut function.reverse, 0);
    for adjoint in results() {
        unpacker.declare_adjoint(adjoint, &mut function.reverse, function.span);
    }
}

type Mentions = HashMap<Name, usize>;

fn mentions(block: &[Statement]) -> Mentions {
    let mut mentions = Mentions::new();
    ir::each_use(block, &mut |name| {
        if name.is_adjoint() {
            *mentions.entry(name).or_default() += 1;
        }
    });
    mentions
}

struct Unpacker<'a> {
    names: &'a mut Namer,
    layout: Layout,
    in_scope: HashSet<Name>,
    /// The same, in the order of their definitions.
    defined: Vec<Name>,
    /// How often the way back names each adjoint.
    mentions: Mentions,
}

impl Unpacker<'_> {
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

    /// Code that is inside `depth` loops.
    fn block(&mut self, block: &mut Block, depth: usize) {
        for statement in std::mem::take(block) {
            for part in self.with_first_terms(statement, depth) {
                for adjoint in self.needed_before(&part, depth) {
                    self.declare_adjoint(adjoint, block, part.span);
                }
                self.statement(part, depth, block);
            }
        }
    }

    /// Whether `name` is an adjoint of this frame that nothing has been added to yet.
    fn is_new(&self, name: Name, depth: usize) -> bool {
        name.is_adjoint()
            && !self.in_scope.contains(&name)
            && self.layout.depths.get(&name) == Some(&depth)
    }

    /// The first term of an adjoint defines it, so that it need not start as zero.
    fn with_first_terms(&mut self, Statement { span, op, .. }: Statement, depth: usize) -> Block {
        match op {
            Op::Reflow { record, root: Some(adjoint), seed } if self.is_new(adjoint, depth) => {
                vec![Op::Reflowed { adjoint, record, seed }.at(span)]
            }
            Op::Pull { record, seed, to } => {
                let (mut terms, mut sums): ([Option<Name>; 2], Block) = Default::default();
                for (side, to) in to.into_iter().enumerate() {
                    let Some(to) = to else { continue };
                    let is_first: bool = self.is_new(to, depth) && !terms.contains(&Some(to));
                    let term: Name = if is_first { to } else { self.names.fresh("term", span) };
                    sums.extend((!is_first).then(|| Op::Accumulate { to, term }.at(span)));
                    terms[side] = Some(term);
                }
                sums.insert(0, Op::Pulled { terms, record, seed }.at(span));
                sums
            }
            op => vec![op.at(span)],
        }
    }

    /// The new adjoints that `statement` uses. One that only a branch uses is left to that.
    fn needed_before(&self, statement: &Statement, depth: usize) -> Vec<Name> {
        let inside: Mentions = match &statement.op {
            Op::When { then, .. } => mentions(then),
            _ => Mentions::new(),
        };
        let (mut assigned, mut used): (HashSet<Name>, Vec<Name>) = Default::default();
        ir::each_statement(std::slice::from_ref(statement), &mut |inner| {
            inner.op.each_use(|name| {
                let is_needed: bool = self.is_new(name, depth) && !assigned.contains(&name);
                used.extend(
                    (is_needed && inside.get(&name) != self.mentions.get(&name)).then_some(name),
                );
            });
            assigned.extend(inner.op.outputs());
        });
        used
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
            op => op
                .blocks()
                .into_iter()
                .for_each(|inner| self.scoped(|this| this.block(inner, depth))),
        }
        statement.op.outputs().into_iter().for_each(|name| self.define(name));
        block.push(statement);
    }

    fn iteration(&mut self, it: &mut ReverseLoop, depth: usize) {
        it.records = self.layout.iterations.remove(&it.run).unwrap_or_default();
        it.records.iter().for_each(|record| self.define(*record));
        self.block(&mut it.body, depth);
    }
}
