use differentiable::prelude::*;

trait Force {
    fn at(&self, x: f64) -> f64;
}

#[derive(Differentiable)]
struct Body {
    mass: f64,
    force: Box<dyn Force>, //~ `#[differentiable]`
}

fn main() {}
