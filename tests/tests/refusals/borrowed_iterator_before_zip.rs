use differentiable::prelude::*;

#[differentiable]
fn f(x: &[f64]) -> f64 {
    let mut rest = x.iter();
    let sum: f64 = rest.by_ref().zip([2.0]).map(|(a, w)| a * w).sum(); //~ borrowed iterator
    sum * rest.next().unwrap()
}

fn main() {}
