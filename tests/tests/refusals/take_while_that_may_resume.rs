use differentiable::prelude::*;

#[differentiable]
fn f(x: &[f64]) -> f64 {
    let mut mass = 0.0;
    let mut head = x.iter().take_while(|p| { mass += **p; **p > 0.0 }); //~ inside a guard, a predicate
    let total: f64 = head.by_ref().sum();
    total * head.next().unwrap_or(&1.0) * mass
}

fn main() {}
