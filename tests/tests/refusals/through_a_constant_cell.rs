use differentiable::prelude::*;
use std::cell::Cell;

#[derive(Differentiable)]
struct Layer {
    weight: f64,
    #[no_derivative]
    last: Cell<f64>,
}

#[differentiable]
fn stashed(layer: &Layer, x: f64) -> f64 {
    layer.last.set(layer.weight * x); //~ would be lost in this cell
    layer.last.get()
}

fn main() {}
