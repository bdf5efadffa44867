use differentiable::prelude::*;

#[differentiable]
fn damped(mut scale: f64, x: &[f64]) -> f64 {
    let scales = (0..3).map(|_| { scale *= 0.5; scale }).zip(x); //~ cannot differentiate a change in a closure before `zip`
    scales.fold(0.0, |sum, (scale, x)| sum + scale * x) + scale
}

#[differentiable]
fn chain_in_a_variable(mut scale: f64, x: &[f64]) -> f64 {
    let scales = (0..3).map(|_| { scale *= 0.5; scale }); //~ before `zip`
    scales.zip(x).map(|(scale, x)| scale * x).sum::<f64>() + scale
}

#[differentiable]
fn closure_in_a_variable(x: &[f64]) -> f64 {
    let mut count = 0.0;
    let next = |_| { count += 1.0; count }; //~ before `zip`
    (0..3).map(next).zip(x).map(|(weight, x)| weight * x).sum::<f64>() / count
}

fn main() {}
