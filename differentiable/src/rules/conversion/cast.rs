//! The casts of `num_traits`.

use crate::Scalar;
use crate::engine::Float;
use crate::engine::{Any, Maybe, Mode, Pullback, Real, Shadow, always_copy};
use core::marker::PhantomData;
use differentiable_macros::rules;

/// The shadow of a number that `NumCast` makes an `Option<T>`.
#[diagnostic::on_unimplemented(message = "this cast has no derivative")]
pub trait Recast<T>: Shadow {
    type Shadow: Shadow;
    fn recast(self, tape: &impl Mode) -> Self::Shadow;
    fn back(adjoint: Self::Shadow) -> Self;
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn recast<A: Scalar, T: Scalar>(Real(derivative): Real<A>) -> Real<T> {
    Real(T::from_scalar(derivative))
}

impl<A: Scalar, T: Scalar> Recast<T> for Real<A> {
    type Shadow = Maybe<Real<T>>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn recast(self, tape: &impl Mode) -> Self::Shadow {
        Maybe(if tape.is_forward() { recast(self) } else { Real::zero() })
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn back(adjoint: Self::Shadow) -> Self {
        recast(adjoint.0)
    }
}

pub struct Recasting<S, T>(PhantomData<fn() -> (S, T)>);
always_copy!([S, T] Recasting<S, T>);

impl<S, T> Recasting<S, T> {
    pub const NEW: Self = Self(PhantomData);
}

impl<S: Recast<T>, T> Pullback for Recasting<S, T> {
    type Seed = S::Shadow;
    type Back = (Any<S>,);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: S::Shadow) -> (Any<S>,) {
        (Any(S::back(seed)),)
    }
}

/// The pullback of `to_f64` and `to_f32`.
#[derive(Clone, Copy)]
pub struct ToFloat<A, T>(PhantomData<(A, T)>);

impl<A: Scalar, T: Scalar> Pullback for ToFloat<A, T> {
    type Seed = Maybe<Real<T>>;
    type Back = (Real<A>,);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Self::Seed) -> (Real<A>,) {
        (recast(seed.0),)
    }
}

#[rules(markers = ToFloatMarkers)]
impl<T: Scalar> Float<T> {
    fn to_f64<M: Mode>(
        self,
        tape: &M,
        (dx,): (Real<T>,),
    ) -> (Option<f64>, Maybe<Real<f64>>, ToFloat<T, f64>) {
        (self.0.to_f64(), Recast::<f64>::recast(dx, tape), ToFloat(PhantomData))
    }

    fn to_f32<M: Mode>(
        self,
        tape: &M,
        (dx,): (Real<T>,),
    ) -> (Option<f32>, Maybe<Real<f32>>, ToFloat<T, f32>) {
        (self.0.to_f32(), Recast::<f32>::recast(dx, tape), ToFloat(PhantomData))
    }
}
