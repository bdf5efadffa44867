use differentiable::prelude::*;
use std::fmt::Write;

#[differentiable]
fn rounded(x: f64) -> f64 {
    let mut text = String::new();
    write!(text, "{x:.3}").unwrap(); //~ text has no derivative
    x + text.parse::<f64>().unwrap()
}

fn main() {}
