use differentiable::prelude::*;

fn halve(x: &mut f64) -> bool {
    *x *= 0.5;
    *x > 1.0
}

#[differentiable]
fn f(mut all: Vec<f64>) -> f64 {
    let mut items = all.iter_mut();
    let first = items.position(halve); //~ a test that could write through its item
    all[first.unwrap_or(0)]
}

fn main() {}
