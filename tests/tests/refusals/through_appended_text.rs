use differentiable::prelude::*;

#[differentiable]
fn negated(x: f64) -> f64 {
    let mut text = String::from("-");
    text.push_str(&x.to_string()); //~ text has no derivative
    text.trim().parse().unwrap()
}

fn main() {}
