//! The saddle point of `|x|² - |y|²`. The search for `x` takes the derivative of the search for `y`.

use differentiable::prelude::*;

use crate::descent::{Mode, Objective, argmin};

/// The coordinates of `x` and then those of `y`. Both searches begin at `start`.
pub fn saddle_point(outer: Mode, inner: Mode, start: &[f64]) -> Vec<f64> {
    let x = argmin(outer, &BestPayoff(inner), start, start);
    let y = argmin(inner, &NegatedPayoff, start, &x);
    [x, y].concat()
}

#[differentiable]
fn payoff<T: Scalar>(x: &[T], y: &[T]) -> T {
    (x[0] * x[0] + x[1] * x[1]) - (y[0] * y[0] + y[1] * y[1])
}

struct NegatedPayoff;

#[differentiable]
impl Objective for NegatedPayoff {
    fn value<T: Scalar>(#[no_derivative] &self, y: &[T], x: &[T]) -> T {
        -payoff(x, y)
    }
}

/// The payoff at the `y` that maximises it.
struct BestPayoff(Mode);

#[differentiable]
impl Objective for BestPayoff {
    fn value<T: Scalar>(#[no_derivative] &self, x: &[T], start: &[T]) -> T {
        payoff(x, &argmin(self.0, &NegatedPayoff, start, x))
    }
}
