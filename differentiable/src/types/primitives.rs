//! Floats, and the types that have nothing to differentiate.

use crate::engine::differentiable::Advance;
use crate::engine::scalar::{Dual, Perturbation};
use crate::engine::tangent::Combine;
use crate::engine::{Real, Shadow, Tape};
use crate::{Differentiable, Scalar};
use alloc::string::String;
use core::marker::PhantomData;

macro_rules! floats {
    ($([$($generics:tt)*] $float:ty),*) => {$(
        impl<$($generics)*> Differentiable for $float {
            type TangentVector = Self;
            #[inline]
            fn tangent_like<const ZERO: bool>(this: &Self) -> Self {
                if ZERO { num_traits::zero() } else { *this }
            }
            #[inline]
            fn new_shadow(&self, _: &Tape, _: bool) -> Real<Self> {
                Real::zero()
            }
            #[inline]
            fn seed_shadow(shadow: &mut Real<Self>, tangent: &Self) {
                shadow.accumulate(Real(*tangent));
            }
            #[inline]
            fn read_shadow(shadow: &Real<Self>, tangent: &mut Self) {
                // An untouched shadow is -0.0, which this turns into 0.0.
                *tangent = shadow.0 + num_traits::zero::<Self>();
            }
        }

        impl<$($generics)*> Advance<$float> for $float {
            #[inline]
            fn admits(_: &Self, _: &Self) -> bool {
                true
            }
            #[inline]
            fn advance(this: &mut Self, direction: &Self, how: &mut impl Combine) {
                *this = how.combine(*this, *direction);
            }
        }
    )*};
}
floats!([] f32, [] f64, [T: Scalar, P: Perturbation<T>] Dual<T, P>);

macro_rules! discrete {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> Differentiable for $type {
            type TangentVector = ();
            #[inline]
            fn tangent_like<const ZERO: bool>(_: &Self) {}
            #[inline]
            fn new_shadow(&self, _: &Tape, _: bool) {}
            #[inline]
            fn seed_shadow((): &mut (), (): &()) {}
            #[inline]
            fn read_shadow((): &(), (): &mut ()) {}
        }
        super::advance::stays!([$($generics)*] $type);
    };
    ($($type:ty),*) => { $(discrete!([] $type);)* };
}
discrete!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
discrete!((), bool, char, str, String, core::cmp::Ordering, core::convert::Infallible);
discrete!([T: ?Sized] PhantomData<T>);
