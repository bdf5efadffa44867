use differentiable::prelude::*;

#[differentiable]
fn start(x: f64) -> f64 {
    (x..1.0).start //~ the ends of a range have no derivative
}

fn main() {}
