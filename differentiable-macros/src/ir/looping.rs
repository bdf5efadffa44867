//! Loops, forward and back.

use super::{Block, Name, Shadow};
use syn::Ident;

/// Each iteration pushes its `records` on the `trace`, which becomes the `run` when the loop ends.
pub struct Loop {
    pub exit: Name,
    /// The label of its body, which `continue` leaves.
    pub next: Name,
    pub iterators: Vec<Name>,
    pub trips: Name,
    pub trace: Name,
    pub run: Name,
    /// Runs once, when the trips are known.
    pub prologue: Block,
    /// Starts each iteration, and leaves the loop if there is none.
    pub head: Block,
    pub body: Block,
    pub records: Vec<Name>,
    pub facts: LoopFacts,
    /// Whether it ends by its count, if the lengths of its iterators are certain.
    pub counts: bool,
    pub idle: Option<Idle>,
    /// Runs between the first iteration and a second copy of the loop, if it has one.
    pub peeled: Option<Block>,
}

pub struct LoopFacts {
    /// Whether it makes all the trips that its sources allow.
    pub counted: bool,
    /// Whether it holds no loop and no closure.
    pub is_innermost: bool,
    pub calls: bool,
    /// The active variables from outside that it names and changes.
    pub changes: Vec<Shadow>,
    /// The variables in registers that it assigns to, with their shadows.
    pub accumulators: Vec<(Ident, Name)>,
    /// Whether it is a fused `collect`, and the shadow of its vector.
    pub gathers: Option<Option<Shadow>>,
}

impl LoopFacts {
    pub fn is_simple(&self) -> bool {
        self.counted && self.is_innermost
    }

    /// Whether its way back is unlikely to be vectorised.
    pub fn is_serial(&self) -> bool {
        !self.is_simple() || self.calls
    }

    /// A sum keeps its order, so its way forward is not vectorised either.
    pub fn sums(&self) -> bool {
        self.is_simple() && !self.accumulators.is_empty() && self.gathers.is_none()
    }
}

/// An iteration leaves no record unless it has set `changed`, or its draws have `steps`.
pub struct Idle {
    pub changed: Name,
    pub steps: Vec<Name>,
    /// Whether it has a call or a loop, whose records are freed too.
    pub has_inner_records: bool,
}

/// The way back through a [`Loop`]. In its body, `k` is the number of the iteration.
pub struct ReverseLoop {
    pub run: Name,
    pub records: Vec<Name>,
    /// Comes first of all, and may define `ascends`.
    pub setup: Block,
    pub before: Block,
    pub body: Block,
    /// Runs if there was an iteration.
    pub after: Block,
    /// Comes last of all.
    pub cleanup: Block,
    /// The flag that lets it begin with the first iteration.
    pub ascends: Option<Name>,
    /// If it has a copy with wider vectors: the adjoints from outside that it changes.
    pub widened: Option<Vec<Name>>,
}

/// The number of an iteration on the way back.
#[derive(Clone, Copy)]
pub enum Iteration {
    First,
    Current,
    /// The last of this run.
    Last(Name),
}
