use differentiable::prelude::*;

#[differentiable]
fn f(x: &[f64]) -> f64 {
    let mut seen: Vec<f64> = Vec::new();
    let all = x.iter().all(|p| { seen.push(*p); *p > 0.0 }); //~ MethodNeedsDifferentiableAttribute
    if all { seen[0] } else { x[0] }
}

fn main() {}
