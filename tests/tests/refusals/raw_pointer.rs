use differentiable::prelude::*;

#[differentiable]
fn first(values: &[f64]) -> f64 {
    unsafe { *(&raw const values[0]) } //~ cannot differentiate through a raw pointer
}

fn main() {}
