use differentiable::prelude::*;

#[differentiable(jvp = double_jvp)] //~ argument
fn double(x: f64) -> f64 {
    2.0 * x
}

fn double_jvp(_x: f64) -> f64 {
    2.0
}

fn main() {}
