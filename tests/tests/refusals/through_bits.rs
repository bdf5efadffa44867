use differentiable::prelude::*;

#[differentiable]
fn magnitude(x: f64) -> f64 {
    f64::from_bits(x.to_bits() & (u64::MAX >> 1)) //~ the bits of a float have no derivative
}

fn main() {}
