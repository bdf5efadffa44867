//! The order of a loop's way back. If its iterations are independent, it begins with the first, and
//! LLVM then has no need to reverse the lanes of each vector.
//!
//! The syntax must show that each variable which the loop changes is a sum, a `collect`, or is used
//! at one place that moves. The types must show that the iterations record nothing but operands. Then
//! none of them skips a statement, finds a cell by an address of its own, or runs a callee that does.
//!
//! Unless it has a sum, such a loop also leaves out the iterations at either end whose results have no
//! adjoints.

use super::carry::Carries;
use super::frame::Frame;
use super::idle::Idling;
use super::operand::Motion;
use super::place::Access;
use super::{Emitter, Operand, code};
use crate::ir::{Expr, Kind, Path, Var};
use proc_macro2::TokenStream;
use syn::Ident;

/// The variables that a loop names and changes, with their uses before it.
pub(super) struct Changed(Vec<(Var, isize)>);

/// Code for before the way back through the iterations, for the start of each, and for after them.
#[derive(Default)]
pub(super) struct Ascent {
    /// Declares `ascends`, and the iterations that are `seeded`.
    before: TokenStream,
    each: TokenStream,
    after: TokenStream,
}

impl Emitter<'_> {
    /// Counts a use of a variable's value. Adding to it takes its uses back.
    pub(super) fn count_use(&mut self, var: Var, count: isize) {
        *self.uses.entry(var).or_default() += count;
    }

    fn uses_of(&self, var: Var) -> isize {
        self.uses.get(&var).copied().unwrap_or(0)
    }

    /// Notes `sum += term` and `sum = sum + term`.
    pub(super) fn note_addition(&mut self, place: &Expr, op: Option<&str>, value: &Expr) {
        let whole = |expr: &Expr| expr.path().filter(|path| *path == Path::whole(path.root));
        let Some(sum) = whole(place) else { return };
        match (op, &value.kind) {
            (Some("AddAssign" | "SubAssign"), _) => self.count_use(sum.root, -1),
            (None, Kind::Operator { op: "Add" | "Sub", left, right: Some(right), .. })
                if whole(left).as_ref() == Some(&sum)
                    && !right.facts.effects.changes_variable(sum.root) =>
            {
                self.count_use(sum.root, -2);
            }
            _ => {}
        }
    }

    pub(super) fn changed_by(&self, expr: &Expr, body: &Expr) -> Changed {
        let effects = &expr.facts.effects;
        let outer = body.facts.effects.mentions.difference(&effects.declares);
        let changed = outer.filter(|var| {
            self.program.activity.is_active(**var) && effects.changes_variable(**var)
        });
        Changed(changed.map(|var| (*var, self.uses_of(*var))).collect())
    }

    pub(super) fn note_write(&mut self, root: Option<Var>, target: &Operand, access: &Access) {
        let frame = self.frames.len() - 1;
        let is_own = target.steps.is_empty()
            && target.slot.is_some_and(|slot| slot.frame == frame && !slot.pinned);
        if let (Some(facts), false) = (&mut self.frame().iteration, is_own) {
            facts.writes.push((root, access.hoisted.as_ref().map(|(hoisted, _)| hoisted.clone())));
        }
    }

    /// For the loop whose `frame` has just ended, and whose records are in `run`.
    pub(super) fn ascent(
        &mut self,
        expr: &Expr,
        Changed(changed): Changed,
        frame: &Frame,
        run: &Ident,
    ) -> Option<Ascent> {
        let (facts, Kind::Loop { gathers, body, .. }) = (frame.iteration.as_ref()?, &expr.kind)
        else {
            return None;
        };
        let is_independent = |&(var, uses): &(Var, isize)| {
            let mut places = facts.places.iter().filter(|(root, _)| *root == var).map(|(_, it)| it);
            let Some(first) = places.clone().next() else { return false };
            let moves = |it: &Operand| {
                matches!(it.motion, Some(Motion::By(1 | -1)))
                    && it.key.is_some()
                    && it.key == first.key
            };
            let is_variable =
                |it: &Operand| it.steps.is_empty() && it.slot.is_some_and(|slot| !slot.pinned);
            let is_sum = self.uses_of(var) == uses && places.clone().all(is_variable);
            *gathers == Some(var) || is_sum || places.all(moves)
        };
        if !changed.iter().all(is_independent) {
            return None;
        }
        let (records, others) = (frame.tuple(), frame.tuple_without(&facts.operands));
        let additions =
            facts.additions.iter().try_fold(code!(self.span => ()), |rest, addition| {
                frame.has_record(addition).then(|| code!(self.span => (#addition, #rest)))
            })?;
        let mut ascent = Ascent {
            before: code!(self.span => let ascends = #run.may_ascend(|#records| (#others, #additions));),
            ..Ascent::default()
        };
        let mut gathered_cells = None;
        if let Some(&slot) = gathers.as_ref().and_then(|var| self.slots.get(var)) {
            let (gathered, end) = (self.adjoint(slot), self.name("end"));
            let without = |count| code!(self.span => if ascends { #gathered = rt::Completes::without(#end, #count); });
            ascent.before.extend(code!(self.span => let #end = #gathered;));
            ascent.each = without(code!(self.span => #run.len() - 1 - k));
            ascent.after = without(code!(self.span => #run.len()));
            gathered_cells = Some(code!(self.span => rt::Completes::written(#end, #run.len())));
        }
        let written = facts.writes.iter().map(|(root, hoisted)| match hoisted {
            Some(hoisted) => Some(code!(self.span => #hoisted.written())),
            None => gathered_cells.clone().filter(|_| root == gathers),
        });
        // A callee could change something else.
        let seeded = match written.collect::<Option<Vec<_>>>().filter(|_| !body.facts.effects.calls)
        {
            Some(written) => {
                code!(self.span => rt::seeded(ascends, #run.len(), || [#(#written),*]))
            }
            None => code!(self.span => 0..#run.len()),
        };
        ascent.before.extend(code!(self.span => let seeded = #seeded;));
        Some(ascent)
    }

    /// Goes back through the iterations in `run`, with wider vectors if they are independent.
    pub(super) fn way_back(
        &self,
        frame: &Frame,
        run: &Ident,
        Carries { before, descending, ascending }: Carries,
        ascent: Option<Ascent>,
        idling: Option<&Idling>,
    ) -> TokenStream {
        let either = |up: &TokenStream, down: &TokenStream| {
            if ascent.is_some() && up.to_string() != down.to_string() {
                code!(self.span => if ascends { #up } else { #down })
            } else {
                down.clone()
            }
        };
        let each = either(&ascending.each, &descending.each);
        let after = Some(either(&ascending.after, &descending.after))
            .filter(|it| !it.is_empty())
            .into_iter();
        let (order, visited) = match ascent {
            Some(_) => (
                code!(self.span => in_order(ascends, seeded.start..seeded.end)),
                code!(self.span => seeded),
            ),
            None => (code!(self.span => backwards()), code!(self.span => #run)),
        };
        // The adjoint of a place that stays still is a serial sum. Only inlined can it be found unused.
        let mut places = frame.iteration.iter().flat_map(|facts| &facts.places);
        let sums = places
            .any(|(_, it)| it.slot.is_some() && it.unchanged && it.motion == Some(Motion::By(0)));
        let may_widen = ascent.is_some() && !frame.is_serial.1 && !sums;
        let Ascent { before: choose, each: seek, after: rewind } = ascent.unwrap_or_default();
        let (records, backward) = (frame.tuple(), frame.backward(seek, each));
        let number = idling.map(|idling| &idling.number).into_iter();
        let steps = code!(self.span =>
            #before
            for (k, #records) in #run.#order { #(let k = #number;)* #backward }
            #(if !#visited.is_empty() { #after })*
            #rewind
        );
        if !may_widen {
            return code!(self.span => #choose #steps);
        }
        let adjoints: Vec<_> = self.frames.iter().flat_map(|it| it.adjoints_in(&steps)).collect();
        let trips = code!(self.span => if ascends { #run.len() } else { 0 });
        let adjoints = code!(self.span => (#(#adjoints,)*));
        let widely = super::widely(self.span, trips, code!(self.span => #steps #adjoints));
        code!(self.span => #choose #adjoints = #widely;)
    }
}
