use differentiable::prelude::*;

#[differentiable]
fn first(values: Vec<f64>, scale: f64) -> f64 {
    let moved = values;
    scale *= 2.0; //~ cannot assign to immutable argument
    moved[0] * values[0] * scale //~ borrow of moved value
}

#[differentiable]
fn grown(mut values: Vec<f64>) -> f64 {
    let head = &values[0];
    values.push(1.0); //~ cannot borrow `values` as mutable
    head * values[1]
}

fn main() {}
