//! Closures, and what they capture.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[test]
fn captures_collect_from_every_call() {
    #[differentiable]
    fn bell(x: &[f64]) -> f64 {
        let width = x[0] * x[0];
        let height = |at: f64| (-(at - x[3]).powi(2) * width).exp();
        height(x[1]) + height(height(0.5))
    }
    check!(bell, A, B);
}

#[test]
fn move_captures_the_value_of_the_moment() {
    #[differentiable]
    fn frozen(x: &[f64]) -> f64 {
        let mut gain = x[0];
        let amplify = move |signal: f64| gain * signal;
        gain *= x[1];
        amplify(x[2]) + amplify(gain)
    }
    check!(frozen, A, B);
}

#[test]
fn a_capture_is_changed() {
    #[differentiable]
    fn compound(x: &[f64]) -> f64 {
        let mut capital = x[0];
        let mut earn = |rate: f64| {
            capital *= 1.0 + rate;
            capital
        };
        let midway = earn(x[1]);
        earn(midway * x[2]);
        capital
    }
    check!(compound, A, B);
}

#[test]
fn passed_to_a_generic_function() {
    #[differentiable]
    fn iterate(step: impl Fn(f64) -> f64, mut state: f64) -> f64 {
        for _ in 0..3 {
            state = step(state);
        }
        state
    }
    #[differentiable]
    fn kepler(x: &[f64]) -> f64 {
        iterate(|anomaly: f64| x[0] + x[3] * anomaly.sin(), x[1])
    }
    check!(kepler, A, B);
}

#[test]
fn in_an_iterator_chain() {
    #[differentiable]
    fn rises(x: &[f64]) -> f64 {
        let steps = x.windows(2).map(|pair| pair[1] - pair[0]);
        steps.filter(|step| *step > 0.0).fold(x[0], |level, step| level * step + x[3])
    }
    check!(rises, A, B);
}
