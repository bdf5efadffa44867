use differentiable::prelude::*;

#[differentiable]
trait Shrunk {
    fn sum(&self) -> f64;
}

#[differentiable]
impl Shrunk for [f64; 2] {
    fn sum(&self) -> f64 {
        0.5 * self[0]
    }
}

#[derive(Differentiable)]
struct Pair([f64; 2]);

#[differentiable]
impl Pair {
    fn values(&self) -> [f64; 2] {
        self.0
    }
    fn total(&self) -> f64 {
        self.values().sum() //~ is no iterator
    }
}

fn main() {}
