use differentiable::prelude::*;
use std::cell::OnceCell;

#[differentiable]
fn stashed(x: f64) -> f64 {
    let cell = OnceCell::new();
    assert!(cell.set(x).is_ok()); //~ `set`
    cell.into_inner().unwrap()
}

fn main() {}
