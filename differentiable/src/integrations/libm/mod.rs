//! The derivatives of `libm`. A function that std has too takes its slope from that one's rule.

mod digamma;
mod special;

use crate::Scalar;
use crate::engine::{Any, Float, Mirror, Mode, Pullback, Real, Shadow, ShadowOf};
use crate::rules::elementary::Straight;
use crate::rules::formulas::modulus_slope;
use crate::rules::slope::{Divisor, Factored, Slope};
use crate::rules::ties::Winner;
use crate::rules::{Chain, OfOne, OfThree, OfTwo, Operand, Slopes, of_one, of_two};
use crate::rules::{constant, form, scale};
use crate::rules::{function, slopes};
use core::f64::consts::{FRAC_2_PI, LN_10};
use core::marker::PhantomData;
use digamma::digamma;
use special::{Bessel, Erf, Exp10, Gamma, LnGamma, gaussian};

/// Each line names a function and its twin for `f32`.
macro_rules! functions {
    (
        of_one($x:ident, $y:ident) { $($unary:ident $unary_f:ident $(: $form:ident)? = $function:expr => $slope:expr;)* }
        of_two($a:ident, $b:ident) { $($binary:ident $binary_f:ident $(: $forms:ident)? = $of_two:expr => $slopes:expr;)* }
        scalings { $($scaling:ident $scaling_f:ident;)* }
    ) => {
        pub mod functions {
            pub use libm::{fma, fmaf, frexp, frexpf, lgamma_r, lgammaf_r, modf, modff, remquo, remquof, sincos, sincosf};
            pub use libm::{$($unary, $unary_f,)* $($binary, $binary_f,)* $($scaling, $scaling_f,)*};
        }

        #[allow(unused_variables)]
        pub mod rules {
            use super::*;

            functions!(@precision f64, fma sincos remquo modf frexp lgamma lgamma_r, ($x, $y) [$($unary [$($form)?] $function, $slope;)*] ($a, $b) [$($binary [$($forms)?] $of_two, $slopes;)*] $($scaling)*);
            functions!(@precision f32, fmaf sincosf remquof modff frexpf lgammaf lgammaf_r, ($x, $y) [$($unary_f [$($form)?] $function, $slope;)*] ($a, $b) [$($binary_f [$($forms)?] $of_two, $slopes;)*] $($scaling_f)*);
        }
    };
    (
        @precision $float:ty, $fma:ident $sincos:ident $remquo:ident $modf:ident $frexp:ident $lgamma:ident $lgamma_r:ident,
        ($x:ident, $y:ident) [$($unary:ident [$($form:ident)?] $function:expr, $slope:expr;)*]
        ($a:ident, $b:ident) [$($binary:ident [$($forms:ident)?] $of_two:expr, $slopes:expr;)*]
        $($scaling:ident)*
    ) => {
        $(#[differentiable_macros::rules]
        fn $unary<M: Mode>(tape: &M, (dx,): (Real<$float>,), x: $float) -> OfOne<$float, M, form!($float $(, $form)?)> {
            let ($x, $y) = (x, libm::$unary(x));
            of_one(tape, dx, ($function, $x), ($y, $slope))
        })*

        $(#[differentiable_macros::rules]
        fn $binary<M: Mode, S: Operand<$float>>(tape: &M, shadows: (Real<$float>, Any<S>), a: $float, b: $float)
        -> OfTwo<$float, M, S, form!($float $(, $forms)?)> {
            let ($a, $b, $y) = (a, b, libm::$binary(a, b));
            let (_, by_a, by_b) = $slopes;
            of_two(tape, shadows, ($of_two, [$a, $b]), ($y, by_a, by_b))
        })*

        $(#[differentiable_macros::rules]
        fn $scaling<M: Mode, S: Operand<$float>>(tape: &M, shadows: (Real<$float>, Any<S>), x: $float, n: i32)
        -> OfTwo<$float, M, S, Factored<$float>, $float> {
            let slope = Factored::product(libm::$scaling(1.0, n / 2), libm::$scaling(1.0, n - n / 2));
            of_two(tape, shadows, (Straight::new::<$float>(slope, 0.0), [x; 2]), (libm::$scaling(x, n), slope, || 0.0))
        })*

        #[differentiable_macros::rules]
        fn $fma<M: Mode>(tape: &M, shadows: (Real<$float>, Real<$float>, Real<$float>), a: $float, b: $float, c: $float) -> OfThree<$float, M> {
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
        -> Beside<$float, i32, Slopes<$float, M, S, Factored<$float>, Factored<$float>>> {
            let (y, quotient) = libm::$remquo(a, b);
            beside(of_two(tape, shadows, (straight(remainder_slopes(a, b, y)), [a, b]), remainder_slopes(a, b, y)), quotient)
        }

        #[differentiable_macros::rules]
        fn $modf<M: Mode>(tape: &M, (dx,): (Real<$float>,), x: $float) -> Beside<$float, $float, Chain<$float, M, $float>> {
            let (fraction, whole) = libm::$modf(x);
            beside(of_one(tape, dx, (function::fract, x), (fraction, 1.0)), whole)
        }

        #[differentiable_macros::rules]
        fn $lgamma_r<M: Mode>(tape: &M, shadows: (Real<$float>,), x: $float) -> Beside<$float, i32, Chain<$float, M, Factored<$float>>> {
            beside($lgamma.__rule(tape, shadows, x), libm::$lgamma_r(x).1)
        }

        #[differentiable_macros::rules]
        fn $frexp<M: Mode>(tape: &M, (dx,): (Real<$float>,), x: $float) -> Beside<$float, i32, Chain<$float, M, Factored<$float>>> {
            let (fraction, n) = libm::$frexp(x);
            let power = |n: i32| libm::ldexp(1.0, -n) as $float;
            let slope = Factored::product(power(n / 2), power(n - n / 2));
            beside(of_one(tape, dx, (Straight::new::<$float>(slope, 0.0), x), (fraction, slope)), n)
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

fn straight<T: Scalar, B: Slope<T>>(
    (_, by_a, by_b): (T, impl Slope<T>, impl FnOnce() -> B),
) -> Straight {
    Straight::new(by_a, by_b())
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
        sin sinf = function::sin => slopes::sin(x).1;
        cos cosf = function::cos => slopes::cos(x).1;
        tan tanf = function::tan => 1.0 + y * y;
        asin asinf = function::asin => slopes::asin(x).1;
        acos acosf = function::acos => slopes::acos(x).1;
        atan atanf: Factored = function::atan => slopes::atan(x).1;
        sinh sinhf = function::sinh => slopes::sinh(x).1;
        cosh coshf = function::cosh => slopes::cosh(x).1;
        tanh tanhf = function::tanh => slopes::tanh(x).1;
        asinh asinhf = function::asinh => slopes::asinh(x).1;
        acosh acoshf = function::acosh => slopes::acosh(x).1;
        atanh atanhf = function::atanh => slopes::atanh(x).1;
        exp expf = function::exp => y;
        exp2 exp2f = function::exp2 => slopes::exp2(x).1;
        exp10 exp10f: Factored = Exp10 => Factored::product(y, constant(LN_10));
        expm1 expm1f = function::exp_m1 => slopes::exp_m1(x).1;
        log logf: Divisor = function::ln => slopes::ln(x).1;
        log1p log1pf: Divisor = function::ln_1p => slopes::ln_1p(x).1;
        log2 log2f: Factored = function::log2 => slopes::log2(x).1;
        log10 log10f: Factored = function::log10 => slopes::log10(x).1;
        sqrt sqrtf = function::sqrt => slopes::sqrt(x).1;
        cbrt cbrtf = function::cbrt => slopes::cbrt(x).1;
        fabs fabsf = function::abs => slopes::abs(x).1;
        floor floorf = function::floor => 0.0;
        ceil ceilf = function::ceil => 0.0;
        round roundf = function::round => 0.0;
        rint rintf = function::round => 0.0;
        trunc truncf = function::trunc => 0.0;
        erf erff = Erf(1.0) => in_double(x, gaussian);
        erfc erfcf = Erf(-1.0) => -in_double(x, gaussian);
        lgamma lgammaf: Factored = LnGamma => with_pole(x, -1.0, digamma);
        tgamma tgammaf: Factored = Gamma => Factored::product(y, in_double(x, digamma));
        j0 j0f = Bessel(libm::jn, 0) => -in_double(x, libm::j1);
        j1 j1f = Bessel(libm::jn, 1) => in_double(x, |x| 0.5 * (libm::j0(x) - libm::jn(2, x)));
        y0 y0f: Factored = Bessel(libm::yn, 0) => with_pole(x, FRAC_2_PI, |x| -libm::y1(x));
        y1 y1f: Factored = Bessel(libm::yn, 1) => Factored::quotient(in_double(x, |x| scale(x, libm::y0(x)) - libm::y1(x)), x);
    }

    of_two(a, b) {
        atan2 atan2f: Factored = function::atan2 => slopes::atan2(a, b);
        hypot hypotf = function::hypot => slopes::hypot(a, b);
        pow powf: Factored = function::powf => slopes::powf(a, b);
        fmax fmaxf = straight(choice_slopes(a, b, y)) => choice_slopes(a, b, y);
        fmin fminf = straight(choice_slopes(a, b, y)) => choice_slopes(a, b, y);
        copysign copysignf = function::copysign => slopes::copysign(a, b);
        fdim fdimf = straight(excess_slopes(a, b, y)) => excess_slopes(a, b, y);
        fmod fmodf: Factored = straight(remainder_slopes(a, b, y)) => remainder_slopes(a, b, y);
        remainder remainderf: Factored = straight(remainder_slopes(a, b, y)) => remainder_slopes(a, b, y);
    }

    scalings {
        ldexp ldexpf;
        scalbn scalbnf;
    }
}
