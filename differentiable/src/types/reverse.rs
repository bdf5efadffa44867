//! `Reverse`, which has the tangent of what it holds.

use crate::Differentiable;
use crate::engine::Tape;
use crate::engine::differentiable::Advance;
use crate::engine::tangent::Combine;
use core::cmp::Reverse;

impl<T: Differentiable> Differentiable for Reverse<T> {
    type TangentVector = T::TangentVector;
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
        T::tangent_like::<ZERO>(&this.0)
    }
    fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
        (T::new_shadow(&self.0, tape, frozen),)
    }
    fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
        T::seed_shadow(&mut shadow.0, tangent);
    }
    fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
        T::read_shadow(&shadow.0, tangent);
    }
}

impl<T: Advance<D>, D> Advance<D> for Reverse<T> {
    fn admits(this: &Self, direction: &D) -> bool {
        T::admits(&this.0, direction)
    }
    fn advance(this: &mut Self, direction: &D, how: &mut impl Combine) {
        T::advance(&mut this.0, direction, how);
    }
}
