//! Linear least squares: how well a polynomial fits the sign function on [-1, 1].

use differentiable::prelude::*;

/// Half the sum of squared residuals at `points` evenly spaced points, of which there are at least
/// two. The constant coefficient comes first.
#[differentiable]
pub fn squared_error(coefficients: &[f64], points: usize) -> f64 {
    let mut total = 0.0;
    for i in 0..points {
        let t = -1.0 + 2.0 * i as f64 / (points - 1) as f64;
        let mut residual = sign(t);
        let mut power = 1.0;
        for coefficient in coefficients {
            residual -= coefficient * power;
            power *= t;
        }
        total += residual * residual;
    }
    total / 2.0
}

// `signum` is 1 at zero.
fn sign(t: f64) -> f64 {
    if t == 0.0 { 0.0 } else { t.signum() }
}
