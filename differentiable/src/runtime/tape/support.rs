//! Where a run of adjoints is not zero. That of one result of many spreads only slowly through a
//! stencil, so the way back can leave out both ends of each loop.

use super::Region;
use crate::raw::Ptr;
use crate::runtime::{Cell, Flag, Shadow};
use core::ops::Range;

/// Zeros are found a block at a time.
const BLOCK_BYTES: usize = 256;
/// A shorter loop is not worth the search.
const LEAST_TRIPS: usize = 128;

/// The adjacent cells, each of one float, that a loop has written one after another.
#[derive(Clone, Copy)]
pub struct Written {
    start: Ptr<u8>,
    float_bytes: usize,
}

impl Written {
    /// None unless they are floats. Any other shadow may have padding, which must not be read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn from<S: Shadow>(first: Cell<S>) -> Option<Self> {
        S::Real::SET.then_some(Self { start: first.part(0), float_bytes: size_of::<S>() })
    }
}

/// Those of a loop's `trips` that have anything to hand back, if they are independent and have
/// changed nothing but the `written` cells.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn seeded<const N: usize>(
    are_independent: bool,
    trips: usize,
    written: impl FnOnce() -> [Option<Written>; N],
) -> Range<usize> {
    if !are_independent || trips < LEAST_TRIPS {
        return 0..trips;
    }
    let written = written();
    let Range { start, end } =
        if written.iter().all(Option::is_some) { hull(&written, trips) } else { 0..trips };
    start..end.min(trips)
}

#[cold]
fn hull(written: &[Option<Written>], trips: usize) -> Range<usize> {
    let supports = written.iter().flatten().map(|&Written { start, float_bytes }| {
        let bytes = Region { start, len: trips * float_bytes }.support();
        bytes.start / float_bytes..bytes.end.div_ceil(float_bytes)
    });
    let supports = supports.filter(|support| !support.is_empty());
    supports.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
}

impl Region {
    /// The bytes outside this range are zero. The cells must be floats. If neither end is zero, it
    /// takes constant time.
    pub(super) fn support(self) -> Range<usize> {
        let bytes = self.start.slice(self.len);
        let is_zero = |bytes: &[u8]| bytes.iter().fold(0, |any, byte| any | byte) == 0;
        let (blocks, rest) = bytes.as_chunks::<BLOCK_BYTES>();
        let before = blocks.iter().take_while(|block| is_zero(*block)).count();
        let end = if is_zero(rest) {
            let after = blocks[before..].iter().rev().take_while(|block| is_zero(*block)).count();
            (blocks.len() - after) * BLOCK_BYTES
        } else {
            self.len
        };
        before * BLOCK_BYTES..end
    }
}
