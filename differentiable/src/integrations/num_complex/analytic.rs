//! The functions that have a complex derivative. The crate's own formulas treat the axes apart, so
//! differentiating them would lose the slope across an axis.

use super::{Parts, back, complex, parts, times};
use crate::Scalar;
use crate::integrations::flat::linear;
use crate::runtime::{Mode, Nil, Pullback, Real};
use core::f64::consts::{LN_2, LN_10};
use differentiable_macros::rules;
use num_complex::Complex;
use num_traits::{FloatConst, NumCast, Signed, Zero};

#[inline(always)]
fn real<F: Scalar>(number: f64) -> F {
    NumCast::from(number).expect("every float converts to every other")
}

/// `factor * rest()`, and 0 if `factor` is, even where the rest is infinite.
#[inline(always)]
fn unless_zero<F: Scalar>(factor: Complex<F>, rest: impl FnOnce() -> Complex<F>) -> Complex<F> {
    if F::vanishes(factor.re) && F::vanishes(factor.im) { Complex::zero() } else { factor * rest() }
}

/// `z^(w - 1)` on the branch of `y = z^w`.
#[inline(always)]
fn lower_power<F: Scalar>(z: Complex<F>, w: Complex<F>, y: Complex<F>) -> Complex<F> {
    if z.is_zero() { z.powc(w - F::one()) } else { y.fdiv(z) }
}

/// The slope of `y = z^w` along `w`.
#[inline(always)]
fn by_exponent<F: Scalar>(z: Complex<F>, y: Complex<F>) -> Complex<F> {
    if z.is_zero() { z } else { y * z.ln() }
}

/// The second operand of a function, as a complex number.
trait Embedded<F: Scalar>: Copy {
    fn embed(self) -> [F; 2];
    /// The adjoint of `embed`.
    fn project(parts: [F; 2]) -> Self;
}

impl<F: Scalar> Embedded<F> for F {
    fn embed(self) -> [F; 2] {
        [self, F::zero()]
    }
    fn project([re, _]: [F; 2]) -> F {
        re
    }
}

impl<F: Scalar> Embedded<F> for [F; 2] {
    fn embed(self) -> Self {
        self
    }
    fn project(parts: Self) -> Self {
        parts
    }
}

impl<F: Scalar> Embedded<F> for () {
    fn embed(self) -> [F; 2] {
        [F::zero(); 2]
    }
    fn project(_: [F; 2]) {}
}

macro_rules! analytic {
    (
        of_one($z:ident, $y:ident, $one:ident) { $($unary:ident $(where $bound:path)? => $slope:expr;)* }
        of_two($w:ident) { $($binary:ident($type:ty, $shadow:ty) => $by_z:expr, $by_w:expr;)* }
    ) => {
        #[rules]
        #[allow(unused_variables)]
        impl<F: Scalar> AnalyticRules<F> for Complex<F> {
            $(fn $unary<M: Mode>(&self, tape: &M, shadows: (Parts<F>,))
            -> (Complex<F>, Parts<F>, impl Pullback<Seed = Parts<F>, Back = (Parts<F>,)> + use<>)
            where $(F: $bound)?
            {
                let ($z, $y, $one) = (*self, (*self).$unary(), Complex::new(F::one(), F::zero()));
                let slope: Complex<F> = $slope;
                linear::<F, _, Parts<F>, _, _>(tape, shadows, $y, |(dz,)| times(dz, slope), move |d| (back(d, slope),))
            })*

            $(fn $binary<M: Mode>(&self, tape: &M, shadows: (Parts<F>, $shadow), $w: $type)
            -> (Complex<F>, Parts<F>, impl Pullback<Seed = Parts<F>, Back = (Parts<F>, $shadow)> + use<>) {
                let ($z, $y) = (*self, (*self).$binary($w));
                let (by_z, by_w): (Complex<F>, Complex<F>) = ($by_z, $by_w);
                linear::<F, _, Parts<F>, _, _>(
                    tape,
                    shadows,
                    $y,
                    |(dz, dw)| parts(complex(times(dz, by_z)) + complex(times(Embedded::<F>::embed(dw), by_w))),
                    move |d| (back(d, by_z), Embedded::<F>::project(back(d, by_w))),
                )
            })*

            fn l1_norm<M: Mode>(&self, tape: &M, shadows: (Parts<F>,))
            -> (F, Real<F>, impl Pullback<Seed = Real<F>, Back = (Parts<F>,)> + use<>)
            where F: Signed
            {
                let signs = parts(*self).map(|part| crate::runtime::slopes::abs(part).1);
                let tangent = |([re, im],): ([F; 2],)| re * signs[0] + im * signs[1];
                linear::<F, _, Real<F>, _, _>(tape, shadows, self.l1_norm(), tangent, move |d| (signs.map(|sign| sign * d),))
            }
        }
    };
}

// The slopes of the inverse functions come from `y`, which is on the right side of a branch cut.
analytic! {
    of_one(z, y, one) {
        inv => -y * y;
        finv => -y * y;
        exp => y;
        exp2 where FloatConst => y * real::<F>(LN_2);
        ln => z.finv();
        log2 where FloatConst => z.finv() / real::<F>(LN_2);
        log10 where FloatConst => z.finv() / real::<F>(LN_10);
        sqrt => (y + y).finv();
        cbrt => (y * y * real::<F>(3.0)).finv();
        sin => z.cos();
        cos => -z.sin();
        tan => z.cos().finv().powu(2);
        sinh => z.cosh();
        cosh => z.sinh();
        tanh => z.cosh().finv().powu(2);
        asin => y.cos().finv();
        acos => -y.sin().finv();
        atan => (one + z * z).finv();
        asinh => y.cosh().finv();
        acosh => y.sinh().finv();
        atanh => ((one - z) * (one + z)).finv();
    }

    of_two(w) {
        powi(i32, Nil) => unless_zero(real::<F>(w.into()).into(), || w.checked_sub(1).map_or_else(|| y / z, |n| z.powi(n))), Complex::zero();
        powu(u32, Nil) => unless_zero(real::<F>(w.into()).into(), || z.powu(w - 1)), Complex::zero();
        powf(F, Real<F>) => unless_zero(w.into(), || z.powf(w - F::one())), by_exponent(z, y);
        powc(Complex<F>, Parts<F>) => unless_zero(w, || lower_power(z, w, y)), by_exponent(z, y);
        expf(F, Real<F>) => unless_zero(y, || w.ln().into()), y * z / w;
        log(F, Real<F>) => z.finv() / w.ln(), -y / w.ln() / w;
        fdiv(Complex<F>, Parts<F>) => w.finv(), -y.fdiv(w);
    }
}
