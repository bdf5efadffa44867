//! `RangeInclusive` of floats, whose ends are no public fields.

use super::cells::Outcome;
use crate::Scalar;
use crate::engine::{Associated, Ends, Mode, Real, Ref, Shadow, erased};
use core::ops::RangeInclusive;
use differentiable_macros::rules;

type Both<T> = (Real<T>, Real<T>);
type End<'a, T> = Outcome<&'a T, Ref<Real<T>>, (Ref<Ends<T>>,)>;

#[inline]
fn shared<S: Shadow>(small: S) -> Ref<S> {
    Ref::of(small, crate::engine::Address::NULL)
}

#[rules]
impl<T: Scalar> Associated<RangeInclusive<T>> {
    fn new<M: Mode>(
        tape: &M,
        shadows: Both<T>,
        start: T,
        end: T,
    ) -> Outcome<RangeInclusive<T>, Ends<T>, Both<T>> {
        let ends: Ends<T> = Ends { start: shadows.0, end: shadows.1 };
        (start..=end, ends, erased(tape, |seed: Ends<T>| (seed.start, seed.end)))
    }
}

#[rules]
impl<T: Scalar> RangeRules<T> for RangeInclusive<T> {
    fn start<M: Mode>(&self, tape: &M, (this,): (Ref<Ends<T>>,)) -> End<'_, T> {
        let back = |seed: Ref<Real<T>>| (shared(Ends { start: seed.floats(), ..Ends::zero() }),);
        (self.start(), shared(this.get().start), erased(tape, back))
    }

    fn end<M: Mode>(&self, tape: &M, (this,): (Ref<Ends<T>>,)) -> End<'_, T> {
        let back = |seed: Ref<Real<T>>| (shared(Ends { end: seed.floats(), ..Ends::zero() }),);
        (self.end(), shared(this.get().end), erased(tape, back))
    }

    fn into_inner<M: Mode>(
        self,
        tape: &M,
        (this,): (Ends<T>,),
    ) -> Outcome<(T, T), Both<T>, (Ends<T>,)> {
        let back = |(start, end): Both<T>| (Ends { start, end },);
        (self.into_inner(), (this.start, this.end), erased(tape, back))
    }
}
