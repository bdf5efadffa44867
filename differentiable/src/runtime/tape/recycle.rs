//! Reuses the cells of vectors that are gone, so that a loop's temporaries stay in the cache.

use super::{Mode, Tape};
use crate::runtime::{Buffer, Probe, Shadow};
use core::{cell::Cell, ptr};

const KEPT: usize = 16;
/// Fewer cells than this are not worth the search.
const LEAST_BYTES: usize = 256;

/// A run of cells that hold only floats.
#[derive(Clone, Copy)]
pub struct Released(*mut u8, usize);

// SAFETY: it is only an address in a tape, and is used only together with that tape.
unsafe impl Send for Released {}

impl Released {
    pub const NONE: Self = Self(ptr::null_mut(), 0);

    /// The reverse of the release: the adjoints of the cells' later owner are done with.
    #[inline]
    pub fn clear(self) {
        if self.1 > 0 {
            // SAFETY: these are cells of a live tape, and zero bytes are zero shadows.
            unsafe { self.0.write_bytes(0, self.1) };
        }
    }
}

/// `probe(&shadow).release(tape, shadow)` gives up the cells of a vector that is about to be dropped,
pub trait ReleasesCells<S: Shadow> {
    #[inline(always)]
    fn release(&self, tape: &Tape, buffer: Buffer<S>) -> Released {
        tape.release(buffer.start.raw(), buffer.capacity)
    }
}
impl<S: Shadow> ReleasesCells<S> for Probe<Buffer<S>, 0> {}

/// and does nothing for any other value.
pub trait ReleasesNothing<S> {
    #[inline(always)]
    fn release(&self, _: &Tape, _: S) -> NothingReleased {
        NothingReleased
    }
}
impl<S> ReleasesNothing<S> for Probe<S, 1> {}

#[derive(Clone, Copy)]
pub struct NothingReleased;

impl NothingReleased {
    #[inline(always)]
    pub fn clear(self) {}
}

pub(super) struct Spares([Cell<Released>; KEPT], Cell<usize>);

impl Default for Spares {
    fn default() -> Self {
        Self([const { Cell::new(Released::NONE) }; KEPT], Cell::new(0))
    }
}

impl Spares {
    pub fn forget(&self) {
        self.1.set(0);
    }
}

impl Tape {
    #[inline]
    fn release<S: Shadow>(&self, start: *mut S, count: usize) -> Released {
        let bytes = count * size_of::<S>();
        if S::POINTERS || bytes < LEAST_BYTES {
            return Released::NONE;
        }
        let (Spares(runs, len), released) = (&self.caches().spares, Released(start.cast(), bytes));
        // When the list is full, any run may make way.
        let at = if len.get() == KEPT {
            start.addr() / LEAST_BYTES % KEPT
        } else {
            len.replace(len.get() + 1)
        };
        runs[at].set(released);
        released
    }

    /// Released cells, if there is a run of just this size.
    #[inline(always)]
    pub(super) fn recycled<S: Shadow>(&self, count: usize) -> Option<*mut S> {
        let bytes = count.saturating_mul(size_of::<S>());
        let may_fit = !S::POINTERS && bytes >= LEAST_BYTES && self.caching.get();
        may_fit.then(|| self.take_spare(bytes, align_of::<S>()))?.map(<*mut u8>::cast)
    }

    fn take_spare(&self, bytes: usize, alignment: usize) -> Option<*mut u8> {
        let Spares(runs, len) = &self.caches().spares;
        let fits = |Released(start, size): Released| size == bytes && start.addr() % alignment == 0;
        let at = runs[..len.get()].iter().rposition(|run| fits(run.get()))?;
        len.set(len.get() - 1);
        let run = runs[at].replace(runs[len.get()].get());
        // In reverse mode nothing has been written to them yet.
        if self.either().is_forward() {
            run.clear();
        }
        Some(run.0)
    }
}
