//! What a pass over a body learns too late, and the next one starts from.

use super::Lowerer;
use crate::analysis::Activity;
use crate::tree::{Lending, Var, Vars};

/// From this pass on, any variable that is assigned to may lend. So a chain of them takes no longer.
const LAST_CAREFUL_PASS: usize = 3;

#[derive(Clone, Default)]
pub(super) struct Hindsight {
    passes: usize,
    /// The variables whose methods are unlikely to only read, whatever their names.
    pub distrusted: Vars,
    /// Those that hold a `&mut` from an earlier iteration of a loop.
    lending: Vars,
    /// Those that are likely to lead to a `Cell` or a `RefCell`.
    pub sharing: Vars,
    /// The captures that are changed by a call with a derivative.
    pub changing: Vars,
}

impl Hindsight {
    pub fn lending(&self, var: Var, is_assignable: bool) -> Lending {
        let is_presumed = is_assignable && self.passes > LAST_CAREFUL_PASS;
        if is_presumed || self.lending.contains(&var) { Lending::Parts } else { Lending::No }
    }
}

impl Lowerer {
    /// `None` if this pass will do.
    pub(super) fn new_hindsight(&self) -> Option<Hindsight> {
        let (old, mut new) = (&self.hindsight, self.hindsight.clone());
        if old.passes == 0 {
            new.distrusted = self.changed_by_a_reader();
            new.sharing = self.dependencies.holders(self.variables.len());
        }
        if !self.changed_captures.is_empty() && old.passes <= LAST_CAREFUL_PASS {
            let activity = Activity::of(&self.variables, &self.dependencies);
            let varied = self
                .changed_captures
                .iter()
                .filter(|(_, operands)| operands.iter().any(|&it| activity.is_varied(it)));
            new.changing.extend(varied.map(|(capture, _)| *capture));
        }
        new.lending.extend(&self.lending_late);
        new.passes += 1;
        (new.distrusted != old.distrusted
            || new.lending != old.lending
            || new.sharing != old.sharing
            || new.changing != old.changing)
            .then_some(new)
    }
}
