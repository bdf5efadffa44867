//! The ordinary build: a pointer is only an address, and a slot only its record.

use core::alloc::Layout;

pub(crate) const CHECKED: bool = false;

#[derive(Clone, Copy)]
pub(crate) struct Life;

#[derive(Default)]
pub(crate) struct Lease(());

impl Lease {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn life(&self) -> Life {
        Life
    }
}

#[derive(Clone, Copy)]
pub(super) struct Bounds;

impl Bounds {
    pub const EMPTY: Self = Self;

    pub fn new(_: usize, _: usize) -> Self {
        Self
    }

    pub fn limited(self, _: usize, _: usize, _: usize) -> Self {
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn during(self, _: Life) -> Self {
        self
    }

    pub fn check(self, _: usize, _: Layout, _: usize) {}
}

/// A record that is filled only if its statement is reached. The reverse reads it under the same
/// condition.
#[derive(Clone, Copy)]
pub union Slot<R: Copy> {
    record: R,
    empty: (),
}

impl<R: Copy> Slot<R> {
    pub const EMPTY: Self = Self { empty: () };

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn new(record: R) -> Self {
        Self { record }
    }

    /// Contract: it was filled.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(self) -> R {
        // SAFETY: the contract.
        unsafe { self.record }
    }
}
