//! Scalar replacement: adjoints wait in registers on the way back through a loop.
//!
//! That of a place which stays the same adds up over the whole loop. That of `u[i - 1]` is carried to the
//! next iteration's `u[i]`, so a stencil updates each cell once, and vectorises. It needs a read that
//! every iteration makes, of a hoisted place that the loop does not change.

use crate::ir::{
    self, Block, Course, Function, Initial, Iteration, Loop, Motion, Name, Namer, Op, ReverseLoop,
    Site, Stored, Transfer,
};
use proc_macro2::Span;
use std::collections::{BTreeMap, HashMap};

struct Read {
    record: Name,
    hoisted: Name,
    course: Course,
    site: Site,
}

impl Read {
    /// Adds `carry` to the place that it has in an iteration.
    fn flush(&self, iteration: Iteration, carry: Name) -> Op {
        // An item's own adjoint is out of scope by then, and its elements are in cells anyway.
        let root =
            self.site.adjoint().filter(|_| !matches!(self.course.motion, Some(Motion::InItems(_))));
        Op::Flush { hoisted: self.hoisted, iteration, root, carry }
    }
}

pub fn run(function: &mut Function, names: &mut Namer) {
    let span: Span = function.span;
    ir::each_loop(function, &mut |forward, reverse| {
        let reads: Vec<Read> = steady_reads(forward);
        let mut carrier = Carrier { reverse, names, span, carries: HashMap::new() };
        let mut by_place: BTreeMap<(&str, i64), Vec<&Read>> = BTreeMap::new();
        for read in &reads {
            match (read.course.motion, &read.course.key) {
                (Some(Motion::By(0)), _) => {
                    let sum: Name = carrier.carry(&[read]);
                    carrier.reverse.after.push(read.flush(Iteration::First, sum).at(span));
                }
                (Some(Motion::By(1) | Motion::InItems(_)), Some((base, offset))) => {
                    by_place.entry((base, *offset)).or_default().push(read);
                }
                _ => {}
            }
        }
        let places: Vec<((&str, i64), Vec<&Read>)> = by_place.into_iter().collect();
        let windows = places.chunk_by(|((a, i), _), ((b, j), _)| a == b && i + 1 == *j);
        for window in windows.filter(|window| window.len() > 1) {
            let window: Vec<(&Read, Name)> =
                window.iter().map(|(_, reads)| (reads[0], carrier.carry(reads))).collect();
            carrier.slide(window);
        }
        carrier.redirect();
    });
}

fn steady_reads(forward: &mut Loop) -> Vec<Read> {
    let (mut places, mut reads): (HashMap<Name, (Name, Course)>, Vec<Read>) = Default::default();
    let counted: bool = forward.facts.counted;
    ir::scan(&mut forward.body, &mut |statement, region| match &statement.op {
        Op::Walk { place, course, hoist: Some(hoist), .. }
            if counted && course.unchanged && region.is_none() =>
        {
            places.insert(*place, (hoist.variable, course.clone()));
        }
        &Op::Transfer {
            record,
            how: Transfer::Read,
            from: site @ Site { part: Some(place), .. },
            ..
        } => {
            reads.extend(places.remove(&place).map(|(hoisted, course)| Read {
                record,
                hoisted,
                course,
                site,
            }));
        }
        _ => {}
    });
    reads
}

struct Carrier<'a> {
    reverse: &'a mut ReverseLoop,
    names: &'a mut Namer,
    span: Span,
    /// The hoisted place and the carry of each read, by its record.
    carries: HashMap<Name, (Name, Name)>,
}

impl Carrier<'_> {
    /// A new variable that takes the adjoints of these reads of one place.
    fn carry(&mut self, reads: &[&Read]) -> Name {
        let variable: Name = self.names.fresh("carry", self.span);
        self.reverse.before.push(Op::Declare { variable, initial: Initial::Zero }.at(self.span));
        self.carries.extend(reads.iter().map(|read| (read.record, (read.hoisted, variable))));
        variable
    }

    /// Adds the code for the end of each iteration, and for after the last, in either order.
    fn slide(&mut self, mut window: Vec<(&Read, Name)>) {
        let (each_up, after_up) = slide(&window, Iteration::Last(self.reverse.run), self.span);
        window.reverse();
        let (each_down, after_down) = slide(&window, Iteration::First, self.span);
        let (ascends, span): (Option<Name>, Span) = (self.reverse.ascends, self.span);
        let either = |then: Block, otherwise: Block| match ascends {
            Some(flag) => vec![Op::When { flag, then, otherwise }.at(span)],
            None => otherwise,
        };
        self.reverse.body.extend(either(each_up, each_down));
        self.reverse.after.extend(either(after_up, after_down));
    }

    fn redirect(self) {
        self.reverse.body.retain_mut(|statement| match statement.op {
            Op::RecallAccess { record, .. } => !self.carries.contains_key(&record),
            Op::Reflow { record, root, seed } => {
                if let Some(&(hoisted, carry)) = self.carries.get(&record) {
                    statement.op =
                        Op::Carry { hoisted, own: hoisted.with_role("own"), root, carry, seed };
                }
                true
            }
            _ => true,
        });
    }
}

/// After each iteration, the first place of `window` is done with, and each other takes the part of the
/// one before it. The way back ends with the iteration `last`.
fn slide(window: &[(&Read, Name)], last: Iteration, span: Span) -> (Block, Block) {
    let (mut each, mut after): (Block, Block) = Default::default();
    if let [(first, done), .., (_, newest)] = window {
        each.push(first.flush(Iteration::Current, *done).at(span));
        for (&(_, behind), &(read, carry)) in window.iter().zip(&window[1..]) {
            each.push(Op::Store { variable: behind, value: Stored::Copy(carry) }.at(span));
            after.push(read.flush(last, behind).at(span));
        }
        each.push(Op::Store { variable: *newest, value: Stored::Zero }.at(span));
    }
    (each, after)
}
