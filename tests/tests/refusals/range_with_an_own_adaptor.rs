use differentiable::prelude::*;

trait Lerp {
    fn take(self, t: f64) -> f64;
}

impl Lerp for std::ops::Range<f64> {
    fn take(self, t: f64) -> f64 {
        self.start + t * (self.end - self.start)
    }
}

#[differentiable]
fn f(x: f64) -> f64 {
    (0.0..x).take(0.5) //~ `take` has no derivative
}

fn main() {}
