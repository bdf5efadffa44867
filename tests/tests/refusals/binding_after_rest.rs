use differentiable::prelude::*;

#[differentiable]
fn last(triple: (f64, f64, f64)) -> f64 {
    let (.., z) = triple; //~ cannot differentiate a binding after `..`
    z
}

fn main() {}
