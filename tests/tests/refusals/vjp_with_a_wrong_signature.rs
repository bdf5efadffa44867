use differentiable::prelude::*;

#[differentiable(vjp = double_vjp)] //~ mismatched
fn double(x: f64) -> f64 {
    2.0 * x
}

fn double_vjp(_x: f64) -> f64 {
    2.0
}

fn main() {}
