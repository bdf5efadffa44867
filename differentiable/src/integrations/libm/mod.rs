//! The derivatives of `libm`. A function that std has too takes its slope from that one's rule.

mod digamma;

use crate::runtime::{
    Any, Float, Mode, OfOne, OfThree, OfTwo, Operand, Pullback, Real, of_one, of_two, slopes,
};
use core::f64::consts::{FRAC_2_SQRT_PI, LN_10};
use digamma::digamma;
#[allow(unused_imports, reason = "it is needed only where no crate links std")]
use num_traits::Float as _;

/// Each line names a function and its twin for `f32`. Slopes are computed in `f64`.
macro_rules! functions {
    (
        of_one($x:ident, $y:ident) { $($unary:ident $unary_f:ident => $slope:expr;)* }
        of_two($a:ident, $b:ident) { $($binary:ident $binary_f:ident => $slopes:expr;)* }
        scalings { $($scaling:ident $scaling_f:ident;)* }
    ) => {
        pub mod functions {
            pub use libm::{fma, fmaf, sincos, sincosf};
            pub use libm::{$($unary, $unary_f,)* $($binary, $binary_f,)* $($scaling, $scaling_f,)*};
        }

        #[allow(unused_variables, clippy::unnecessary_cast, clippy::useless_conversion)]
        pub mod rules {
            use super::*;

            functions!(@precision f64, fma sincos, ($x, $y) [$($unary $slope;)*] ($a, $b) [$($binary $slopes;)*] $($scaling)*);
            functions!(@precision f32, fmaf sincosf, ($x, $y) [$($unary_f $slope;)*] ($a, $b) [$($binary_f $slopes;)*] $($scaling_f)*);
        }
    };
    (
        @precision $float:ty, $fma:ident $sincos:ident,
        ($x:ident, $y:ident) [$($unary:ident $slope:expr;)*]
        ($a:ident, $b:ident) [$($binary:ident $slopes:expr;)*]
        $($scaling:ident)*
    ) => {
        $(#[differentiable_macros::rules]
        fn $unary<M: Mode>(tape: &M, (dx,): (Real<$float>,), x: $float) -> OfOne<$float> {
            let value = libm::$unary(x);
            let ($x, $y) = (f64::from(x), f64::from(value));
            let slope: f64 = $slope;
            of_one(tape, dx, value, slope as $float)
        })*

        $(#[differentiable_macros::rules]
        fn $binary<M: Mode, S: Operand<$float>>(tape: &M, shadows: (Real<$float>, Any<S>), a: $float, b: $float) -> OfTwo<$float, S> {
            let value = libm::$binary(a, b);
            let ($a, $b, $y) = (f64::from(a), f64::from(b), f64::from(value));
            let (_, by_a, by_b) = $slopes;
            of_two(tape, shadows, value, by_a as $float, || by_b() as $float)
        })*

        $(#[differentiable_macros::rules]
        fn $scaling<M: Mode, S: Operand<$float>>(tape: &M, shadows: (Real<$float>, Any<S>), x: $float, n: i32) -> OfTwo<$float, S> {
            of_two(tape, shadows, libm::$scaling(x, n), libm::$scaling(1.0, n), || 0.0)
        })*

        #[differentiable_macros::rules]
        fn $fma<M: Mode>(tape: &M, shadows: (Real<$float>, Real<$float>, Real<$float>), a: $float, b: $float, c: $float) -> OfThree<$float> {
            let (_, shadow, pullback) = Float(a).__rule3_mul_add(tape, shadows, b, c);
            (libm::$fma(a, b, c), shadow, pullback)
        }

        #[differentiable_macros::rules]
        fn $sincos<M: Mode>(tape: &M, shadows: (Real<$float>,), x: $float)
        -> (($float, $float), Pair<$float>, impl Pullback<Seed = Pair<$float>, Back = (Real<$float>,)> + use<M>) {
            let (_, shadow, pullback) = Float(x).__rule1_sin_cos(tape, shadows);
            (libm::$sincos(x), shadow, pullback)
        }
    };
}

type Pair<T> = (Real<T>, Real<T>);

/// The slopes of `y = a - n b`, for a whole number `n`.
fn remainder_slopes(a: f64, b: f64, y: f64) -> (f64, f64, impl FnOnce() -> f64) {
    (y, 1.0, move || -((a - y) / b).round())
}

/// The slopes of a `y` that is `a` or else the other operand.
fn choice_slopes(a: f64, y: f64) -> (f64, f64, impl FnOnce() -> f64) {
    (y, f64::from(y == a), move || f64::from(y != a))
}

functions! {
    of_one(x, y) {
        sin sinf => slopes::sin(x).1;
        cos cosf => slopes::cos(x).1;
        tan tanf => 1.0 + y * y;
        asin asinf => slopes::asin(x).1;
        acos acosf => slopes::acos(x).1;
        atan atanf => slopes::atan(x).1;
        sinh sinhf => slopes::sinh(x).1;
        cosh coshf => slopes::cosh(x).1;
        tanh tanhf => slopes::tanh(x).1;
        asinh asinhf => slopes::asinh(x).1;
        acosh acoshf => slopes::acosh(x).1;
        atanh atanhf => slopes::atanh(x).1;
        exp expf => y;
        exp2 exp2f => slopes::exp2(x).1;
        exp10 exp10f => y * LN_10;
        expm1 expm1f => slopes::exp_m1(x).1;
        log logf => slopes::ln(x).1;
        log1p log1pf => slopes::ln_1p(x).1;
        log2 log2f => slopes::log2(x).1;
        log10 log10f => slopes::log10(x).1;
        sqrt sqrtf => slopes::sqrt(x).1;
        cbrt cbrtf => slopes::cbrt(x).1;
        fabs fabsf => slopes::abs(x).1;
        floor floorf => 0.0;
        ceil ceilf => 0.0;
        round roundf => 0.0;
        rint rintf => 0.0;
        trunc truncf => 0.0;
        erf erff => FRAC_2_SQRT_PI * (-x * x).exp();
        erfc erfcf => -FRAC_2_SQRT_PI * (-x * x).exp();
        lgamma lgammaf => digamma(x);
        tgamma tgammaf => y * digamma(x);
        j0 j0f => -libm::j1(x);
        j1 j1f => 0.5 * (libm::j0(x) - libm::jn(2, x));
        y0 y0f => -libm::y1(x);
        y1 y1f => libm::y0(x) - y / x;
    }

    of_two(a, b) {
        atan2 atan2f => slopes::atan2(a, b);
        hypot hypotf => slopes::hypot(a, b);
        pow powf => slopes::powf(a, b);
        fmax fmaxf => choice_slopes(a, y);
        fmin fminf => choice_slopes(a, y);
        copysign copysignf => slopes::copysign(a, b);
        fdim fdimf => (y, f64::from(a > b), || -f64::from(a > b));
        fmod fmodf => remainder_slopes(a, b, y);
        remainder remainderf => remainder_slopes(a, b, y);
    }

    scalings {
        ldexp ldexpf;
        scalbn scalbnf;
    }
}
