use differentiable::prelude::*;

#[differentiable]
fn f(x: &[f64]) -> f64 {
    let mut mass = 0.0;
    let at = x.iter().position(|p| { mass += p; mass > 1.0 }); //~ inside a guard, a predicate
    mass * x[at.unwrap()]
}

fn main() {}
