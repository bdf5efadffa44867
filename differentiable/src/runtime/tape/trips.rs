//! What is known of a loop's length before it begins.

/// How many iterations a loop will make at least, and at most, if its iterators' hints are true.
#[derive(Clone, Copy)]
pub struct Trips {
    pub least: usize,
    pub most: usize,
}

impl Trips {
    pub const ENDLESS: Self = Self { least: usize::MAX, most: usize::MAX };

    /// The trips of a loop that also draws from `iterator`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn along<I: Iterator>(self, iterator: &I) -> Self {
        let (lower, upper) = iterator.size_hint();
        Self { least: self.least.min(lower), most: self.most.min(upper.unwrap_or(usize::MAX)) }
    }

    /// The trips of a loop that may be left at any time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn or_fewer(self) -> Self {
        Self { least: 0, ..self }
    }

    /// The optimiser can tell this of slices and ranges. Their loops then have no call that grows
    /// something, which would keep them from being vectorised.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn are_exact(self) -> bool {
        self.least == self.most
    }

    #[cold]
    pub(crate) fn exceeded() -> ! {
        panic!("an iterator gave more items than its `size_hint` allows")
    }
}
