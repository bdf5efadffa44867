use differentiable::prelude::*;

#[differentiable]
fn reparsed(x: f64) -> f64 {
    x.to_string().parse::<f64>().unwrap() //~ `parse` has no derivative
}

fn main() {}
