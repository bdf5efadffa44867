use differentiable::prelude::*;

type Counts = Vec<usize>;

#[differentiable(wrt(x, n))] //~ with respect to `n`: its type has no derivative
fn power(x: f64, n: i32) -> f64 {
    x.powi(n)
}

#[differentiable]
trait Weighted {
    #[differentiable(wrt(x, counts))] //~ with respect to `counts`
    fn weighted(&self, x: f64, counts: &Counts) -> f64;
}

fn main() {}
