//! Copies of cells, from which a way back can start again.

use super::{Run, Tape, Trace};
use core::ops::Range;

/// Adjacent bytes of cells.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub start: *mut u8,
    pub len: usize,
}

impl Default for Region {
    #[inline]
    fn default() -> Self {
        Self { start: core::ptr::dangling_mut::<u128>().cast(), len: 0 }
    }
}

impl Region {
    /// Zeroes these of its bytes.
    #[inline]
    pub fn clear(self, bytes: Range<usize>) {
        // SAFETY: these are cells of a live tape, and zero bytes are zero shadows.
        unsafe { self.start.add(bytes.start).write_bytes(0, bytes.len()) };
    }
}

/// Some regions, each with a copy among the tape's records.
#[derive(Clone, Copy)]
pub(crate) struct Image(Run<(Region, *mut u8)>);

impl Image {
    /// Puts the regions back.
    #[inline]
    pub fn restore(self) {
        for (_, (region, copy)) in self.0.backwards() {
            // SAFETY: both last as long as the tape, and have this length.
            unsafe { region.start.copy_from_nonoverlapping(copy, region.len) };
        }
    }
}

impl Tape {
    /// All cells as they are now.
    #[inline]
    pub(crate) fn image(&self) -> Image {
        let mut copies = Trace::new(self.either(), 1);
        self.each_region_of_cells(&mut |region| {
            let copy = self.records::<u8>(region.len);
            // SAFETY: `copy` is fresh room of this length.
            unsafe { copy.copy_from_nonoverlapping(region.start, region.len) };
            copies.push(self.either(), (region, copy));
        });
        Image(copies.finish())
    }

    #[inline]
    fn each_region_of_cells(&self, visit: &mut dyn FnMut(Region)) {
        self.cells.each_region(&mut *visit);
        #[cfg(feature = "rayon")]
        self.each_worker(|worker| worker.each_region_of_cells(visit));
    }
}
