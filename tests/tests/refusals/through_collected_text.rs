use differentiable::prelude::*;

#[differentiable]
fn first(values: &[f64]) -> f64 {
    let texts: Vec<String> = values.iter().map(|value| value.to_string()).collect(); //~ text has no derivative
    texts[0].parse().unwrap()
}

fn main() {}
