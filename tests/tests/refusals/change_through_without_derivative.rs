use differentiable::prelude::*;

#[differentiable]
fn overwritten(x: f64) -> f64 {
    let mut y = x * x;
    *without_derivative(&mut y) = 5.0; //~ what may hold a `&mut`
    y * x
}

#[differentiable]
fn grown(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let lent = &mut v;
    without_derivative(lent).push(5.0); //~ what may hold a `&mut`
    v[4] * v[0]
}

fn main() {}
