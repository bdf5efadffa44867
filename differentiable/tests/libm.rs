//! The rules of `libm`, against finite differences.
#![cfg(feature = "libm")]

use differentiable::prelude::*;
use libm::erf;

/// One check for each function, in both precisions.
macro_rules! check {
    ($arguments:tt at $point:tt: $($double:ident $single:ident),*) => {$(
        check!(@one $double f64, $arguments $point);
        check!(@one $single f32, $arguments $point);
    )*};
    (@one $name:ident $float:ty, ($($argument:ident),*) ($($value:expr),*)) => {{
        let ($($argument,)*) = ($($value as $float,)*);
        check_gradient!(at: $($argument),*, in: |$($argument),*| libm::$name($($argument),*));
    }};
}

#[test]
fn functions_of_one_float() {
    check!((x) at (0.4): sin sinf, cos cosf, tan tanf, asin asinf, acos acosf, atan atanf, sinh sinhf,
        cosh coshf, tanh tanhf, asinh asinhf, atanh atanhf, exp expf, exp2 exp2f, exp10 exp10f,
        expm1 expm1f, erf erff, erfc erfcf);
    check!((x) at (1.7): acosh acoshf, log logf, log1p log1pf, log2 log2f, log10 log10f, sqrt sqrtf,
        cbrt cbrtf, j0 j0f, j1 j1f, y0 y0f, y1 y1f);
    check!((x) at (-1.7): fabs fabsf, floor floorf, ceil ceilf, round roundf, rint rintf, trunc truncf,
        lgamma lgammaf, tgamma tgammaf);
}

#[test]
fn functions_of_several_floats() {
    check!((a, b) at (2.3, 0.6): atan2 atan2f, hypot hypotf, pow powf, fmax fmaxf, fmin fminf,
        copysign copysignf, fdim fdimf, fmod fmodf, remainder remainderf);
    check!((a, b, c) at (2.3, 0.6, -1.0): fma fmaf);
    check_gradient!(at: 0.7, in: |x| libm::ldexp(libm::sincos(x).0, 3) * libm::scalbn(libm::sincos(x).1, -1));
}

#[test]
fn functions_that_split_a_number() {
    check_gradient!(at: 7.3, 2.1, in: |a, b| {
        let (remainder, quotient) = libm::remquo(a, b);
        let ((fraction, whole), (mantissa, exponent)) = (libm::modf(a), libm::frexp(a * b));
        libm::lgamma_r(a).0 + remainder * f64::from(quotient) + fraction * whole * b + mantissa * f64::from(exponent)
    });
}

#[test]
fn the_slope_of_lgamma_is_precise() {
    let euler = 0.577_215_664_901_532_9;
    let at_half = -euler - 4.0_f64.ln();
    let harmonic: f64 = (1..20).map(|n| f64::from(n).recip()).sum();
    for (x, digamma) in
        [(1.0, -euler), (0.5, at_half), (-0.5, at_half + 2.0), (20.0, harmonic - euler)]
    {
        let slope: f64 = gradient!(at: x, in: |x| libm::lgamma(x));
        assert!((slope - digamma).abs() < 1e-14, "{slope} at {x}");
    }
}

#[test]
fn a_function_is_known_by_identity_and_not_by_name() {
    #[differentiable]
    fn exp(x: f64) -> f64 {
        x * x
    }
    check_gradient!(at: 0.7, in: |x| erf(x) * exp(x) + libm::exp(x));
}

#[test]
fn a_tie_gives_each_side_half() {
    assert_eq!(gradient!(at: 2.0, 2.0, in: |a, b| libm::fmax(a, b)), (0.5, 0.5));
    assert_eq!(gradient!(at: 2.0, 2.0, in: |a, b| libm::fminf(a, b)), (0.5, 0.5));
    assert_eq!(gradient!(at: 2.0, 2.0, in: |a, b| libm::fdim(a, b)), (0.5, -0.5));
    assert_eq!(gradient!(at: 2.0, f64::NAN, in: |a, b| libm::fmax(a, b)), (1.0, 0.0));
}

#[test]
fn a_power_of_two_may_be_out_of_range() {
    let slope: f32 = gradient!(at: 1e-30, in: |x| libm::ldexpf(x, 200) * libm::ldexpf(1.0, -100));
    assert_eq!(slope, libm::ldexpf(1.0, 100));
}
