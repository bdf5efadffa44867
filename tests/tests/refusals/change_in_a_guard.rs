use differentiable::prelude::*;

#[differentiable]
fn halved(mut x: f64) -> f64 {
    match 0 {
        0 if { x *= 0.5; true } => x, //~ cannot differentiate a change or a jump inside a guard
        _ => 0.0,
    }
}

fn main() {}
