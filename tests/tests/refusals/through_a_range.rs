use differentiable::prelude::*;

#[differentiable]
fn start(x: f64) -> f64 {
    (x..).start //~ a range with one end has no derivative
}

fn main() {}
