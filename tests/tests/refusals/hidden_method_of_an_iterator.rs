use differentiable::prelude::*;

#[derive(Differentiable)]
struct Halves(f64);

#[differentiable]
impl Iterator for Halves {
    type Item = f64;
    fn next(&mut self) -> Option<f64> {
        self.0 /= 2.0;
        (self.0 > 0.1).then_some(self.0)
    }
}

impl Halves {
    fn sum(self) -> f64 {
        self.0
    }
}

#[differentiable]
fn f(x: f64) -> f64 {
    Halves(x).sum() //~ `sum` has no derivative
}

fn main() {}
