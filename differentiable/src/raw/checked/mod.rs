//! The checked build: a pointer knows its buffer and its tape, and a slot whether it was filled.

mod life;
mod slot;
#[cfg(test)]
mod tests;

pub(crate) use life::{Lease, Life};
pub use slot::Slot;

use core::alloc::Layout;

pub(crate) const CHECKED: bool = true;

/// The buffer that a pointer was derived from. All zero bytes are [`Bounds::EMPTY`].
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    start: usize,
    bytes: usize,
    life: Life,
}

impl Bounds {
    pub const EMPTY: Self = Self { start: 0, bytes: 0, life: Life::UNTRACKED };

    pub fn new(start: usize, bytes: usize) -> Self {
        Self { start, bytes, life: Life::UNTRACKED }
    }

    /// Only the `count` values of this `size` at `address`.
    pub fn limited(self, address: usize, size: usize, count: usize) -> Self {
        let bytes = size.saturating_mul(count);
        if bytes != 0 {
            self.check_range(address, bytes);
        }
        Self { start: address, bytes, ..self }
    }

    pub fn during(self, life: Life) -> Self {
        Self { life, ..self }
    }

    /// Comes before an access to `count` values at `address`.
    pub fn check(self, address: usize, value: Layout, count: usize) {
        let bytes = value.size().saturating_mul(count);
        if bytes == 0 {
            return;
        }
        assert!(!self.life.is_over(), "internal error: an access to a tape that is gone");
        self.check_range(address, bytes);
        assert!(address & (value.align() - 1) == 0, "internal error: a misaligned access");
    }

    fn check_range(self, address: usize, bytes: usize) {
        let offset = address.wrapping_sub(self.start);
        assert!(
            offset <= self.bytes && bytes <= self.bytes - offset,
            "internal error: an access to {bytes} bytes at offset {} of a buffer of {}",
            offset.cast_signed(),
            self.bytes
        );
    }
}
