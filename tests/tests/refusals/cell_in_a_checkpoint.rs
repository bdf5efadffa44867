use differentiable::prelude::*;

#[differentiable]
fn simulate(mut x: f64) -> f64 {
    let time = std::cell::Cell::new(0.0);
    checkpoint!(for _ in 0..40 { //~ cannot replay a change to a cell
        time.set(time.get() + 0.01);
        x += x.sin() * time.get();
    });
    x
}

fn main() {}
