use differentiable::prelude::*;

#[differentiable]
async fn double(x: f64) -> f64 { //~ an `async` function cannot be differentiated
    2.0 * x
}

fn main() {}
