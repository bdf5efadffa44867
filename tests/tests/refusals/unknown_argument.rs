use differentiable::prelude::*;

#[differentiable(wtr(x))] //~ `#[differentiable]` takes `wrt(..)`
fn double(x: f64) -> f64 {
    2.0 * x
}

fn main() {}
