use differentiable::prelude::*;
use std::cell::Cell;

#[differentiable]
fn stashed(x: f64) -> f64 {
    let cell = Cell::new(0.0);
    cell.set(x); //~ `set` has no derivative
    cell.get()
}

fn main() {}
