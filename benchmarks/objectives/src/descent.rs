//! Gradient descent that can itself be differentiated, as `particle` and `saddle` define it.

use differentiable::prelude::*;

const TOLERANCE: f64 = 1e-5;
const FIRST_STEP: f64 = 1e-5;
const SUCCESSES_TO_DOUBLE: usize = 10;

/// A function of `x`, for any scalar.
#[differentiable]
pub trait Objective {
    fn value<T: Scalar>(#[no_derivative] &self, x: &[T], parameters: &[T]) -> T;
}

#[derive(Clone, Copy, Debug)]
pub enum Mode {
    Forward,
    Reverse,
}

#[differentiable(wrt(x, parameters))]
pub fn slopes<T: Scalar>(
    mode: Mode,
    objective: &impl Objective,
    x: &[T],
    parameters: &[T],
) -> Vec<T> {
    match mode {
        Mode::Reverse => gradient!(at: x, in: |x: &[T]| objective.value(x, parameters)),
        Mode::Forward => {
            let mut slopes = Vec::new();
            for i in 0..x.len() {
                let mut unit = vec![T::zero(); x.len()];
                unit[i] = T::one();
                slopes.push(
                    derivative!(at: x, along: unit, in: |x: &[T]| objective.value(x, parameters)),
                );
            }
            slopes
        }
    }
}

#[differentiable(wrt(start, parameters))]
pub fn argmin<T: Scalar>(
    mode: Mode,
    objective: &impl Objective,
    start: &[T],
    parameters: &[T],
) -> Vec<T> {
    let mut x = start.to_vec();
    let mut value = objective.value(&x, parameters);
    let mut gradient = slopes(mode, objective, &x, parameters);
    let (mut step, mut successes) = (FIRST_STEP, 0);
    loop {
        let steepness =
            gradient.iter().fold(0.0, |norm: f64, slope| norm.hypot(slope.to_f64().unwrap()));
        if successes == SUCCESSES_TO_DOUBLE {
            (step, successes) = (2.0 * step, 0);
        }
        if steepness <= TOLERANCE || step * steepness <= TOLERANCE || !steepness.is_finite() {
            return x;
        }
        let next: Vec<T> =
            x.iter().zip(&gradient).map(|(&x, &slope)| x - constant::<T>(step) * slope).collect();
        let next_value = objective.value(&next, parameters);
        if next_value < value {
            (x, value) = (next, next_value);
            gradient = slopes(mode, objective, &x, parameters);
            successes += 1;
        } else {
            (step, successes) = (step / 2.0, 0);
        }
    }
}

pub fn constant<T: Scalar>(value: f64) -> T {
    T::from(value).unwrap()
}
