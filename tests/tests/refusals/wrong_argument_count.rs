use differentiable::prelude::*;

#[differentiable]
fn area(width: f64, height: f64) -> f64 {
    width * height
}

fn main() {
    let _ = gradient!(at: 1.0, in: area); //~ this function takes 2 arguments
}
