use differentiable::prelude::*;
use std::cell::Cell;

thread_local!(static LAST: Cell<f64> = const { Cell::new(0.0) });

#[differentiable]
fn remembered(x: f64) -> f64 {
    LAST.with(|last| last.set(x)); //~ has no derivative
    LAST.get()
}

fn main() {}
