use differentiable::prelude::*;

unsafe extern "C" {
    safe fn erf(x: f64) -> f64;
}

#[differentiable]
fn probability(x: f64) -> f64 {
    0.5 + 0.5 * erf(x) //~ `erf` has no derivative
}

fn main() {}
