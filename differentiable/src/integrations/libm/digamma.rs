//! The derivative of `lgamma`, which `libm` lacks.

use core::f64::consts::PI;
#[allow(unused_imports, reason = "it is needed only where no crate links std")]
use num_traits::Float as _;

/// From here on, the series is exact to rounding.
const LARGE: f64 = 10.0;
/// `B(2k) / 2k`, with the Bernoulli numbers `B`.
const SERIES: [f64; 7] = [
    1.0 / 12.0,
    -1.0 / 120.0,
    1.0 / 252.0,
    -1.0 / 240.0,
    1.0 / 132.0,
    -691.0 / 32760.0,
    1.0 / 12.0,
];

pub(super) fn digamma(mut x: f64) -> f64 {
    let mut sum = 0.0;
    if x < 0.0 {
        // ψ(x) = ψ(1 - x) - π cot(πx), with the period taken out before π can round it.
        sum -= PI / (PI * (x - x.round())).tan();
        x = 1.0 - x;
    }
    while x < LARGE {
        // ψ(x) = ψ(x + 1) - 1/x
        sum -= x.recip();
        x += 1.0;
    }
    let square = (x * x).recip();
    let tail = SERIES.iter().rev().fold(0.0, |tail, term| (tail + term) * square);
    sum + x.ln() - 0.5 / x - tail
}
