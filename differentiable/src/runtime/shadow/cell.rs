//! Addresses on the tape.

use super::Shadow;
use crate::runtime::{Flag, Mode, always_copy};

/// The address of one shadow.
pub struct Cell<S>(*mut S);
always_copy!([S] Cell<S>);

// SAFETY: an address alone gives no access. It is followed only by the thread that has its tape.
unsafe impl<S> Send for Cell<S> {}
// SAFETY: as for `Send`.
unsafe impl<S> Sync for Cell<S> {}

impl<S: Shadow> Cell<S> {
    pub const NULL: Self = Self(core::ptr::null_mut());

    #[inline(always)]
    pub(crate) fn new(raw: *mut S) -> Self {
        Self(raw)
    }

    #[inline(always)]
    pub(crate) fn raw(self) -> *mut S {
        self.0
    }

    #[inline(always)]
    pub(crate) fn is_null(self) -> bool {
        self.0.is_null()
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        self.0.addr()
    }

    /// The cell of an element that exists. A pointer made from it is never tested for a constant.
    #[inline(always)]
    pub(crate) fn existing(self) -> Self {
        // SAFETY: a slice that has been filled has a cell for each element, and none is at address 0.
        unsafe { core::hint::assert_unchecked(!self.is_null()) };
        self
    }

    /// Whichever of the two is not null. It costs nothing if that is known of either.
    #[inline(always)]
    pub(crate) fn or(self, other: Self) -> Self {
        if self.is_null() { other } else { self }
    }

    /// The cell `count` places further on.
    #[inline(always)]
    pub fn at(self, count: usize) -> Self {
        Self(self.0.wrapping_add(count))
    }

    #[inline(always)]
    pub fn offset(self, count: isize) -> Self {
        Self(self.0.wrapping_offset(count))
    }

    /// The part of this cell that starts `bytes` bytes in.
    #[inline(always)]
    pub(crate) fn part<P>(self, bytes: usize) -> Cell<P> {
        Cell(self.0.wrapping_byte_add(bytes).cast())
    }

    #[inline(always)]
    pub fn get(self) -> S {
        // SAFETY: a cell is in a live tape, and no reference to it is held between operations.
        unsafe { self.0.read() }
    }

    #[inline(always)]
    pub fn set(self, shadow: S) {
        // SAFETY: as for `get`.
        unsafe { self.0.write(shadow) }
    }

    /// Lends the shadow to `work`, which must not reach the same cell in another way.
    #[inline(always)]
    pub fn with<R>(self, work: impl FnOnce(&mut S) -> R) -> R {
        // SAFETY: as for `get`.
        work(unsafe { &mut *self.0 })
    }

    /// Lends this cell and those after it to `work`, under the same condition as [`Cell::with`].
    #[inline(always)]
    pub fn with_run<R>(self, count: usize, work: impl FnOnce(&mut [S]) -> R) -> R {
        if count == 0 {
            return work(&mut []);
        }
        // SAFETY: as for `get`; the caller took `count` from the buffer that the cells belong to.
        work(unsafe { core::slice::from_raw_parts_mut(self.0, count) })
    }

    /// A read on the way forward. In reverse mode only pointers matter yet.
    #[inline(always)]
    pub fn load(self, tape: &impl Mode) -> S {
        if S::POINTERS || tape.is_forward() { self.get() } else { S::zero() }
    }

    /// A write on the way forward.
    #[inline(always)]
    pub fn store(self, tape: &impl Mode, shadow: S) {
        if S::POINTERS || tape.is_forward() {
            self.set(shadow);
        }
    }

    /// The reverse of a read.
    #[inline(always)]
    pub fn add(self, adjoint: S) {
        if S::Floats::SET {
            self.with(|sum| sum.accumulate(adjoint));
        }
    }

    /// The reverse of a write: what was overwritten has no influence.
    #[inline(always)]
    pub fn take(self) -> S {
        if S::Floats::SET { self.with(|sum| core::mem::replace(sum, S::zero())) } else { S::zero() }
    }
}

/// What a pointer's shadow holds: a cell, or for a slice the first of `len` cells.
#[derive(Clone, Copy)]
pub struct Address {
    pub(crate) start: Cell<()>,
    pub(crate) len: usize,
    pub(crate) origin: Origin,
}

/// Where the cells of a slice come from.
#[derive(Clone, Copy, PartialEq)]
// A whole word, because copies of padding stall the loads that follow them.
#[repr(usize)]
pub(crate) enum Origin {
    Cells = 0,
    /// An input whose values stay borrowed, and so unchanged, until the pullback has run.
    Frozen,
    /// The address is that of a [`Buffer`](super::Buffer), which may have no cells yet.
    Buffer,
}

impl Address {
    pub(crate) const NULL: Self = Self { start: Cell::NULL, len: 0, origin: Origin::Cells };

    #[inline(always)]
    pub fn cell<S: Shadow>(self) -> Cell<S> {
        self.start.part(0)
    }

    #[inline(always)]
    pub(crate) fn is_null(self) -> bool {
        self.start.is_null()
    }
}

impl<S: Shadow> From<Cell<S>> for Address {
    #[inline(always)]
    fn from(cell: Cell<S>) -> Self {
        Self { start: cell.part(0), ..Self::NULL }
    }
}
