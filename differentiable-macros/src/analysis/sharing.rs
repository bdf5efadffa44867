//! Which variables may lead to the same `Cell` or `RefCell`, and so see each other's writes.
//!
//! Each cell comes from a call, which has a variable of its own: its *origin*. A write flows into the
//! origins of all that its holders were made from, and from there on to every other way to the cell.

use super::Dependencies;
use super::activity::reachable;
use crate::tree::{Var, Vars};

/// A call that may write to the cells that `holders` lead to.
pub struct Write {
    pub holders: Vars,
    pub from: Vars,
    /// If not, it only may because other code shows that the holders have cells.
    pub is_certain: bool,
}

impl Dependencies {
    pub fn share(&mut self, holder: Var, targets: &Vars) {
        self.shares.extend(targets.iter().map(|&target| (holder, target)));
    }

    /// The variables that are likely to lead to a cell, of `count` in all.
    pub fn holders(&self, count: usize) -> Vars {
        if self.sharing.is_empty() && self.cells.is_empty() {
            return Vars::new();
        }
        let inner: Vec<bool> =
            reachable(count, self.sharing.iter().copied(), self.shares.iter().copied());
        let starts = (0..count).filter(|&i| inner[i]).map(Var).chain(self.cells.iter().copied());
        let outer: Vec<bool> = reachable(count, starts, self.shares.iter().map(|&(a, b)| (b, a)));
        (0..count).filter(|&i| outer[i]).map(Var).collect()
    }

    /// The flows of the writes, as `(from, to)`. `Var(count + i)` stands for the cells behind `Var(i)`.
    pub(super) fn write_flows(&self, count: usize, with_guesses: bool) -> Vec<(Var, Var)> {
        let behind = |var: Var| Var(count + var.0);
        let mut flows: Vec<(Var, Var)> = Vec::new();
        for Write { holders, from, .. } in
            self.writes.iter().filter(|it| it.is_certain || with_guesses)
        {
            flows.extend(
                holders
                    .iter()
                    .flat_map(|&holder| from.iter().map(move |&from| (from, behind(holder)))),
            );
        }
        if !flows.is_empty() {
            flows.extend(
                self.shares.iter().map(|&(holder, target)| (behind(holder), behind(target))),
            );
            flows.extend(self.origins.values().flatten().map(|&origin| (behind(origin), origin)));
        }
        flows
    }

    /// The origins of the cells that the function may hand to its caller, who may write to them.
    pub(super) fn returned_cells(&self, count: usize) -> Vars {
        if self.cells.is_empty() {
            return Vars::new();
        }
        let is_returned: Vec<bool> =
            reachable(count, self.returned.iter().copied(), self.shares.iter().copied());
        let is_made = |var: &Var| self.origins.values().any(|origin| *origin == Some(*var));
        self.cells.iter().copied().filter(|cell| is_returned[cell.0] && is_made(cell)).collect()
    }
}
