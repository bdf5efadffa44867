use differentiable::prelude::*;

#[differentiable]
fn excess(x: f64) -> Result<f64, f64> {
    if x > 1.0 { Err(x - 1.0) } else { Ok(x) } //~ `Err` is not differentiable
}

fn main() {}
