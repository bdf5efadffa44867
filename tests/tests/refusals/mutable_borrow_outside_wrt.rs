use differentiable::prelude::*;

#[differentiable]
fn fill(scratch: &mut [f64], x: f64) -> f64 {
    scratch[0] = x * x;
    scratch[0]
}

#[differentiable(wrt(x))]
fn square(x: f64, scratch: &mut [f64]) -> f64 {
    fill(scratch, x) //~ cannot differentiate through a `&mut`
}

fn main() {}
