//! What is known of a loop's length before it begins.

use crate::raw::assume;

/// How many iterations a loop will make at least, and at most, if its iterators' hints are true.
#[derive(Clone, Copy)]
pub struct Trips {
    pub least: usize,
    pub most: usize,
    /// Whether it ends after just `least` iterations, with no need to ask its iterators.
    pub is_certain: bool,
}

impl Trips {
    pub const ENDLESS: Self = Self { least: usize::MAX, most: usize::MAX, is_certain: false };

    /// The trips of a loop that also draws from `iterator`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn along<I: Iterator>(self, iterator: &I) -> Self {
        let (lower, upper) = iterator.size_hint();
        Self {
            least: self.least.min(lower),
            most: self.most.min(upper.unwrap_or(usize::MAX)),
            ..self
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn certain_if(self, is_certain: bool) -> Self {
        Self { is_certain, ..self }
    }

    /// What the draws of iteration `k` will give.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn outlook(self, k: usize) -> Outlook {
        match self.is_certain {
            true if k == self.least => Outlook::End,
            true => Outlook::Item,
            false => Outlook::Unknown,
        }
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

#[derive(Clone, Copy, PartialEq)]
pub enum Outlook {
    Unknown,
    Item,
    End,
}

impl Outlook {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn draw<I: Iterator>(self, iterator: &mut I) -> Option<I::Item> {
        if self == Self::End {
            return None;
        }
        let item: Option<I::Item> = iterator.next();
        self.confirm(item.is_some());
        item
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn confirm(self, has_item: bool) {
        assume(has_item || self != Self::Item, "an iterator of std's ended early");
    }
}
