use differentiable::prelude::*;

#[differentiable]
fn clipped(x: f64) -> f64 {
    let y = checkpoint!(if x > 1.0 { return 1.0 } else { x.sin() }); //~ checkpoint
    y * y
}

fn main() {}
