use differentiable::prelude::*;

#[differentiable]
fn twice(f: &dyn Fn(f64) -> f64, x: f64) -> f64 {
    f(f(x))
}

#[differentiable(wrt(x))]
fn relay(f: &dyn Fn(f64) -> f64, x: f64) -> f64 {
    twice(f, x) //~ a function that comes from plain code
}

fn main() {}
