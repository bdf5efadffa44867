use differentiable::prelude::*;

struct TooLarge {
    excess: f64,
}

#[differentiable]
fn bounded(x: f64) -> Result<f64, TooLarge> {
    if x > 1.0 { Err(TooLarge { excess: x - 1.0 }) } else { Ok(x) }
}

#[differentiable]
fn penalised(x: f64) -> f64 {
    match bounded(x) {
        Ok(value) => value,
        Err(TooLarge { excess }) => excess, //~ would be lost
    }
}

#[differentiable]
fn widened(x: f64) -> f64 {
    match bounded(x) {
        Ok(value) => value,
        Err(TooLarge { excess }) => excess as f32 as f64, //~ would be lost
    }
}

fn main() {}
