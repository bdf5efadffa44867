use differentiable::prelude::*;

#[differentiable(jvp = double_jvp)] //~ does not have the signature of a derivative
fn double(x: f64) -> f64 {
    2.0 * x
}

fn double_jvp(_x: f64) -> f64 {
    2.0
}

fn main() {}
