//! Which of a loop's updates may wait in a [backlog](super::backlog).
//!
//! Those of a place that stays still keep the loop from being vectorised. They may wait, with all
//! others that could hit the same place, if nothing else in the loop uses what they change.

use super::Emitter;
use super::definitions::Definitions;
use super::invariance::indices;
use super::straight::Straight;
use crate::ir::{Expr, Kind, Path};

/// With fewer in sight, and no callee, the runtime is not even asked.
const LEAST_PRODUCTS: usize = 4;

/// `place op= term`, or `variable = variable op term`.
pub(super) struct Update<'e> {
    pub assignment: &'e Expr,
    pub place: &'e Expr,
    /// The operator's left operand.
    old: &'e Expr,
    pub term: &'e Expr,
    path: Path,
}

impl<'e> Update<'e> {
    pub fn of(assignment: &'e Expr) -> Option<Self> {
        let Kind::Assign { place, op, value } = &assignment.kind else { return None };
        let path = place.path()?;
        let (old, term) = match (op, &value.kind) {
            (Some(_), _) => (&**place, &**value),
            (None, Kind::Operator { left, right: Some(term), .. })
                if path == Path::whole(path.root) && left.path().as_ref() == Some(&path) =>
            {
                (&**left, &**term)
            }
            _ => return None,
        };
        let is_plain = !term.facts.effects.changes_variable(path.root);
        is_plain.then_some(Self { assignment, place, old, term, path })
    }

    pub fn indices(&self) -> Vec<&'e Expr> {
        self.place.place().map(indices).unwrap_or_default()
    }
}

impl Emitter<'_> {
    /// For the current loop, whose body is `straight`. None, unless the rest may then be vectorised.
    pub(super) fn waiting_updates<'e>(&self, straight: &Straight<'e>) -> Option<Vec<Update<'e>>> {
        let Straight { definitions, places, assignments, has_callees, products, .. } = straight;
        let effects = &self.iteration()?.effects;
        let is_outer = |path: &Path| {
            self.slots.contains_key(&path.root) && !effects.declares.contains(&path.root)
        };
        let may_wait =
            |it: &Update| is_outer(&it.path) && !self.program.variables[it.path.root.0].deferred;
        let all = || assignments.iter().filter_map(|it| Update::of(it)).filter(may_wait);
        let stays = |index: &Expr| self.step_through(index, definitions) == Some(0);
        let still: Vec<_> = all().filter(|it| it.indices().into_iter().all(stays)).collect();
        let updates: Vec<_> =
            all().filter(|it| still.iter().any(|still| still.path.overlaps(&it.path))).collect();

        let waits = |path: &Path| updates.iter().any(|it| it.path.overlaps(path));
        let is_apart = |place: &&Expr| {
            let is_this = |part: &Expr| std::ptr::eq(part, *place);
            updates.iter().any(|it| is_this(it.place) || is_this(it.old))
                || place.path().is_some_and(|path| !waits(&path))
        };
        let is_carried =
            |path: &Path| is_outer(path) && !path.parts.contains(&None) && !waits(path);
        let mut indices = places.iter().filter_map(|it| it.place()).flat_map(indices);
        let may_gain = !updates.is_empty()
            && (*has_callees || *products >= LEAST_PRODUCTS)
            && !effects.changes.iter().any(is_carried)
            && indices.all(|index| self.step_through(index, definitions).is_some());
        (may_gain && places.iter().all(is_apart)).then_some(updates)
    }

    /// As [`step_of`](Self::step_of), before the `let`s that `index` names have been emitted.
    fn step_through<'e>(&self, index: &'e Expr, definitions: &Definitions<'e>) -> Option<i8> {
        let (index, step) = (definitions.meaning(index), |it| self.step_through(it, definitions));
        match &index.kind {
            Kind::Operator { op, left, right: Some(right), .. } => {
                match (*op, step(left)?, step(right)?) {
                    ("Add", left, right) => left.checked_add(right),
                    ("Sub", left, right) => left.checked_sub(right),
                    (_, left, right) => (left == 0 && right == 0).then_some(0),
                }
            }
            _ => self.step_of(index),
        }
    }
}
