use differentiable::prelude::*;

#[differentiable(vjp = double_vjp)] //~ does not have the signature of a derivative
fn double(x: f64) -> f64 {
    2.0 * x
}

fn double_vjp(_x: f64) -> f64 {
    2.0
}

fn main() {}
