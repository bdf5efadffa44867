use differentiable::prelude::*;

#[derive(Differentiable)]
union Word { //~ a union cannot be differentiable
    float: f64,
    bits: u64,
}

fn main() {}
