//! What a subtree reads, changes and lends.

use super::{Expr, Kind, Lending, Var, Vars};
use proc_macro2::Span;
use std::collections::{BTreeMap, BTreeSet};

/// What the analysis and the emitter need to know about a whole subtree.
#[derive(Clone, Default)]
pub struct Facts {
    /// The variables that the value depends on, other than through conditions and indices.
    pub flows: Vars,
    /// The variables that the value may give mutable access to.
    pub lends: Vars,
    pub lending: Lending,
    /// The variables whose `Cell`s and `RefCell`s the value may lead to.
    pub holds: Vars,
    /// It is a closure or an iterator that writes to one.
    pub writes_cells: bool,
    /// It has to be lowered to be of use to a derivative, even if it is a constant.
    pub on_demand: bool,
    /// For a closure or an iterator: what running it does to variables.
    pub pending: Pending,
    pub effects: Effects,
}

/// The uses of variables that are yet to come, each with the code that makes it.
pub type Pending = BTreeMap<(Var, PendingUse), Span>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PendingUse {
    /// A closure that has calls captures it, and so could change a cell in it.
    Shares,
    /// A closure [exposes](Effects::exposes) it, and it is mutable.
    Exposes,
    /// It is an iterator, which is drawn from through `by_ref`.
    Draws,
    Changes,
}

#[derive(Clone, Default)]
pub struct Effects {
    pub mentions: Vars,
    pub declares: Vars,
    pub changes: BTreeSet<Path>,
    /// The other places that a call or a macro is given. It is expected to only read them, but rustc
    /// confirms that just where a derivative is at stake.
    pub exposes: BTreeSet<Path>,
    /// The variables that go into calls made only for their effects, and into writes to non-locals.
    pub escapes: Vars,
    /// The labels outside the subtree that it jumps to.
    pub jumps: Vars,
    /// Whether it calls what may be a lot of code.
    pub calls: bool,
}

impl Effects {
    pub fn extend(&mut self, other: &Self) {
        self.mentions.extend(&other.mentions);
        self.declares.extend(&other.declares);
        self.changes.extend(other.changes.iter().cloned());
        self.exposes.extend(other.exposes.iter().cloned());
        self.escapes.extend(&other.escapes);
        self.jumps.extend(&other.jumps);
        self.calls |= other.calls;
    }

    /// Notes that a value is stored in a variable, through which what it lends may then be changed.
    pub fn note_stored(&mut self, value: &Expr) {
        if !matches!(value.kind, Kind::Borrow { .. }) {
            self.changes.extend(value.facts.lends.iter().copied().map(Path::whole));
        }
    }

    pub fn changes_variable(&self, var: Var) -> bool {
        self.changes.iter().any(|path| path.root == var)
    }
}

/// A place, as far as it matters for telling whether two may overlap. Auto-deref hides
/// dereferences, so only those at the end are counted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path {
    pub root: Var,
    /// A field's name, or `None` for any index.
    pub parts: Vec<Option<String>>,
    pub derefs: usize,
}

impl Path {
    pub fn whole(root: Var) -> Self {
        Self { root, parts: Vec::new(), derefs: 0 }
    }

    pub fn of_fields(root: Var, fields: &[syn::Member]) -> Self {
        let parts = fields.iter().map(|field| Some(crate::syntax::member_name(field)));
        Self { root, parts: parts.collect(), derefs: 0 }
    }

    /// A user's `Index` may lead to any part of its value, so only the fields before one tell.
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut fields =
            self.parts.iter().zip(&other.parts).map_while(|(a, b)| a.as_ref().zip(b.as_ref()));
        self.root == other.root && fields.all(|(a, b)| a == b)
    }

    /// Whether changing this place could make `other` be somewhere else. An index in one where the
    /// other has a field is a user's, and may lead to that field.
    pub fn encloses(&self, other: &Self) -> bool {
        let mut parts = self.parts.iter().zip(&other.parts);
        self.overlaps(other)
            && (parts.any(|(a, b)| a != b)
                || (self.parts.len(), self.derefs) < (other.parts.len(), other.derefs))
    }
}
