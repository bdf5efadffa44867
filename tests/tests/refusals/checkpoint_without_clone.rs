use differentiable::prelude::*;

#[derive(Differentiable)]
struct State(f64);

#[differentiable]
fn step(state: State) -> f64 {
    checkpoint!(state.0.sin()) //~ cannot keep a copy
}

fn main() {}
