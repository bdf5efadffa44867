use differentiable::prelude::*;

struct Model {
    weight: f64,
}

fn main() {
    let _ = gradient!(at: &Model { weight: 1.0 }, in: |model: &Model| model.weight); //~ not differentiable
}
