//! Ranges of floats, whose tangent is a `Range`.

use crate::engine::differentiable::Advance;
use crate::engine::tangent::Combine;
use crate::engine::{Ends, Shadow, Tape};
use crate::{Differentiable, Scalar};
use core::ops::{Range, RangeInclusive};

macro_rules! ranges {
    ($($range:ident, |$this:ident| ($start:expr, $end:expr), $limits:tt;)*) => {$(
        impl<T: Scalar> Differentiable for $range<T> {
            type TangentVector = Range<T>;
            fn tangent_like<const ZERO: bool>($this: &Self) -> Range<T> {
                T::tangent_like::<ZERO>(&$start)..T::tangent_like::<ZERO>(&$end)
            }
            fn new_shadow(&self, _: &Tape, _: bool) -> Ends<T> {
                Ends::zero()
            }
            fn seed_shadow(shadow: &mut Ends<T>, tangent: &Range<T>) {
                T::seed_shadow(&mut shadow.start, &tangent.start);
                T::seed_shadow(&mut shadow.end, &tangent.end);
            }
            fn read_shadow(shadow: &Ends<T>, tangent: &mut Range<T>) {
                T::read_shadow(&shadow.start, &mut tangent.start);
                T::read_shadow(&shadow.end, &mut tangent.end);
            }
        }

        impl<T: Scalar> Advance<Range<T>> for $range<T> {
            fn admits(_: &Self, _: &Range<T>) -> bool {
                true
            }
            fn advance($this: &mut Self, direction: &Range<T>, how: &mut impl Combine) {
                *$this = how.combine($start, direction.start) $limits how.combine($end, direction.end);
            }
        }
    )*};
}
ranges! {
    Range, |this| (this.start, this.end), ..;
    RangeInclusive, |this| (*this.start(), *this.end()), ..=;
}
