//! The square of a number.

use differentiable::prelude::*;

#[differentiable]
pub fn square(x: f64) -> f64 {
    x * x
}
