use differentiable::prelude::*;

#[differentiable]
fn f(x: &[f64]) -> f64 {
    let mut mass = 0.0;
    let at = x.iter().rposition(|p| { mass += p; mass > 1.0 }); //~ inside a guard, a predicate
    mass * x[at.unwrap()]
}

#[differentiable]
fn root(square: f64) -> f64 {
    let mut guess = 1.0;
    let step = |_: usize| {
        guess = 0.5 * (guess + square / guess);
        (guess * guess - square).abs() < 1e-12
    };
    let converged = (0..50).any(step); //~ a change or a jump
    assert!(converged);
    guess
}

fn main() {}
