use differentiable::prelude::*;

trait Add {
    fn add(self, other: f64) -> f64;
}

impl Add for f64 {
    fn add(self, other: f64) -> f64 {
        self.max(other)
    }
}

#[differentiable]
fn f(x: f64) -> f64 {
    Add::add(x, 1.0) //~ not the usual one
}

fn main() {}
