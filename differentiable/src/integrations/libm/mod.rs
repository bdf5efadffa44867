//! The derivatives of `libm`. A function that std has too takes its slope from that one's rule.

mod digamma;

use crate::Scalar;
use crate::engine::{Any, Float, Mirror, Mode, Pullback, Real, Shadow, ShadowOf};
use crate::rules::formulas::modulus_slope;
use crate::rules::slope::{Divisor, Factored};
use crate::rules::slopes;
use crate::rules::ties::Winner;
use crate::rules::{Chain, OfOne, OfThree, OfTwo, Operand, Slopes, of_one, of_two};
use crate::rules::{constant, form, scale};
use core::f64::consts::{FRAC_2_PI, FRAC_2_SQRT_PI, LN_10};
use core::marker::PhantomData;
use digamma::digamma;

/// Each line names a function and its twin for `f32`.
macro_rules! functions {
    (
        of_one($x:ident, $y:ident) { $($unary:ident $unary_f:ident $(: $form:ident)? => $slope:expr;)* }
        of_two($a:ident, $b:ident) { $($binary:ident $binary_f:ident $(: $forms:ident)? => $slopes:expr;)* }
        scalings { $($scaling:ident $scaling_f:ident;)* }
    ) => {
        pub mod functions {
            pub use libm::{fma, fmaf, frexp, frexpf, modf, modff, remquo, remquof, sincos, sincosf};
            pub use libm::{$($unary, $unary_f,)* $($binary, $binary_f,)* $($scaling, $scaling_f,)*};
        }

        #[allow(unused_variables)]
        pub mod rules {
            use super::*;

            functions!(@precision f64, fma sincos remquo modf frexp, ($x, $y) [$($unary [$($form)?] $slope;)*] ($a, $b) [$($binary [$($forms)?] $slopes;)*] $($scaling)*);
            functions!(@precision f32, fmaf sincosf remquof modff frexpf, ($x, $y) [$($unary_f [$($form)?] $slope;)*] ($a, $b) [$($binary_f [$($forms)?] $slopes;)*] $($scaling_f)*);
        }
    };
    (
        @precision $float:ty, $fma:ident $sincos:ident $remquo:ident $modf:ident $frexp:ident,
        ($x:ident, $y:ident) [$($unary:ident [$($form:ident)?] $slope:expr;)*]
        ($a:ident, $b:ident) [$($binary:ident [$($forms:ident)?] $slopes:expr;)*]
        $($scaling:ident)*
    ) => {
        $(#[differentiable_macros::rules]
        fn $unary<M: Mode>(tape: &M, (dx,): (Real<$float>,), x: $float) -> OfOne<$float, form!($float $(, $form)?)> {
            let ($x, $y) = (x, libm::$unary(x));
            of_one(tape, dx, $y, $slope)
        })*

        $(#[differentiable_macros::rules]
        fn $binary<M: Mode, S: Operand<$float>>(tape: &M, shadows: (Real<$float>, Any<S>), a: $float, b: $float)
        -> OfTwo<$float, S, form!($float $(, $forms)?)> {
            let ($a, $b, $y) = (a, b, libm::$binary(a, b));
            let (_, by_a, by_b) = $slopes;
            of_two(tape, shadows, $y, by_a, by_b)
        })*

        $(#[differentiable_macros::rules]
        fn $scaling<M: Mode, S: Operand<$float>>(tape: &M, shadows: (Real<$float>, Any<S>), x: $float, n: i32)
        -> OfTwo<$float, S, Factored<$float>, $float> {
            let slope = Factored::product(libm::$scaling(1.0, n / 2), libm::$scaling(1.0, n - n / 2));
            of_two(tape, shadows, libm::$scaling(x, n), slope, || 0.0)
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

        #[differentiable_macros::rules]
        fn $remquo<M: Mode, S: Operand<$float>>(tape: &M, shadows: (Real<$float>, Any<S>), a: $float, b: $float)
        -> Beside<$float, i32, Slopes<$float, S, Factored<$float>, Factored<$float>>> {
            let (y, quotient) = libm::$remquo(a, b);
            let (_, by_a, by_b) = remainder_slopes(a, b, y);
            beside(of_two(tape, shadows, y, by_a, by_b), quotient)
        }

        #[differentiable_macros::rules]
        fn $modf<M: Mode>(tape: &M, (dx,): (Real<$float>,), x: $float) -> Beside<$float, $float, Chain<$float, $float>> {
            let (fraction, whole) = libm::$modf(x);
            beside(of_one(tape, dx, fraction, 1.0), whole)
        }

        #[differentiable_macros::rules]
        fn $frexp<M: Mode>(tape: &M, (dx,): (Real<$float>,), x: $float) -> Beside<$float, i32, Chain<$float, Factored<$float>>> {
            let (fraction, n) = libm::$frexp(x);
            let power = |n: i32| libm::ldexp(1.0, -n) as $float;
            beside(of_one(tape, dx, fraction, Factored::product(power(n / 2), power(n - n / 2))), n)
        }
    };
}

type Pair<T> = (Real<T>, Real<T>);

/// The pullback of a pair whose second part, with the shadow `S`, is piecewise constant.
#[derive(Clone, Copy)]
pub struct OfFirst<P, S>(P, PhantomData<S>);

impl<P: Pullback, S: Copy> Pullback for OfFirst<P, S> {
    type Seed = (P::Seed, S);
    type Back = P::Back;
    fn run(self, (seed, _): Self::Seed) -> P::Back {
        self.0.run(seed)
    }
}

type Beside<T, U, P> = ((T, U), (Real<T>, ShadowOf<U>), OfFirst<P, ShadowOf<U>>);

fn beside<T, U: Mirror, P>(
    (value, shadow, pullback): (T, Real<T>, P),
    second: U,
) -> Beside<T, U, P> {
    ((value, second), (shadow, Shadow::zero()), OfFirst(pullback, PhantomData))
}

/// The slopes of `y = a - n b`, for a whole number `n`.
fn remainder_slopes<T: Scalar>(a: T, b: T, y: T) -> (T, Factored<T>, impl FnOnce() -> Factored<T>) {
    (y, Factored::whole(T::one()), move || modulus_slope(a, b, y))
}

/// The slopes of a `y` that is `a` or `b`.
fn choice_slopes<T: Scalar>(a: T, b: T, y: T) -> (T, T, impl FnOnce() -> T) {
    let [by_a, by_b] = Winner::of(a, b, y).shares(T::one());
    (y, by_a, move || by_b)
}

/// The slopes of `y = max(a - b, 0)`.
fn excess_slopes<T: Scalar>(a: T, b: T, y: T) -> (T, T, impl FnOnce() -> T) {
    let [slope, _] = Winner::of(a - b, T::zero(), y).shares(T::one());
    (y, slope, move || -slope)
}

fn in_double<T: Scalar>(x: T, function: impl FnOnce(f64) -> f64) -> T {
    constant(function(crate::engine::scalar::Orders::from_scalar(x)))
}

/// The slope of `erf`. The exponential would magnify the rounding of `x²`, so that is taken out.
fn gaussian(x: f64) -> f64 {
    let square: f64 = x * x;
    let rounding: f64 = if square.is_finite() { libm::fma(x, x, -square) } else { 0.0 };
    FRAC_2_SQRT_PI * libm::exp(-square) * (1.0 - rounding.min(1.0))
}

/// A `slope` that tends to `residue / x` at 0, where it overflows before the function does.
fn with_pole<T: Scalar>(x: T, residue: f64, slope: impl FnOnce(f64) -> f64) -> Factored<T> {
    if x.abs() < T::min_positive_value() {
        Factored::quotient(constant(residue), x)
    } else {
        Factored::whole(in_double(x, slope))
    }
}

functions! {
    of_one(x, y) {
        sin sinf => slopes::sin(x).1;
        cos cosf => slopes::cos(x).1;
        tan tanf => 1.0 + y * y;
        asin asinf => slopes::asin(x).1;
        acos acosf => slopes::acos(x).1;
        atan atanf: Factored => slopes::atan(x).1;
        sinh sinhf => slopes::sinh(x).1;
        cosh coshf => slopes::cosh(x).1;
        tanh tanhf => slopes::tanh(x).1;
        asinh asinhf => slopes::asinh(x).1;
        acosh acoshf => slopes::acosh(x).1;
        atanh atanhf => slopes::atanh(x).1;
        exp expf => y;
        exp2 exp2f => slopes::exp2(x).1;
        exp10 exp10f: Factored => Factored::product(y, constant(LN_10));
        expm1 expm1f => slopes::exp_m1(x).1;
        log logf: Divisor => slopes::ln(x).1;
        log1p log1pf: Divisor => slopes::ln_1p(x).1;
        log2 log2f: Factored => slopes::log2(x).1;
        log10 log10f: Factored => slopes::log10(x).1;
        sqrt sqrtf => slopes::sqrt(x).1;
        cbrt cbrtf => slopes::cbrt(x).1;
        fabs fabsf => slopes::abs(x).1;
        floor floorf => 0.0;
        ceil ceilf => 0.0;
        round roundf => 0.0;
        rint rintf => 0.0;
        trunc truncf => 0.0;
        erf erff => in_double(x, gaussian);
        erfc erfcf => -in_double(x, gaussian);
        lgamma lgammaf: Factored => with_pole(x, -1.0, digamma);
        tgamma tgammaf: Factored => Factored::product(y, in_double(x, digamma));
        j0 j0f => -in_double(x, libm::j1);
        j1 j1f => in_double(x, |x| 0.5 * (libm::j0(x) - libm::jn(2, x)));
        y0 y0f: Factored => with_pole(x, FRAC_2_PI, |x| -libm::y1(x));
        y1 y1f: Factored => Factored::quotient(in_double(x, |x| scale(x, libm::y0(x)) - libm::y1(x)), x);
    }

    of_two(a, b) {
        atan2 atan2f: Factored => slopes::atan2(a, b);
        hypot hypotf => slopes::hypot(a, b);
        pow powf: Factored => slopes::powf(a, b);
        fmax fmaxf => choice_slopes(a, b, y);
        fmin fminf => choice_slopes(a, b, y);
        copysign copysignf => slopes::copysign(a, b);
        fdim fdimf => excess_slopes(a, b, y);
        fmod fmodf: Factored => remainder_slopes(a, b, y);
        remainder remainderf: Factored => remainder_slopes(a, b, y);
    }

    scalings {
        ldexp ldexpf;
        scalbn scalbnf;
    }
}
