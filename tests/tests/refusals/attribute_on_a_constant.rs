use differentiable::prelude::*;

#[differentiable] //~ goes on a function, an `impl`, a trait, a `macro_rules!` or an inline `mod`
const GRAVITY: f64 = 9.81;

fn main() {}
