use differentiable::prelude::*;

#[differentiable]
fn damped(mut scale: f64, x: &[f64]) -> f64 {
    let scales = (0..3).map(|_| { scale *= 0.5; scale }).zip(x); //~ cannot differentiate a change in a closure before `zip`
    scales.fold(0.0, |sum, (scale, x)| sum + scale * x) + scale
}

fn main() {}
