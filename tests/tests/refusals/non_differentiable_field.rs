use differentiable::prelude::*;

#[derive(Differentiable)]
struct Checkpoint {
    loss: f64,
    file: std::fs::File, //~ field `file` of `Checkpoint` is not differentiable
}

fn main() {}
