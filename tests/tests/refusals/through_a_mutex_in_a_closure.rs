use differentiable::prelude::*;

#[differentiable]
fn f(x: f64) -> f64 {
    let total = std::sync::Mutex::new(0.0);
    let add = |term: f64| {
        *total.lock().unwrap() += term; //~ puts a float into a cell
        true
    };
    if add(x) { x * *total.lock().unwrap() } else { x }
}

fn main() {}
