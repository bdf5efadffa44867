//! Keeps one address for a whole loop, where a place stays still or moves by one element.
//!
//! It needs the place's motion from the induction analysis. The motion holds only with its proof, and
//! each iteration confirms its indices before it uses a cell that it has not looked up. If the proof
//! fails, each iteration keeps its own record after all.

use crate::ir::{
    self, Block, Course, Function, Hoist, Initial, Key, Loop, Motion, Name, Namer, Op, Region,
    ReverseLoop, Site, Statement, Step, Stored, Transfer,
};
use proc_macro2::Span;
use std::collections::{HashMap, HashSet};

pub fn run(function: &mut Function, names: &mut Namer) {
    ir::each_loop(function, &mut |forward, reverse| hoist(forward, reverse, names));
}

/// How the way back gets a record that has been hoisted.
#[derive(Clone, Copy)]
struct Recall {
    hoisted: Name,
    own: Name,
    /// For a read or a write: that of an earlier use of the same place, if there is one.
    access: Option<Option<Name>>,
}

struct Hoister<'a> {
    names: &'a mut Namer,
    prologue: &'a mut Block,
    /// The places that are read or written.
    accessed: HashSet<Name>,
    /// Those of them that have been hoisted.
    places: HashMap<Name, Recall>,
    /// The other places that move, with their proofs.
    moving: HashMap<Name, (Motion, Option<Name>)>,
    /// The variable of each place that every iteration uses.
    known: HashMap<Key, Name>,
    records: HashMap<Name, Recall>,
    has_first_iteration: bool,
}

fn hoist(forward: &mut Loop, reverse: &mut ReverseLoop, names: &mut Namer) {
    let mut accessed: HashSet<Name> = HashSet::new();
    ir::scan(&mut forward.body, &mut |statement, _| {
        accessed.extend(access(&statement.op).and_then(|it| it.0.part))
    });
    let (places, moving, known, records) = Default::default();
    let prologue: &mut Block = &mut forward.prologue;
    let mut hoister = Hoister {
        names,
        prologue,
        accessed,
        places,
        moving,
        known,
        records,
        has_first_iteration: false,
    };
    ir::rewrite(&mut forward.body, &mut |statement, region, block| {
        hoister.statement(statement, region, block)
    });
    // The first iteration finds the places. Apart, it leaves the others a simple loop.
    forward.peeled = (hoister.has_first_iteration && forward.facts.is_simple()).then(Block::new);

    // A collection may move the cells.
    let mut flags: Vec<Name> = Vec::new();
    ir::each_statement(&forward.body, &mut |statement| {
        if let Op::HoistAccess { hoist, .. } = statement.op {
            flags.extend(hoist.seen);
        }
    });
    ir::scan(&mut forward.body, &mut |statement, _| {
        if let Op::Collect { seen, .. } = &mut statement.op {
            *seen = flags.clone();
        }
    });

    ir::rewrite(&mut reverse.body, &mut |statement, _, block| {
        if let Op::Reflow { record, .. } | Op::Take { record, .. } = statement.op
            && let Some(&Recall { hoisted, own, access }) = hoister.records.get(&record)
        {
            let recall: Op = match access {
                Some(same_as) => Op::RecallAccess { record, hoisted, own, same_as },
                None => Op::RecallTransfer { record, hoisted, own },
            };
            block.push(recall.at(statement.span));
        }
        block.push(statement);
    });
}

/// The site and the record of a read or a write.
fn access(op: &Op) -> Option<(Site, Name)> {
    match *op {
        Op::Transfer { how: Transfer::Read, from: site, record, .. }
        | Op::Write { to: site, record, .. } => Some((site, record)),
        _ => None,
    }
}

impl Hoister<'_> {
    fn declare(&mut self, role: &'static str, initial: Initial, span: Span) -> Name {
        let variable: Name = self.names.fresh(role, span);
        self.prologue.push(Op::Declare { variable, initial }.at(span));
        variable
    }

    fn statement(&mut self, mut statement: Statement, region: Region, block: &mut Block) {
        let (span, mut after): (Span, Vec<Op>) = (statement.span, Vec::new());
        if let Some((Site { part: Some(place), .. }, record)) = access(&statement.op) {
            self.records.extend(self.places.get(&place).map(|recall| (record, *recall)));
        }
        match &mut statement.op {
            Op::Walk {
                place,
                steps,
                course: course @ Course { motion: Some(_), .. },
                hoist,
                ..
            } => {
                *hoist = self.walk(*place, steps, course, region, span, &mut after);
            }
            &mut Op::Transfer { record, from: Site { part: Some(place), .. }, .. } => {
                if let Some(&(motion, proof)) = self.moving.get(&place) {
                    let hoisted: Name = self.declare("hoisted", Initial::HoistedTransfer, span);
                    let (own, hoist) = (
                        hoisted.with_role("own"),
                        Hoist { variable: hoisted, motion, proof, seen: None },
                    );
                    after.push(Op::HoistTransfer { own, record, hoist });
                    self.records.insert(record, Recall { hoisted, own, access: None });
                }
            }
            _ => {}
        }
        block.push(statement);
        block.extend(after.into_iter().map(|op| op.at(span)));
    }

    fn walk(
        &mut self,
        place: Name,
        steps: &[Step],
        course: &Course,
        region: Region,
        span: Span,
        after: &mut Vec<Op>,
    ) -> Option<Hoist> {
        let (motion, proof, is_access) =
            (course.motion?, course.proof, self.accessed.contains(&place));
        if !is_access && (motion == Motion::By(0) || steps.is_empty()) {
            return None;
        }
        let has_variable_index: bool =
            steps.iter().any(|it| matches!(it, Step::Index { literal: None, .. }));
        if matches!(motion, Motion::By(_)) && has_variable_index {
            let course: Name = self.declare("course", Initial::Course, span);
            after.push(Op::ConfirmCourse { course, place, motion, proof });
            self.has_first_iteration = true;
        }
        if !is_access {
            self.moving.insert(place, (motion, proof));
            return None;
        }
        let hoisted: Name = self.declare("hoisted", Initial::HoistedAccess, span);
        let seen = (!matches!(motion, Motion::WithItems(_)))
            .then(|| self.declare("seen", Initial::False, span));
        let (own, hoist) =
            (hoisted.with_role("own"), Hoist { variable: hoisted, motion, proof, seen });
        after.push(Op::HoistAccess { own, place, hoist });
        after.extend(seen.map(|variable| Op::Store { variable, value: Stored::True }));
        self.has_first_iteration |= seen.is_some();

        // With one variable for both uses, LLVM sees one address.
        let earlier: Option<Name> =
            course.key.as_ref().and_then(|key| self.known.get(key).copied());
        if let (Some(key), None, None) = (&course.key, earlier, region) {
            self.known.insert(key.clone(), hoisted);
        }
        self.places.insert(place, Recall { hoisted, own, access: Some(earlier) });
        Some(hoist)
    }
}
