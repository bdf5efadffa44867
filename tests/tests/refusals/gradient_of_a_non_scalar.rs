use differentiable::prelude::*;

#[differentiable]
fn circle(angle: f64) -> [f64; 2] {
    [angle.cos(), angle.sin()]
}

fn main() {
    let _ = gradient!(at: 1.0, in: circle); //~ a gradient is the derivative of a float
}
