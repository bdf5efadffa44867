use differentiable::prelude::*;

/// The knot at `x`, or the one before it and how far `x` is beyond that.
fn locate(x: f64) -> Result<usize, (usize, f64)> {
    if x.fract() == 0.0 { Ok(x as usize) } else { Err((x as usize, x.fract())) }
}

#[differentiable]
fn interpolate(y: &[f64], x: f64) -> f64 {
    match locate(x) {
        Ok(i) => y[i],
        Err((i, t)) => y[i] + (y[i + 1] - y[i]) * t, //~ a float in the error
    }
}

fn check(x: f64) -> Result<(), f64> {
    if x < 1.0 { Ok(()) } else { Err(x - 1.0) }
}

#[differentiable]
fn square(x: f64) -> Result<f64, f64> {
    check(x)?;
    Ok(x * x)
}

#[differentiable]
fn penalised(x: f64) -> f64 {
    match square(x) {
        Ok(value) => value,
        Err(excess) => excess, //~ would be lost
    }
}

fn main() {}
