//! Arithmetic, casts and the methods of floats, away from their kinks.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

/// One test for each line: an expression in `x`, and the points at which to check it.
macro_rules! methods {
    ($x:ident; $($name:ident: $body:expr, at $($point:expr),+;)*) => {$(
        #[test]
        fn $name() {
            #[differentiable]
            fn function($x: &[f64]) -> f64 {
                $body
            }
            check!(function, $($point),+);
        }
    )*};
}

methods! { x;
    sin: x[0].sin(), at [0.4], [-2.0];
    cos: x[0].cos(), at [0.4], [-2.0];
    tan: x[0].tan(), at [0.4], [-2.0];
    sin_cos: x[0].sin_cos().0 + 3.0 * x[0].sin_cos().1, at [0.4], [-2.0];
    asin: x[0].asin(), at [0.4], [-0.9];
    acos: x[0].acos(), at [0.4], [-0.9];
    atan: x[0].atan(), at [0.4], [-2.0];
    atan2: x[0].atan2(x[1]), at [0.4, 1.5], [-2.0, -0.3], [1.0, 0.0];
    sinh: x[0].sinh(), at [0.4], [-2.0];
    cosh: x[0].cosh(), at [0.4], [-2.0];
    tanh: x[0].tanh(), at [0.4], [-2.0];
    asinh: x[0].asinh(), at [0.4], [-2.0];
    acosh: x[0].acosh(), at [1.2], [7.0];
    atanh: x[0].atanh(), at [0.4], [-0.9];
    exp: x[0].exp(), at [0.4], [-2.0];
    exp2: x[0].exp2(), at [0.4], [-2.0];
    exp_m1: x[0].exp_m1(), at [0.4], [-2.0];
    ln: x[0].ln(), at [0.4], [7.0];
    ln_1p: x[0].ln_1p(), at [-0.4], [7.0];
    log: x[0].log(x[1]), at [0.4, 3.0], [7.0, 0.5];
    log2: x[0].log2(), at [0.4], [7.0];
    log10: x[0].log10(), at [0.4], [7.0];
    sqrt: x[0].sqrt(), at [0.4], [7.0];
    cbrt: x[0].cbrt(), at [0.4], [-2.0];
    hypot: x[0].hypot(x[1]), at [0.4, -1.5], [-2.0, 0.0];
    recip: x[0].recip(), at [0.4], [-2.0];
    powi: x[0].powi(3) + x[1].powi(-2), at [0.4, -1.5], [-2.0, 0.7];
    powf: x[0].powf(x[1]), at [0.4, -1.5], [2.0, 0.7];
    powf_of_a_negative_base: x[0].powf(3.0), at [-2.0];
    mul_add: x[0].mul_add(x[1], x[2]), at [0.4, -1.5, 2.0];
    midpoint: x[0].midpoint(x[1]), at [0.4, -1.5];
    to_degrees: x[0].to_degrees(), at [0.4];
    to_radians: x[0].to_radians(), at [40.0];
    next_up: x[0].next_up(), at [0.4];
    next_down: x[0].next_down(), at [0.4];
    abs: x[0].abs(), at [0.4], [-2.0];
    copysign: x[0].copysign(x[1]), at [0.4, -1.5], [-2.0, -0.7], [-2.0, 0.7];
    max: x[0].max(x[1]), at [0.4, -1.5], [-2.0, 0.7];
    min: x[0].min(x[1]), at [0.4, -1.5], [-2.0, 0.7];
    clamp: x[0].clamp(x[1], x[2]), at [-2.0, 0.0, 1.0], [0.4, 0.0, 1.0], [2.0, 0.0, 1.0];
    fract: x[0].fract(), at [1.4], [-2.3];
    floor: x[0].floor() * x[0], at [1.4], [-2.3];
    ceil: x[0].ceil() * x[0], at [1.4], [-2.3];
    round: x[0].round() * x[0], at [1.4], [-2.3];
    round_ties_even: x[0].round_ties_even() * x[0], at [1.4], [-2.3];
    trunc: x[0].trunc() * x[0], at [1.4], [-2.3];
    signum: x[0].signum() * x[0], at [1.4], [-2.3];
    remainder: x[0] % x[1], at [7.3, 2.0], [-7.3, 2.0], [7.3, -2.0];
    rem_euclid: x[0].rem_euclid(x[1]), at [7.3, 2.0], [-7.3, 2.0], [-7.3, -2.0];
    div_euclid: x[0].div_euclid(x[1]) * x[1], at [7.3, 2.0], [-7.3, 2.0];
    called_by_path: f64::atan2(f64::exp(x[0]), x[1]), at [0.4, -1.5];
}

#[test]
fn compound_assignment() {
    #[differentiable]
    fn balance(x: &[f64]) -> f64 {
        let mut total = -x[0];
        total += x[1];
        total *= total;
        total -= x[2] / x[3];
        total /= 2.0 + x[0];
        total %= x[3];
        total
    }
    check!(balance, A, B);
}

#[test]
fn an_operand_is_read_before_the_next_one_changes_it() {
    #[differentiable]
    fn product(x: &[f64]) -> f64 {
        let mut y = x[0];
        y * {
            y += x[1];
            y.sin()
        }
    }
    check!(product, A, B);
}

#[test]
fn casts_between_floats_keep_the_derivative() {
    #[differentiable]
    fn mixed(narrow: f32, wide: f64) -> f64 {
        f64::from(narrow) * wide + (wide as f32 * narrow) as f64
    }
    assert_eq!(gradient!(at: 1.5, 4.0, in: mixed), (8.0_f32, 3.0_f64));
}

#[test]
fn single_precision() {
    #[differentiable]
    fn spread(x: &[f32]) -> f32 {
        x[0].hypot(x[1]) + x[0].powi(2) / x[1].sqrt()
    }
    let (value, gradient) = value_with_gradient!(at: &[3.0, 4.0][..], in: spread);
    assert_eq!(value, 9.5);
    assert_eq!(gradient, [0.6_f32 + 3.0, 0.8 - 0.5625]);
}
