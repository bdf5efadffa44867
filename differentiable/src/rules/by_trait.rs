//! `Clone::clone(&x)`, `Into::into(x)` and `ToPrimitive::to_f64(&x)`, as methods that no inherent one can hide.

use super::clone::{CloneRules, Cloned};
use super::conversion::from::Convert;
use super::{ToFloatBound, cells::Outcome};
use crate::engine::{Any, Maybe, Mirror, Mode, Real, Ref};
use differentiable_macros::rules;
use num_traits::ToPrimitive;

pub trait ByTrait: Sized {
    fn clone_by_trait(&self) -> Self
    where
        Self: Clone,
    {
        self.clone()
    }

    fn into_by_trait<B>(self) -> B
    where
        Self: Into<B>,
    {
        self.into()
    }

    fn to_f32_by_trait(&self) -> Option<f32>
    where
        Self: ToPrimitive,
    {
        self.to_f32()
    }

    fn to_f64_by_trait(&self) -> Option<f64>
    where
        Self: ToPrimitive,
    {
        self.to_f64()
    }
}
impl<T> ByTrait for T {}

#[rules]
impl<T: Mirror + ?Sized> TraitCloneRules<T> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone_by_trait<M: Mode>(
        &self,
        tape: &M,
        shadows: (Ref<T::Shadow>,),
    ) -> (T, T::Shadow, Cloned<T::Shadow>)
    where
        T: Clone,
    {
        self.__rule1_clone(tape, shadows)
    }
}

#[rules]
impl<A: ?Sized> TraitIntoRules<A> for A {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_by_trait<B, M: Mode, S: Convert<A, B>>(
        self,
        tape: &M,
        (Any(shadow),): (Any<S>,),
    ) -> (B, S::Shadow, S::Pullback)
    where
        A: Sized,
    {
        shadow.convert(tape, self)
    }
}

type Cast<F, S> = Outcome<Option<F>, Maybe<Real<F>>, (Ref<S>,)>;

#[rules]
impl<T: Mirror + ?Sized> TraitCastRules<T> for T {
    fn to_f32_by_trait<M: Mode>(&self, tape: &M, shadows: (Ref<T::Shadow>,)) -> Cast<f32, T::Shadow>
    where
        T: ToFloatBound,
    {
        ToFloatBound::__rule1_to_f32(self, tape, shadows)
    }

    fn to_f64_by_trait<M: Mode>(&self, tape: &M, shadows: (Ref<T::Shadow>,)) -> Cast<f64, T::Shadow>
    where
        T: ToFloatBound,
    {
        ToFloatBound::__rule1_to_f64(self, tape, shadows)
    }
}
