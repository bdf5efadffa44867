use differentiable::prelude::*;

fn square(value: &mut f64) {
    *value *= *value;
}

#[differentiable]
fn energy(mut speed: f64) -> f64 {
    square(&mut speed); //~ `square` has no derivative
    speed
}

fn main() {}
