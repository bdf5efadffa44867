//! `Pow` of num-traits, which stands for `powf`, `powc` or `powi`.

use super::{Parts, analytic::AnalyticRules};
use crate::Scalar;
use crate::engine::{ByRef, Mode, Nil, OfNumTraits, Real, erase};
use crate::rules::powers::{Exponent, Raised, Shadows};
use num_complex::Complex;

impl<F: Scalar> OfNumTraits for Complex<F> {
    type Access = ByRef;
}

pub trait PowerRule<F: Scalar> {
    fn __rule2_pow<E: Exponent<Complex<F>>>(
        &self,
        tape: &impl Mode,
        shadows: Shadows<Complex<F>, E>,
        exponent: E,
    ) -> Raised<Complex<F>, E>;
}

impl<F: Scalar> PowerRule<F> for Complex<F> {
    #[inline]
    fn __rule2_pow<E: Exponent<Self>>(
        &self,
        tape: &impl Mode,
        shadows: Shadows<Self, E>,
        exponent: E,
    ) -> Raised<Self, E> {
        exponent.raise(tape, shadows, *self)
    }
}

macro_rules! exponents {
    ($($exponent:ty: $shadow:ty => $rule:ident),*) => {$(
        impl<F: Scalar> Exponent<Complex<F>> for $exponent {
            type Shadow = $shadow;
            #[inline]
            fn raise(self, tape: &impl Mode, shadows: Shadows<Complex<F>, Self>, z: Complex<F>) -> Raised<Complex<F>, Self> {
                let (y, shadow, rule) = z.$rule(tape, shadows, self);
                (y, shadow, erase(tape, rule))
            }
        }
    )*};
}
exponents!(F: Real<F> => __rule2_powf, Complex<F>: Parts<F> => __rule2_powc);
exponents!(i32: Nil => __rule2_powi, u32: Nil => __rule2_powu);
