//! Copies of cells, from which a way back can start again.

use super::{Run, Tape, Trace};
use crate::raw::Ptr;
use core::ops::Range;

/// Adjacent bytes of cells.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub start: Ptr<u8>,
    pub len: usize,
}

impl Default for Region {
    #[inline]
    fn default() -> Self {
        Self { start: Ptr::<u128>::DANGLING.part(0), len: 0 }
    }
}

impl Region {
    /// Zeroes these of its bytes.
    #[inline]
    pub fn clear(self, bytes: Range<usize>) {
        self.start.at(bytes.start).clear(bytes.len());
    }
}

/// Some regions, each with a copy among the tape's records.
#[derive(Clone, Copy)]
pub(crate) struct Image(Run<(Region, Ptr<u8>)>);

impl Image {
    /// Puts the regions back.
    #[inline]
    pub fn restore(self) {
        for (_, (region, copy)) in self.0.backwards() {
            region.start.copy_from_disjoint(copy, region.len);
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
            copy.copy_from_disjoint(region.start, region.len);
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
