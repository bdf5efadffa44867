use differentiable::prelude::*;

#[differentiable]
fn first_or_zero(x: &[f64], wanted: bool) -> f64 {
    match wanted {
        true if let Some(first) = x.first() => *first, //~ cannot differentiate a binding in a guard
        _ => 0.0,
    }
}

fn main() {}
