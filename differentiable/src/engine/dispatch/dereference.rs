//! Finds the methods of what a user's `Deref` leads to.

use super::hiding::{Candidate, Searched, Steps};
use super::{AsRule, Found, Missing, Number, Probe, conjure};
use alloc::boxed::Box;
use core::{marker::PhantomData, ops::Deref};

/// A type whose `Deref` is annotated.
pub trait Dereferences: Deref {
    /// Its target, or the slice if that is a `Vec`.
    type Elements: ?Sized;
}

/// [`Steps`] whose second type is the target of the first.
pub struct Dereferenced<Steps>(Steps);

impl<Steps> Deref for Dereferenced<Steps> {
    type Target = Steps;
    fn deref(&self) -> &Steps {
        &self.0
    }
}

impl<P, T: Dereferences> Probe<(P, PhantomData<T>), 0> {
    #[expect(clippy::type_complexity, reason = "a question to rustc")]
    pub fn __shape(
        &self,
    ) -> (Dereferenced<Steps<T, T::Elements, Candidate<T>, P>>, Box<T>, Box<T::Elements>) {
        conjure()
    }
}

/// Any method of the wrapper may hide one of its target.
pub trait Guarded {
    type Markers;
}
impl Guarded for (Missing, Missing) {
    type Markers = Self;
}
impl<K, R, Place, M> Guarded for (Found<K, R, Place>, M) {
    type Markers = Self;
}
impl<K, R, Place> Guarded for (Missing, Found<K, R, Place>) {
    type Markers = (Missing, Found<K, R, AsRule>);
}

impl<M: Guarded, S, Decoy> Searched for (M, Dereferenced<S>, Decoy)
where
    (M::Markers, S, Decoy): Searched,
{
    type Outcome = <(M::Markers, S, Decoy) as Searched>::Outcome;
}

/// The receiver of a float's method.
pub trait FloatReceiver<T, How> {
    fn float(self) -> T;
}

impl<T, N: Number<T>> FloatReceiver<T, ()> for N {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn float(self) -> T {
        self.number()
    }
}

impl<T, W: Dereferences<Target: Number<T>>> FloatReceiver<T, Dereferenced<()>> for &W {
    #[inline]
    fn float(self) -> T {
        W::deref(self).number()
    }
}
