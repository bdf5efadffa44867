use differentiable::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct Length(f64);

impl std::ops::Add for Length {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

#[differentiable]
fn twice(length: Length) -> Length {
    length + length //~ this operator has no derivative
}

fn main() {}
