//! The operators, casts and methods of floats, at random points of their domains.

use differentiable::prelude::*;
use num_traits::ToPrimitive;
use proptest::prelude::*;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Range, Rem, Sub, SubAssign};

/// Magnitudes from `10^powers.start` to `10^powers.end`, each power as likely as the next.
fn positive(powers: Range<f64>) -> impl Strategy<Value = f64> {
    powers.prop_map(|power| 10.0_f64.powf(power))
}

fn signed(powers: Range<f64>) -> impl Strategy<Value = f64> {
    (positive(powers), any::<bool>()).prop_map(|(x, negative)| if negative { -x } else { x })
}

/// One test for each line: an expression, and the domain of each of its variables.
macro_rules! rules {
    ($($name:ident: $body:expr, $($x:ident in $domain:expr),+;)*) => {proptest! {
        #![proptest_config(tests::config())]
        $(#[test]
        fn $name($($x in $domain),+) {
            check_gradient!(at: $($x),+, in: |$($x: f64),+| $body);
        })*
    }};
}

rules! {
    sin: x.sin(), x in signed(-6.0..4.0);
    cos: x.cos(), x in signed(-2.0..4.0);
    tan: x.tan(), x in signed(-6.0..2.0);
    sin_cos: x.sin_cos().0 + 3.0 * x.sin_cos().1, x in -9.0..9.0;
    asin: x.asin(), x in -1.0..1.0;
    acos: x.acos(), x in -1.0..1.0;
    atan: x.atan(), x in signed(-6.0..3.0);
    atan2: y.atan2(x), y in signed(-2.0..2.0), x in signed(-2.0..2.0);
    sinh: x.sinh(), x in signed(-6.0..2.8);
    cosh: x.cosh(), x in signed(-2.0..2.8);
    tanh: x.tanh(), x in -9.0..9.0;
    asinh: x.asinh(), x in signed(-200.0..200.0);
    acosh: (1.0 + x).acosh(), x in positive(-4.0..6.0);
    atanh: x.atanh(), x in -1.0..1.0;
    exp: x.exp(), x in signed(-2.0..2.8);
    exp2: x.exp2(), x in signed(-2.0..2.8);
    exp_m1: x.exp_m1(), x in signed(-20.0..1.0);
    ln: x.ln(), x in positive(-200.0..200.0);
    ln_1p: x.ln_1p(), x in -1.0..9.0;
    log: x.log(base), x in positive(-9.0..9.0), base in positive(-2.0..2.0);
    log2: x.log2(), x in positive(-200.0..200.0);
    log10: x.log10(), x in positive(-200.0..200.0);
    sqrt: x.sqrt(), x in positive(-200.0..200.0);
    cbrt: x.cbrt(), x in signed(-200.0..200.0);
    hypot: x.hypot(y), x in signed(-2.0..2.0), y in signed(-2.0..2.0);
    recip: x.recip(), x in signed(-100.0..100.0);
    powi: x.powi(n as i32), x in signed(-9.0..9.0), n in -9.0..9.0;
    powf: x.powf(y), x in positive(-9.0..9.0), y in -9.0..9.0;
    powf_of_a_negative_base: x.powf(3.0), x in -9.0..0.0;
    mul_add: x.mul_add(y, z), x in -9.0..9.0, y in -9.0..9.0, z in -9.0..9.0;
    midpoint: x.midpoint(y), x in -9.0..9.0, y in -9.0..9.0;
    angles: x.to_degrees() * y.to_radians(), x in -9.0..9.0, y in -400.0..400.0;
    neighbours: x.next_up() * y.next_down(), x in -9.0..9.0, y in -9.0..9.0;
    abs: x.abs(), x in signed(-200.0..200.0);
    copysign: x.copysign(y), x in -9.0..9.0, y in -9.0..9.0;
    max: x.max(y), x in -9.0..9.0, y in -9.0..9.0;
    min: x.min(y), x in -9.0..9.0, y in -9.0..9.0;
    clamp: x.clamp(low, high), x in -4.0..4.0, low in -2.0..-1.0, high in 1.0..2.0;
    fract: x.fract(), x in -9.0..9.0;
    steps: x * (x.floor() + x.ceil() + x.trunc() + x.signum()), x in -9.0..9.0;
    rounding: x * (x.round() + x.round_ties_even()), x in -9.0..9.0;
    rem_euclid: x.rem_euclid(y), x in -9.0..9.0, y in signed(-1.0..1.0);
    div_euclid: x.div_euclid(y) * y, x in -9.0..9.0, y in signed(-1.0..1.0);
    called_by_path: f64::atan2(f64::exp(x), y), x in -2.0..2.0, y in -2.0..2.0;

    sum_and_difference: -x + y - z, x in -9.0..9.0, y in -9.0..9.0, z in -9.0..9.0;
    product: x * y, x in signed(-100.0..100.0), y in signed(-100.0..100.0);
    quotient: x / y, x in signed(-100.0..100.0), y in signed(-100.0..100.0);
    remainder: x % y, x in -9.0..9.0, y in signed(-1.0..1.0);
    on_references: { let (a, b) = (&x, &y); (a * b - a) / (b + 2.0) + -a % b }, x in -9.0..9.0, y in 1.0..9.0;
    operators_as_methods: x.add(y).mul(x).sub(y).div(y).neg(), x in -9.0..9.0, y in 1.0..9.0;
    assignments_as_methods: assignments(x, y), x in -9.0..9.0, y in 1.0..9.0;
    operators_behind_bounds: generic(x, y), x in -9.0..9.0, y in 1.0..9.0;
    cast_to_an_integer: x * (x as i64) as f64, x in -9.0..9.0;
}

#[differentiable]
fn assignments(mut x: f64, y: f64) -> f64 {
    x.add_assign(y);
    x.mul_assign(y);
    x.sub_assign(y.sin());
    x.div_assign(y + 1.0);
    x
}

#[differentiable]
fn generic<T>(x: T, y: T) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>,
    T: Rem<Output = T> + Neg<Output = T>,
{
    -((x + y) * x - y) / y + x % y
}

proptest! {
    #![proptest_config(tests::config())]
    #[test]
    fn single_precision(x in 0.1_f32..9.0, y in -2.0_f32..2.0) {
        check_gradient!(at: x, y, in: |x: f32, y: f32| x.powf(y).ln_1p() + y.tanh() / x.hypot(y));
    }

    #[test]
    fn casts_between_floats(narrow in 0.1_f32..9.0, wide in 0.1..9.0) {
        check_gradient!(at: wide, in: |b: f64| b.to_f32().unwrap().ln());
        check_gradient!(at: narrow, wide, in: |a: f32, b: f64| (f64::from(a) * b + a as f64) as f32 * b as f32);
    }
}
