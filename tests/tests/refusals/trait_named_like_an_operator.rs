use differentiable::prelude::*;

#[derive(Differentiable)]
struct Money(f64);

trait Add {
    type Output;
    fn add(self, other: Self) -> Self::Output;
}

#[differentiable]
impl Add for Money { //~ `Add` is taken for `std::ops::Add`, and is another trait
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(1.2 * (self.0 + other.0))
    }
}

fn main() {}
