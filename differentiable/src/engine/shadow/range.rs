//! The shadow of a range of floats.

use super::{Author, Digest, Field, Live, Mirror, ReadOnly, Real, Shadow, Tags, Terminal, key};
use crate::Scalar;
use crate::engine::{Collector, No, Yes};
use core::mem::offset_of;
use core::ops::{Range, RangeInclusive};

#[derive(Clone, Copy)]
pub struct Ends<T> {
    pub(crate) start: Real<T>,
    pub(crate) end: Real<T>,
}

impl<T: Scalar> Shadow for Ends<T> {
    type Small = Yes;
    type Floats = Yes;
    type Real = No;
    const POINTERS: bool = false;
    fn relocate(self, _: &mut Collector) -> Self {
        self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self { start: Real::zero(), end: Real::zero() }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate(&mut self, other: Self) {
        self.start.accumulate(other.start);
        self.end.accumulate(other.end);
    }
}
impl<T: Scalar> Live for Ends<T> {}
impl<T: Scalar> Terminal for Ends<T> {}
impl<T: Scalar> ReadOnly for Ends<T> {}

impl<T, const VARIANT: u64> Field<VARIANT, { key("start") }, Real<T>> for Ends<T> {
    const OFFSET: usize = offset_of!(Self, start);
}
impl<T, const VARIANT: u64> Field<VARIANT, { key("end") }, Real<T>> for Ends<T> {
    const OFFSET: usize = offset_of!(Self, end);
}

// A range of integers has no shadow, so that a loop over one stays a loop over constants.
#[diagnostic::do_not_recommend]
impl<T: Scalar> Mirror for Range<T> {
    type Shadow = Ends<T>;
    const AUTHOR: Author = Author::Std;
    fn digest_into(this: &Self, digest: &mut Digest) {
        digest.part(&(this.start, this.end));
    }
    fn tag_floats(this: &mut Self, tags: &mut Tags) {
        super::tag_each([&mut this.start, &mut this.end], tags);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Scalar> Mirror for RangeInclusive<T> {
    type Shadow = Ends<T>;
    const AUTHOR: Author = Author::Std;
    fn digest_into(this: &Self, digest: &mut Digest) {
        digest.part(&(*this.start(), *this.end()));
    }
    fn tag_floats(this: &mut Self, tags: &mut Tags) {
        let mut ends: Range<T> = *this.start()..*this.end();
        Mirror::tag_floats(&mut ends, tags);
        *this = ends.start..=ends.end;
    }
}
