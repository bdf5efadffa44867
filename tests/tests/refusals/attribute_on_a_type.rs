use differentiable::prelude::*;

#[differentiable] //~ a type takes `#[derive(Differentiable)]`
struct Point(f64);

fn main() {}
