use differentiable::prelude::*;
use std::cell::Cell;

thread_local!(static LAST: Cell<f64> = const { Cell::new(0.0) });

#[differentiable]
fn remembered(x: f64) -> f64 {
    if LAST.replace(x) > 0.0 { LAST.get() } else { x } //~ puts a float into a cell
}

fn main() {}
