use differentiable::prelude::*;

#[differentiable]
fn scale(x: f64) -> f64 {
    2.0 * x
}

#[differentiable]
fn rescale(x: f64) -> f64 {
    fn scale(x: f64) -> f64 {
        3.0 * x
    }
    scale(x) //~ `scale` has no derivative
}

fn main() {}
