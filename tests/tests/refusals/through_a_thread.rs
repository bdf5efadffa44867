use differentiable::prelude::*;

#[differentiable]
fn elsewhere(x: f64) -> f64 {
    std::thread::spawn(move || x * x).join().unwrap() //~ `spawn` has no derivative
}

fn main() {}
