//! `Clone::clone(&x)` and `Into::into(x)`, as methods that no inherent one can hide.

use super::clone::{CloneRules, Cloned};
use super::conversion::from::Convert;
use crate::engine::{Any, Mirror, Mode, Ref};
use differentiable_macros::rules;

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
