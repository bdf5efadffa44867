use differentiable::prelude::*;
use std::cell::RefCell;

#[differentiable]
fn stashed(x: f64) -> f64 {
    RefCell::new(x).into_inner() //~ `new` has no derivative
}

fn main() {}
