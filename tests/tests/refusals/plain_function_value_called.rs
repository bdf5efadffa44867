use differentiable::prelude::*;

const ACTIVATIONS: [fn(f64) -> f64; 1] = [f64::tanh];

#[differentiable]
fn activate(x: f64) -> f64 {
    let activation = ACTIVATIONS[0];
    activation(x) //~ this function value has no derivative
}

fn main() {}
