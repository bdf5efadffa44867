use differentiable::prelude::*;

struct TooLarge(f64);

fn excess(error: TooLarge) -> f64 {
    error.0
}

#[differentiable]
fn penalised(x: f64) -> f64 {
    let outcome = if x > 1.0 { Err(TooLarge(x - 1.0)) } else { Ok(x) };
    match outcome {
        Ok(value) => value,
        Err(error) => excess(error), //~ would be lost
    }
}

fn main() {}
