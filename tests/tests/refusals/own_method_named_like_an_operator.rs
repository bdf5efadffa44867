use differentiable::prelude::*;

trait Odd {
    fn add(self, other: f64) -> f64;
}

impl Odd for f64 {
    fn add(self, other: f64) -> f64 {
        self * other
    }
}

#[differentiable]
fn f(x: f64) -> f64 {
    x.add(x) //~ `add` has no derivative
}

fn main() {}
