use differentiable::prelude::*;

#[derive(Clone, Differentiable)]
struct Square {
    side: f64,
}

impl Square {
    fn area(&self) -> f64 {
        self.side * self.side
    }
}

#[differentiable]
fn paint(square: &Square) -> f64 {
    0.2 * square.area() //~ `area` has no derivative
}

fn main() {}
