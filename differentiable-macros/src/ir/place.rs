//! Where a shadow is, and how it is handed on.

use super::{Code, Name};
use proc_macro2::Span;

/// The shadow of a variable or a temporary.
#[derive(Clone, Copy, PartialEq)]
pub struct Shadow {
    pub name: Name,
    /// The name holds its address on the tape, and the adjoint is there too.
    pub pinned: bool,
}

/// A shadow or a part of one.
#[derive(Clone, Copy)]
pub struct Site {
    /// `None` for a constant.
    pub root: Option<Shadow>,
    /// The result of the `Walk` to the part.
    pub part: Option<Name>,
    /// Whether the root stands for one value, which never changes.
    pub fixed: bool,
    pub span: Span,
}

impl Site {
    pub fn of(name: Name, span: Span) -> Self {
        Self { root: Some(Shadow { name, pinned: false }), part: None, fixed: true, span }
    }

    /// The variable that holds the adjoint of the root, if one does.
    pub fn adjoint(&self) -> Option<Name> {
        self.root.filter(|root| !root.pinned).map(|root| root.name.adjoint())
    }
}

pub enum Step {
    Deref,
    /// `.name` in an expression.
    Member(String),
    /// `base[index]`. Unless it is undecided, `element` becomes a reference to that.
    Index {
        base: Code,
        index: Code,
        literal: Option<usize>,
        element: Name,
        reach: Reach,
    },
    /// The steps of patterns, which also look through references.
    Field {
        variant: String,
        name: String,
    },
    Front(usize),
    Back(usize),
    Rest {
        front: usize,
        back: usize,
        /// The variable that it binds, whose type tells the length of an array.
        variable: Code,
    },
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Reach {
    Shared,
    Unique,
    /// Rustc decides which, so the value is left to the user's own expression.
    Undecided,
}

/// How a shadow is made of another.
pub enum Transfer {
    /// As it is.
    Read,
    /// With the coercion that rustc has applied to the value.
    Pass,
    /// The same, once a later check has settled this witness.
    Admit(Name),
    /// To the shadow that this code wants, which other values share.
    Merge(Code),
    Copy,
    Borrow,
    BorrowMut,
    /// As a pattern binds by default.
    Bind,
}

/// What the induction analysis knows of a place in a loop.
#[derive(Clone, Default)]
pub struct Course {
    pub motion: Option<Motion>,
    /// The variable whose type says whether the motion holds.
    pub proof: Option<Name>,
    pub key: Option<Key>,
    /// Whether the loop leaves the values at the place alone.
    pub unchanged: bool,
    /// Whether the loop around that one changes them.
    pub changes_outside: bool,
}

/// What two uses of one place have in common: its text, but for a number added to its last index.
pub type Key = (String, i64);

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    /// By this many elements in each iteration.
    By(i8),
    /// With the items of the source that has this plan.
    WithItems(Name),
    /// The same, for an element of an item.
    InItems(Name),
}

/// A place whose lens the loop keeps for all its iterations, if its `motion` holds.
#[derive(Clone, Copy)]
pub struct Hoist {
    pub variable: Name,
    pub motion: Motion,
    pub proof: Option<Name>,
    /// The flag that an earlier iteration has walked to it. An item is at hand in each.
    pub seen: Option<Name>,
}
