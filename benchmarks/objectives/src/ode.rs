//! The system `y[0]' = rates[0]`, `y[i]' = rates[i] * y[i - 1]`, solved by the classical
//! Runge-Kutta method. There must be at least one rate.

use differentiable::prelude::*;

const END_TIME: f64 = 2.0;

/// The state at time 2, reached in equal steps from zero at time 0.
#[differentiable]
pub fn solve(rates: &[f64], steps: usize) -> Vec<f64> {
    let h = END_TIME / steps as f64;
    let mut y = vec![0.0; rates.len()];
    for _ in 0..steps {
        let k1 = slope(rates, &y);
        let k2 = slope(rates, &advanced(&y, &k1, h / 2.0));
        let k3 = slope(rates, &advanced(&y, &k2, h / 2.0));
        let k4 = slope(rates, &advanced(&y, &k3, h));
        for i in 0..y.len() {
            y[i] += h / 6.0 * (k1[i] + 2.0 * k2[i] + 2.0 * k3[i] + k4[i]);
        }
    }
    y
}

#[differentiable]
pub fn last_component(rates: &[f64], steps: usize) -> f64 {
    let y = solve(rates, steps);
    y[y.len() - 1]
}

/// A loss whose gradient does not underflow to zero, as that of the last component does.
#[differentiable]
pub fn sum_of_components(rates: &[f64], steps: usize) -> f64 {
    solve(rates, steps).iter().sum()
}

#[differentiable]
fn slope(rates: &[f64], y: &[f64]) -> Vec<f64> {
    let mut slope = vec![0.0; y.len()];
    slope[0] = rates[0];
    for i in 1..y.len() {
        slope[i] = rates[i] * y[i - 1];
    }
    slope
}

#[differentiable]
fn advanced(y: &[f64], slope: &[f64], h: f64) -> Vec<f64> {
    y.iter().zip(slope).map(|(y, slope)| y + h * slope).collect()
}
