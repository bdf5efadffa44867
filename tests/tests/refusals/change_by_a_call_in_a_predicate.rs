use differentiable::prelude::*;

fn halve(values: &mut [f64]) -> bool {
    values[0] *= 0.5;
    true
}

#[differentiable]
fn first(values: &mut [f64]) -> f64 {
    assert!(halve(values)); //~ types differ in mutability
    values[0]
}

fn main() {}
