use differentiable::prelude::*;

fn cube(x: f64) -> f64 {
    x * x * x
}

#[differentiable]
fn twice(f: impl Fn(f64) -> f64, x: f64) -> f64 {
    f(f(x))
}

#[differentiable]
fn ninth_power(x: f64) -> f64 {
    twice(cube, x) //~ a function that comes from plain code
}

fn main() {}
