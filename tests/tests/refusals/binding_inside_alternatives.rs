use differentiable::prelude::*;

#[differentiable]
fn either(pair: (Option<f64>, Option<f64>)) -> f64 {
    match (pair, 0) {
        ((Some(x), _) | (_, Some(x)), _) => x, //~ cannot differentiate a binding inside `|`
        _ => 0.0,
    }
}

fn main() {}
