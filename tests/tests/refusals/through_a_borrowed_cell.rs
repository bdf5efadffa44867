use differentiable::prelude::*;
use std::cell::RefCell;

#[differentiable]
fn stashed(x: f64) -> f64 {
    let cell = RefCell::new(0.0);
    *cell.borrow_mut() = x; //~ a derivative would be lost
    cell.into_inner()
}

fn main() {}
