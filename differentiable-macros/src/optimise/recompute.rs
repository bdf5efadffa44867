//! Store or recompute: gets the operands of a product back without a record of their own.
//!
//! An operand may be a constant, an invariant of the loop, an element of a *column* (a slice that is kept
//! as a whole), another operation's record, or a few sums and products of those. A formula's type says
//! whether all its leaves are floats that are at hand. If not, the operand is recorded after all.

use crate::ir::{
    self, Block, Callee, Constancy, Formula, Function, Initial, LoopFacts, Motion, Name, Namer, Op,
    Operand, Region, Site, Statement, Step, Stored, Transfer,
};
use crate::tree::Operator;
use crate::{syntax, vocabulary};
use proc_macro2::Span;
use std::collections::{HashMap, HashSet};

/// More operations than this cost more than a record's store and load.
const MOST_OPERATIONS: usize = 4;

/// If a leaf is out of scope on the way forward, rustc learns the formula's type only on the way back.
/// Until then it revisits the formula at every call.
const MOST_LATE_FORMULAS: usize = 32;

pub fn run(function: &mut Function, names: &mut Namer) {
    let mut budget: usize = MOST_LATE_FORMULAS;
    ir::each_loop(function, &mut |forward, reverse| {
        let mut frame = Frame::new(Some(&forward.facts), &mut forward.prologue, names, &mut budget);
        for statement in forward.head.iter().filter(|_| forward.facts.counted) {
            if let Op::Draw { item: Some((shadow, _)), stream: Some((_, plan)), .. } = statement.op
            {
                frame.formulas.insert(shadow, (Formula::Item(plan), None));
            }
        }
        let kept: HashSet<Name> = frame.rewrite(&mut forward.body, &mut reverse.body);
        for block in [&mut forward.prologue, &mut forward.body] {
            ir::scan(block, &mut |statement, _| {
                if let Op::Plan { plan: name, keep, .. } | Op::Column { column: name, keep, .. } =
                    &mut statement.op
                {
                    *keep |= kept.contains(name);
                }
            });
        }
    });
    Frame::new(None, &mut Block::new(), names, &mut budget)
        .rewrite(&mut function.forward, &mut function.reverse);
}

struct Frame<'a> {
    facts: Option<&'a LoopFacts>,
    prologue: &'a mut Block,
    names: &'a mut Namer,
    /// How many more late formulas the function may have.
    budget: &'a mut usize,
    /// The value beside a shadow or at a place, and the region in which it is at hand.
    formulas: HashMap<Name, (Formula, Region)>,
    /// The places whose values could be kept as columns.
    elements: HashSet<Name>,
    columns: HashSet<Name>,
    /// The names of the blocks that have ended.
    out_of_scope: HashSet<Name>,
    /// The operands of each operator, by its record.
    operands: HashMap<Name, [Formula; 2]>,
}

impl<'a> Frame<'a> {
    fn new(
        facts: Option<&'a LoopFacts>,
        prologue: &'a mut Block,
        names: &'a mut Namer,
        budget: &'a mut usize,
    ) -> Self {
        let (formulas, elements, columns, out_of_scope, operands) = Default::default();
        Self { facts, prologue, names, budget, formulas, elements, columns, out_of_scope, operands }
    }

    /// Returns the columns that are to be kept.
    fn rewrite(mut self, forward: &mut Block, reverse: &mut Block) -> HashSet<Name> {
        ir::rewrite(forward, &mut |statement, region, block| {
            self.statement(statement, region, block)
        });
        ir::rewrite(reverse, &mut |statement, _, block| {
            if let Op::Pull { record, .. } = statement.op
                && let Some(operands) = self.operands.remove(&record)
            {
                block.push(
                    Op::Recompute { record, pullback: record.with_role("pullback"), operands }
                        .at(statement.span),
                );
            }
            block.push(statement);
        });
        self.columns
    }

    /// A slot that all iterations share.
    fn slot(&mut self, role: &'static str, span: Span) -> Name {
        let variable: Name = self.names.fresh(role, span);
        self.prologue.push(Op::Declare { variable, initial: Initial::EmptySlot }.at(span));
        variable
    }

    /// Notes that `to` has the value at `from`.
    fn copy(&mut self, to: Name, from: &Site) {
        let source: Option<Name> =
            from.part.or(from.root.filter(|_| from.fixed).map(|root| root.name));
        self.formulas.extend(
            source.and_then(|source| self.formulas.get(&source)).map(|it| (to, it.clone())),
        );
    }

    fn statement(&mut self, mut statement: Statement, region: Region, block: &mut Block) {
        for inner in statement.op.blocks() {
            self.out_of_scope.extend(inner.iter().flat_map(|it| it.op.outputs()));
        }
        let (span, mut after): (Span, Vec<Op>) = (statement.span, Vec::new());
        match &statement.op {
            Op::Walk { place, from, steps, .. }
                if steps.iter().all(|step| matches!(step, Step::Deref)) =>
            {
                self.copy(*place, from);
            }
            Op::Walk { place, steps, course, .. } => {
                let is_element: bool = matches!(steps.last(), Some(Step::Index { .. }))
                    && course.motion == Some(Motion::By(1));
                // A loop that waits for its sum has time to record each element. A copy could not be
                // used again either, if the loop around it changes the slice.
                let is_worth = |it: &LoopFacts| {
                    it.counted && !(course.changes_outside && (it.is_serial() || it.sums()))
                };
                if is_element
                    && course.unchanged
                    && region.is_none()
                    && self.facts.is_some_and(is_worth)
                {
                    self.elements.insert(*place);
                }
            }
            &Op::HoistAccess { place, hoist, .. } if self.elements.contains(&place) => {
                let column: Name = self.slot("column", span);
                after.push(Op::Column { column, place, hoist, keep: false });
                self.formulas.insert(place, (Formula::Column(column), None));
            }
            Op::Transfer { shadow, how: Transfer::Read | Transfer::Bind, from, .. } => {
                self.copy(*shadow, from)
            }
            Op::Call { shadow, record, it, .. } => {
                if let Callee::Method { name, .. } | Callee::Float { name, .. } = &it.callee
                    && vocabulary::keeps_result(&syntax::name(name))
                {
                    self.formulas.insert(*shadow, (Formula::Result(*record), region));
                }
            }
            Op::Operator { shadow, record, op, operands, .. } => {
                let mut operation = Operation {
                    op: *op,
                    operands,
                    record: *record,
                    region,
                    span,
                    before: Vec::new(),
                    after,
                };
                let result: Option<Formula> = self.operator(&mut operation);
                self.formulas.extend(result.map(|formula| (*shadow, (formula, region))));
                block.extend(operation.before.into_iter().map(|op| op.at(span)));
                after = operation.after;
            }
            _ => {}
        }
        block.push(statement);
        block.extend(after.into_iter().map(|op| op.at(span)));
    }

    /// Returns the formula of its result.
    fn operator(&mut self, it: &mut Operation) -> Option<Formula> {
        let (record, [a, b]) = (it.record, it.operands);
        let [pullback, left, right] =
            ["pullback", "left", "right"].map(|role| record.with_role(role));
        it.after.push(Op::Operands { pullback, left, right, record });
        let first: Formula = self.operand(it, 0, left);
        let is_square: bool = it.op == Operator::Mul && a.shadow.is_some() && a.shadow == b.shadow;
        let second: Formula = if is_square { first.clone() } else { self.operand(it, 1, right) };
        self.operands.insert(record, [first, second]);

        let is_at_hand = |operand: &Operand| {
            !matches!(operand.constancy, Constancy::Unknown)
                || self.formula(operand, it.region).is_some()
        };
        if !matches!(it.op, Operator::Add | Operator::Sub | Operator::Mul)
            || !is_at_hand(a)
            || !is_at_hand(b)
        {
            return None;
        }
        let formula = Formula::Operation(it.op, Box::new([self.leaf(it, 0)?, self.leaf(it, 1)?]));
        (operations(&formula) <= MOST_OPERATIONS).then_some(formula)
    }

    fn formula(&self, operand: &Operand, region: Region) -> Option<Formula> {
        let (formula, under) = self.formulas.get(&operand.shadow.filter(|_| operand.fixed)?)?;
        (under.is_none() || *under == region).then(|| formula.clone())
    }

    /// An operand as a part of the formula of its operator's result.
    fn leaf(&mut self, it: &mut Operation, position: usize) -> Option<Formula> {
        match &it.operands[position].constancy {
            Constancy::Named(constant) => Some(Formula::Named {
                pullback: it.record.with_role("pullback"),
                constant: constant.clone(),
            }),
            &Constancy::Invariant(proof) => {
                let (variable, operands) = (
                    self.slot("invariant", it.span),
                    it.operands.each_ref().map(|it| it.value.clone()),
                );
                it.before.push(Op::Store {
                    variable,
                    value: Stored::Leaf { op: it.op, operands, position, proof },
                });
                Some(Formula::Invariant(variable))
            }
            Constancy::Unknown => self.formula(&it.operands[position], it.region),
        }
    }

    /// How the way back gets an operand, which the operator has given as `value`.
    fn operand(&mut self, it: &mut Operation, position: usize, value: Name) -> Formula {
        let (operand, partner): (&Operand, &Operand) =
            (&it.operands[position], &it.operands[1 - position]);
        // A factor is needed only for its partner's sake.
        let is_used: bool = match it.op.unassigned() {
            Operator::Mul => partner.shadow.is_some(),
            op => matches!(op, Operator::Div | Operator::Rem),
        };
        let formula: Formula = match &operand.constancy {
            _ if !is_used => return Formula::Unused,
            Constancy::Named(_) => return self.leaf(it, position).unwrap_or(Formula::Unused),
            &Constancy::Invariant(proof) => {
                let variable: Name = self.slot("invariant", it.span);
                it.after.push(Op::Store {
                    variable,
                    value: Stored::Invariant { operand: value, proof },
                });
                if proof.is_none() {
                    return Formula::Invariant(variable);
                }
                Formula::Invariant(variable)
            }
            // One more column takes as much room as the record that it replaces.
            Constancy::Unknown => {
                let is_worth = |it: &Formula| {
                    self.new_columns(it) <= 1 && (*self.budget > 0 || self.is_in_scope(it))
                };
                match self.formula(operand, it.region).filter(is_worth) {
                    Some(formula) => formula,
                    None => {
                        let shadow: Option<Name> = operand.shadow.filter(|_| operand.fixed);
                        self.formulas.extend(
                            shadow.map(|shadow| (shadow, (Formula::Recorded(value), it.region))),
                        );
                        return Formula::Recorded(value);
                    }
                }
            }
        };
        self.columns.extend(columns(&formula));
        let typed: Option<Formula> = self.is_in_scope(&formula).then(|| formula.clone());
        *self.budget -= usize::from(typed.is_none());
        let saved: Name = self.names.fresh("saved", it.span);
        it.after.push(Op::SaveUnlessKnown { saved, operand: value, typed });
        Formula::OrSaved(Box::new(formula), saved)
    }

    fn is_in_scope(&self, formula: &Formula) -> bool {
        match formula {
            Formula::Recorded(name)
            | Formula::Result(name)
            | Formula::Named { pullback: name, .. } => !self.out_of_scope.contains(name),
            Formula::Operation(_, operands) => operands.iter().all(|it| self.is_in_scope(it)),
            _ => true,
        }
    }

    fn new_columns(&self, formula: &Formula) -> usize {
        columns(formula).iter().filter(|column| !self.columns.contains(column)).count()
    }
}

/// An operator, and the instructions that go around it.
struct Operation<'a> {
    op: Operator,
    operands: &'a [Operand; 2],
    record: Name,
    region: Region,
    span: Span,
    before: Vec<Op>,
    after: Vec<Op>,
}

fn operations(formula: &Formula) -> usize {
    match formula {
        Formula::Operation(_, operands) => 1 + operands.iter().map(operations).sum::<usize>(),
        _ => 0,
    }
}

fn columns(formula: &Formula) -> HashSet<Name> {
    match formula {
        Formula::Column(name) | Formula::Item(name) => HashSet::from([*name]),
        Formula::Operation(_, operands) => operands.iter().flat_map(columns).collect(),
        _ => HashSet::new(),
    }
}
