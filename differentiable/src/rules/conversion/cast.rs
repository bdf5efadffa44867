//! The casts of `num_traits`.

use crate::Scalar;
use crate::engine::{
    Any, AsRule, ByRef, Constant, Float, Found, Maybe, Mirror, Mode, Nil, Pullback, ReadOnly, Real,
    Ref, SameResult, Shadow, always_copy, erased,
};
use crate::rules::cells::Outcome;
use core::marker::PhantomData;
use num_traits::ToPrimitive;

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

/// The shadow of a float or an integer, which a float can be cast to.
#[diagnostic::on_unimplemented(
    message = "this cast has no derivative",
    note = "if it is to a type parameter `T` that stands for a float, write `#[differentiable(where(T: Scalar))]`"
)]
pub trait Numeral: ReadOnly {
    fn from_real<A: Scalar>(_: Real<A>) -> Self {
        Self::zero()
    }
    fn cast<To: Numeral>(self) -> To {
        To::zero()
    }
}

impl Numeral for () {}

impl<T: Scalar> Numeral for Real<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_real<A: Scalar>(shadow: Real<A>) -> Self {
        recast(shadow)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cast<To: Numeral>(self) -> To {
        To::from_real(self)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Numeral, T: Mirror<Shadow: Numeral>> Recast<T> for S {
    type Shadow = Maybe<T::Shadow>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn recast(self, tape: &impl Mode) -> Self::Shadow {
        Maybe(if tape.has_tangents() { self.cast() } else { Shadow::zero() })
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn back(adjoint: Self::Shadow) -> Self {
        adjoint.0.cast()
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

// Their markers are in `engine/dispatch/numeric.rs`.
impl<T: Scalar> Float<T> {
    #[inline]
    pub fn __rule1_to_f64<M: Mode>(
        self,
        tape: &M,
        (dx,): (Real<T>,),
    ) -> (Option<f64>, Maybe<Real<f64>>, ToFloat<T, f64>) {
        (self.0.to_f64(), Recast::<f64>::recast(dx, tape), ToFloat(PhantomData))
    }

    #[inline]
    pub fn __rule1_to_f32<M: Mode>(
        self,
        tape: &M,
        (dx,): (Real<T>,),
    ) -> (Option<f32>, Maybe<Real<f32>>, ToFloat<T, f32>) {
        (self.0.to_f32(), Recast::<f32>::recast(dx, tape), ToFloat(PhantomData))
    }
}

macro_rules! constants {
    ($([$($generics:tt)*] $from:ty => $to:ty;)*) => {$(
        impl<$($generics)*> Recast<T> for $from {
            type Shadow = $to;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn recast(self, _: &impl Mode) -> $to {
                Shadow::zero()
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn back(_: $to) -> Self {
                Shadow::zero()
            }
        }
    )*};
}
constants! {
    [T, Why: Copy + 'static] Constant<Why> => Self;
    [T] Ref<()> => Nil;
}

/// What the bound `T: ToPrimitive` becomes in a derivative. See [`IntoBound`](super::bounds::IntoBound).
#[expect(clippy::type_complexity, reason = "the form of every rule")]
pub trait ToFloatBound: Mirror<Shadow: Numeral> + ToPrimitive {
    fn __has1_to_f64(&self) -> Found<ByRef, SameResult, AsRule> {
        Found::NEW
    }
    fn __rule1_to_f64(
        &self,
        tape: &impl Mode,
        (this,): (Ref<Self::Shadow>,),
    ) -> Outcome<Option<f64>, Maybe<Real<f64>>, (Ref<Self::Shadow>,)> {
        let back = move |seed| (this.add(Recast::<f64>::back(seed)),);
        (self.to_f64(), Recast::<f64>::recast(this.get(), tape), erased(tape, back))
    }
    fn __has1_to_f32(&self) -> Found<ByRef, SameResult, AsRule> {
        Found::NEW
    }
    fn __rule1_to_f32(
        &self,
        tape: &impl Mode,
        (this,): (Ref<Self::Shadow>,),
    ) -> Outcome<Option<f32>, Maybe<Real<f32>>, (Ref<Self::Shadow>,)> {
        let back = move |seed| (this.add(Recast::<f32>::back(seed)),);
        (self.to_f32(), Recast::<f32>::recast(this.get(), tape), erased(tape, back))
    }
}
impl<T: Mirror<Shadow: Numeral> + ToPrimitive> ToFloatBound for T {}
