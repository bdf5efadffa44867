use differentiable::prelude::*;

#[differentiable]
fn mean(values: &[f64]) -> f64 {
    let mut sum = 0.0;
    for value in values {
        sum += value.sine(); //~ no method named `sine`
    }
    let count: f64 = values.len(); //~ mismatched types
    sum / count * values[0] * 2 //~ cannot multiply
}

#[differentiable]
fn spread(values: &[f64]) -> f64 {
    mean(values[0]) - values[1] //~ mismatched types
}

fn main() {}
