use differentiable::prelude::*;

#[derive(Differentiable)]
struct Chance(f64);

impl std::ops::Not for Chance {
    type Output = f64;
    fn not(self) -> f64 {
        1.0 - self.0
    }
}

#[differentiable]
fn f(x: f64) -> f64 {
    !Chance(x) //~ the operator `!` has no derivative
}

fn main() {}
