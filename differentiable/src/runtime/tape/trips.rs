//! What is known of a loop's length before it begins.

use core::{any::type_name, ops::Range, slice};

/// How many iterations a loop will make at least, and at most.
#[derive(Clone, Copy)]
pub struct Trips {
    pub least: usize,
    pub most: usize,
    /// Whether every source [is plain](is_plain), so that `least` is sure to be the number.
    is_sure: bool,
}

/// What a loop's next draw will find.
#[derive(Clone, Copy)]
pub enum Outlook {
    Unknown,
    Item,
    End,
}

impl Outlook {
    /// The next item of one of the loop's sources. If the outlook is known, the loop has one test
    /// for all of them, and so can be unrolled.
    #[inline(always)]
    pub fn next<I: Iterator>(self, source: &mut I) -> Option<I::Item> {
        match self {
            Self::Unknown => source.next(),
            // SAFETY: each source has at least as many items as the loop has trips.
            Self::Item => unsafe {
                core::hint::assert_unchecked(source.size_hint().0 != 0);
                source.next()
            },
            Self::End => None,
        }
    }
}

impl Trips {
    pub const ENDLESS: Self = Self { least: usize::MAX, most: usize::MAX, is_sure: true };

    /// The trips of a loop that also draws from `iterator`.
    #[inline(always)]
    #[must_use]
    pub fn along<I: Iterator>(self, iterator: &I) -> Self {
        let (lower, upper) = iterator.size_hint();
        Self {
            least: self.least.min(lower),
            most: self.most.min(upper.unwrap_or(usize::MAX)),
            is_sure: self.is_sure && is_plain::<I>(),
        }
    }

    #[inline(always)]
    pub fn after(self, done: usize) -> Outlook {
        match (self.is_sure, done == self.least) {
            (false, _) => Outlook::Unknown,
            (true, false) => Outlook::Item,
            (true, true) => Outlook::End,
        }
    }

    /// The trips of a loop that may be left at any time.
    #[inline(always)]
    #[must_use]
    pub fn or_fewer(self) -> Self {
        Self { least: 0, most: usize::MAX, is_sure: false }
    }

    /// The optimiser can tell this of slices and ranges. Their loops then have no call that grows
    /// something, which would keep them from being vectorised.
    #[inline(always)]
    pub fn are_exact(self) -> bool {
        self.least == self.most
    }

    #[cold]
    pub(crate) fn exceeded() -> ! {
        panic!("an iterator gave more items than its `size_hint` allows")
    }
}

/// Whether `I` is one of std's iterators whose length is exact, and which do nothing but count.
/// Only their names tell: a bound could not be asked of a type that rustc has yet to infer.
#[inline]
fn is_plain<I>() -> bool {
    #[inline(always)]
    fn is_like<I, Example>() -> bool {
        let example = type_name::<Example>().as_bytes();
        let open = example.len() - "<'_, ()>".len();
        type_name::<I>().as_bytes().starts_with(&example[..=open])
    }
    is_like::<I, slice::Iter<'_, ()>>()
        || is_like::<I, slice::IterMut<'_, ()>>()
        || type_name::<I>() == type_name::<Range<usize>>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_iterators_are_trusted() {
        assert!(is_plain::<slice::Iter<'_, f64>>() && is_plain::<slice::IterMut<'_, [f32; 2]>>());
        assert!(is_plain::<Range<usize>>());
        assert!(!is_plain::<&mut slice::Iter<'_, f64>>());
        assert!(!is_plain::<core::iter::Take<slice::Iter<'_, f64>>>());
        assert!(!is_plain::<slice::Split<'_, f64, fn(&f64) -> bool>>());
    }
}
