//! Copies of the slices that a loop multiplies by, taken once in place of a record per element.

use super::Tape;
use core::{cell::Cell, ptr, slice};

const WAYS: usize = 16;
/// A slice up to this size is copied faster than an earlier copy is found.
const SHORT_BYTES: usize = 256;

/// The latest copies, by the address of their original. A copy is reused only after its bytes have
/// been compared with the original's, so it can never be stale.
pub(super) struct Snapshots([Cell<Snapshot>; WAYS]);

#[derive(Clone, Copy)]
struct Snapshot {
    original: usize,
    copy: *const u8,
    bytes: usize,
}

const NONE: Snapshot = Snapshot { original: 0, copy: ptr::null(), bytes: 0 };

impl Default for Snapshots {
    fn default() -> Self {
        Self([const { Cell::new(NONE) }; WAYS])
    }
}

impl Tape {
    /// The address of a lasting copy of `bytes` bytes of floats.
    ///
    /// # Safety
    /// `values` must point at that many initialised bytes.
    #[inline(always)]
    pub(crate) unsafe fn snapshot(&self, values: *const u8, bytes: usize) -> *const u8 {
        // SAFETY: the caller vouches for `values`.
        unsafe {
            if bytes <= SHORT_BYTES {
                self.copy(values, bytes)
            } else {
                self.shared_copy(values, bytes)
            }
        }
    }

    #[inline(always)]
    unsafe fn copy(&self, values: *const u8, bytes: usize) -> *const u8 {
        self.records.commit();
        let copy = self.records.allocate_run::<u64>(bytes.div_ceil(8)).cast::<u8>();
        // SAFETY: `copy` is fresh room for at least `bytes` bytes.
        unsafe { copy.copy_from_nonoverlapping(values, bytes) };
        copy
    }

    #[inline(never)]
    unsafe fn shared_copy(&self, values: *const u8, bytes: usize) -> *const u8 {
        let hash = (values.addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 60;
        let way = &self.caches().snapshots.0[hash as usize];
        let known = way.get();
        // SAFETY: the caller vouches for `values`, and `known.copy` holds `known.bytes` bytes.
        let unchanged = || unsafe {
            slice::from_raw_parts(values, bytes) == slice::from_raw_parts(known.copy, bytes)
        };
        if known.original == values.addr() && known.bytes >= bytes && unchanged() {
            return known.copy;
        }
        // SAFETY: the caller vouches for `values`.
        let copy = unsafe { self.copy(values, bytes) };
        way.set(Snapshot { original: values.addr(), copy, bytes });
        copy
    }
}
