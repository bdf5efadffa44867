//! The logarithm of a sum of exponentials.

use differentiable::prelude::*;

#[differentiable]
pub fn log_sum_exp(values: &[f64]) -> f64 {
    // Shifting by the maximum keeps the exponentials from overflowing.
    let max = values.iter().fold(f64::NEG_INFINITY, |max, &value| max.max(value));
    let sum: f64 = values.iter().map(|value| (value - max).exp()).sum();
    max + sum.ln()
}
