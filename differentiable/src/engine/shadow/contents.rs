//! What a value holds that plain code could change, or use, without a `&mut` or a tangent to show it.

/// A set of such things. It is a constant of each [`Shadow`](super::Shadow).
#[derive(Clone, Copy, Default)]
pub struct Contents(u8);

impl Contents {
    pub const PLAIN: Self = Self(0);
    /// A `Cell` or a `RefCell` with floats in it.
    pub const CELL: Self = Self(1);
    /// Such a cell that others may reach too.
    pub const ALIAS: Self = Self(2);
    /// Such a cell in a type of the user's.
    pub const FIELD: Self = Self(4);
    /// A function or a trait object, which may hold anything.
    pub const OPAQUE: Self = Self(8);

    /// A `#[no_derivative]` field that may lead to a cell elsewhere.
    pub const HIDDEN: Self = Self(16);
    /// A cell beside a `Clone` that is not seen to leave it alone.
    pub const CLONE_MAY_WRITE: Self = Self(32);
    /// A cell that a clone does not share with its original.
    pub const OWN_CELL: Self = Self(64);
    /// A `&mut` to floats, or a closure, which may have one.
    pub const LOAN: Self = Self(128);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    /// The contents of a `#[no_derivative]` field that would have these.
    pub const fn hidden(self) -> Self {
        if self.has(Self::ALIAS) { Self::HIDDEN } else { Self::PLAIN }
    }

    /// The same, where others may reach them too.
    pub const fn aliased(self) -> Self {
        if self.has(Self::CELL) { self.and(Self::ALIAS) } else { self }
    }

    /// The contents of a shared pointer to these, whose clone is not theirs.
    pub const fn shared(self) -> Self {
        Self(self.aliased().0 & !Self::CLONE_MAY_WRITE.and(Self::OWN_CELL).and(Self::LOAN).0)
    }

    /// The contents of a type whose `Clone` may write to the `reached` ones.
    pub const fn if_clone_reaches(self, reached: Self) -> Self {
        if self.has(reached) { self.and(Self::CLONE_MAY_WRITE) } else { self }
    }

    /// The contents of a struct or an enum whose fields have these.
    pub const fn in_fields(self) -> Self {
        if self.has(Self::CELL) { self.and(Self::FIELD) } else { self }
    }
}
