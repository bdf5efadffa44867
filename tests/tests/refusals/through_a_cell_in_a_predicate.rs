use differentiable::prelude::*;
use std::cell::Cell;

#[differentiable]
fn last(values: &[f64]) -> f64 {
    let last = Cell::new(0.0);
    if values.iter().all(|value| last.replace(*value) < 9.0) { last.get() } else { values[0] } //~ puts a float into a cell
}

fn main() {}
