use differentiable::prelude::*;

#[differentiable]
fn f(x: f64) -> f64 {
    let mut gain = x;
    let slope = derivative!(at: 3.0, in: |y: f64| { gain *= y; gain }); //~ changes `gain`
    slope * gain
}

fn main() {}
