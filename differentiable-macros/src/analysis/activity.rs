//! Activity: which variables need a derivative.
//!
//! A variable is *varied* if it depends on a differentiated parameter, *useful* if a result or a
//! `&mut` parameter depends on it, and *active* if both. The order of statements plays no part, so
//! loops need no special care. What this cannot settle, such as whether `self.n` is an integer, the
//! types of the shadows settle.

use super::Write;
use crate::tree::{Id, Var, Variable, Vars};
use std::collections::HashMap;

/// How values move between variables, as lowering finds out.
#[derive(Default)]
pub struct Dependencies {
    /// `(to, from)`
    flows: Vec<(Var, Var)>,
    /// `(holder, target)`: what is written through the holder ends up in the target.
    aliases: Vec<(Var, Var)>,
    pub inputs: Vars,
    pub outputs: Vars,
    /// The outputs that have a derivative. The others only must not be given one.
    pub results: Vars,
    /// `(holder, target)`: the holder may lead to the cells of the target.
    pub(super) shares: Vec<(Var, Var)>,
    pub writes: Vec<Write>,
    /// For each call, the variable that stands for the cells that it may make.
    pub origins: HashMap<Id, Option<Var>>,
    /// Those of the calls that are named like the constructor of a cell.
    pub cells: Vars,
    /// The variables that are used as if they led to a cell.
    pub sharing: Vars,
    /// The function's result, unless that is a number.
    pub returned: Vars,
}

impl Dependencies {
    pub fn flow(&mut self, to: Var, from: &Vars) {
        self.flows.extend(from.iter().map(|&from| (to, from)));
    }

    pub fn alias(&mut self, holder: Var, targets: &Vars) {
        self.aliases.extend(targets.iter().map(|&target| (holder, target)));
    }
}

pub struct Activity {
    varied: Vec<bool>,
    /// Even if no call writes to a cell but those that are sure to.
    surely_varied: Vec<bool>,
    useful: Vec<bool>,
    needed: Vec<bool>,
    shares_with_needed: Vec<bool>,
}

impl Activity {
    pub fn of(variables: &[Variable], dependencies: &Dependencies) -> Self {
        let Dependencies { flows, aliases, inputs, outputs, results, .. } = dependencies;
        let count = variables.len();
        // Holding a `&mut` matters only if something may be written through it.
        let writers = (0..count).filter(|&i| variables[i].changed).map(Var);
        let writes = reachable(count, writers, aliases.iter().copied());
        let back = aliases
            .iter()
            .filter(|(holder, _)| writes[holder.0])
            .map(|&(holder, target)| (target, holder));
        let edges = flows.iter().copied().chain(back);
        let needed = reachable(count, results.iter().copied(), edges.clone());
        let sources = (0..count).filter(|&i| needed[i]).map(Var);
        let varied = |with_guesses: bool| {
            let returned: Vars =
                if with_guesses { dependencies.returned_cells(count) } else { Vars::new() };
            let forward = edges.clone().map(|(to, from)| (from, to));
            let all = forward.chain(dependencies.write_flows(count, with_guesses));
            reachable(2 * count, inputs.iter().copied().chain(returned), all)
        };
        Self {
            varied: varied(true),
            surely_varied: varied(false),
            shares_with_needed: reachable(
                count,
                sources,
                flows.iter().map(|&(to, from)| (from, to)),
            ),
            needed,
            useful: reachable(count, outputs.iter().copied(), edges),
        }
    }

    pub fn is_varied(&self, var: Var) -> bool {
        self.varied[var.0]
    }

    pub fn is_active(&self, var: Var) -> bool {
        self.varied[var.0] && self.useful[var.0]
    }

    /// Whether these are varied only in case some call writes to a cell.
    pub fn are_guessed(&self, vars: &Vars) -> bool {
        vars.iter().any(|&var| self.is_varied(var))
            && !vars.iter().any(|var| self.surely_varied[var.0])
    }

    /// Whether a float that got into it unseen could reach a result.
    pub fn is_needed(&self, var: Var) -> bool {
        self.needed[var.0]
    }

    /// The same for a float in a cell, which it may share with what it was made from.
    pub fn may_share_with_needed(&self, var: Var) -> bool {
        self.shares_with_needed[var.0]
    }

    pub fn any_active(&self, vars: &Vars) -> bool {
        vars.iter().any(|&var| self.is_active(var))
    }
}

pub(super) fn reachable(
    count: usize,
    starts: impl Iterator<Item = Var>,
    edges: impl Iterator<Item = (Var, Var)>,
) -> Vec<bool> {
    let mut successors = vec![Vec::new(); count];
    for (from, to) in edges {
        successors[from.0].push(to);
    }
    let (mut reached, mut pending) = (vec![false; count], starts.collect::<Vec<_>>());
    while let Some(Var(next)) = pending.pop() {
        if !std::mem::replace(&mut reached[next], true) {
            pending.append(&mut successors[next]);
        }
    }
    reached
}
