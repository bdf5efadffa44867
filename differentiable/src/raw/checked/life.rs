//! Which tapes exist. A table for all threads, because a tape may move to another, and a static
//! one, so that the checked build allocates no more often than the ordinary one.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const ENTRIES: usize = 1 << 16;

/// The number of each life that is not over, at that number modulo the length. A free entry is 0.
static LIVES: [AtomicUsize; ENTRIES] = [const { AtomicUsize::new(0) }; ENTRIES];
static NEXT: AtomicUsize = AtomicUsize::new(1);

/// The time for which some memory serves one derivative. No two have the same number.
#[derive(Clone, Copy)]
pub(crate) struct Life(usize);

impl Life {
    /// That of memory which belongs to no tape, such as a variable.
    pub(super) const UNTRACKED: Self = Self(0);

    pub(super) fn is_over(self) -> bool {
        self.0 != 0 && LIVES[self.0 % ENTRIES].load(Relaxed) != self.0
    }
}

/// Ends a life when it is dropped.
pub(crate) struct Lease(Life);

impl Default for Lease {
    /// While the table is full, a new life is not tracked.
    fn default() -> Self {
        let claim = |&number: &usize| {
            LIVES[number % ENTRIES].compare_exchange(0, number, Relaxed, Relaxed).is_ok()
        };
        let number = (0..ENTRIES).map(|_| NEXT.fetch_add(1, Relaxed)).find(claim);
        Self(number.map_or(Life::UNTRACKED, Life))
    }
}

impl Lease {
    pub fn life(&self) -> Life {
        self.0
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Life(number @ 1..) = self.0 {
            LIVES[number % ENTRIES].store(0, Relaxed);
        }
    }
}
