use differentiable::prelude::*;

#[derive(Differentiable)]
struct Gain(f64);

impl std::ops::Mul<f64> for Gain {
    type Output = f64;
    fn mul(self, factor: f64) -> f64 {
        self.0 * factor
    }
}

#[differentiable]
impl std::ops::Mul<f32> for Gain { //~ unless that for `f64` has
    type Output = f64;
    fn mul(self, factor: f32) -> f64 {
        self.0 * f64::from(factor)
    }
}

trait Soft: Copy {
    fn recip(&self) -> Self;
}

#[differentiable]
fn first<T: Soft>(range: std::ops::Range<T>) -> T {
    range.start.recip() //~ a float has another of that name
}

fn main() {}
