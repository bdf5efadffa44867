use differentiable::prelude::*;

#[differentiable]
fn double(x: f64) -> f64 { //~ mismatched types
    2.0 * x;
}

fn main() {}
