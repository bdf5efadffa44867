//! Copies of cells, from which a way back can start again.

use super::arena::Mark;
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
    #[inline]
    pub fn contains(self, address: usize) -> bool {
        address.wrapping_sub(self.start.addr()) < self.len
    }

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
    /// Puts back the regions that `is_wanted` picks by their position.
    #[inline]
    pub fn restore(self, is_wanted: impl Fn(usize) -> bool) {
        for (_, (region, copy)) in self.0.backwards().filter(|(k, _)| is_wanted(*k)) {
            // SAFETY: both last as long as the tape, and have this length.
            unsafe { region.start.copy_from_nonoverlapping(copy, region.len) };
        }
    }

    /// Copies the regions as they are now.
    #[inline]
    pub fn retake(self) {
        for (_, (region, copy)) in self.0.backwards() {
            // SAFETY: as for `restore`.
            unsafe { copy.copy_from_nonoverlapping(region.start, region.len) };
        }
    }
}

impl Tape {
    /// An image of the regions that `list` names.
    #[inline]
    pub(super) fn image_of(&self, list: impl FnOnce(&mut dyn FnMut(Region))) -> Image {
        let mut copies = Trace::new(self.either(), 1);
        list(&mut |region| copies.push(self.either(), (region, self.records(region.len))));
        let image = Image(copies.finish());
        image.retake();
        image
    }

    /// All cells as they are now.
    #[inline]
    pub(crate) fn image(&self) -> Image {
        self.image_of(|add| self.each_region_of_cells(add))
    }

    #[inline]
    fn each_region_of_cells(&self, visit: &mut dyn FnMut(Region)) {
        self.cells.each_region(Mark::START, &mut *visit);
        #[cfg(feature = "rayon")]
        self.each_worker(|worker| worker.each_region_of_cells(visit));
    }
}
