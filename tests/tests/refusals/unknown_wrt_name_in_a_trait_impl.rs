use differentiable::prelude::*;

#[differentiable]
trait Curve {
    fn at(&self, x: f64) -> f64;
}

#[derive(Differentiable)]
struct Line(f64);

#[differentiable]
impl Curve for Line {
    #[differentiable(wrt(self, y))] //~ `at` has no such parameter
    fn at(&self, x: f64) -> f64 {
        self.0 * x
    }
}

fn main() {}
