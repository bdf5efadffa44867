use differentiable::prelude::*;

enum Shape {
    Circle(f64),
}

#[differentiable]
fn area(radius: f64) -> f64 {
    let Shape::Circle(r) = Shape::Circle(radius); //~ `Shape::Circle` is not differentiable
    3.0 * r * r
}

fn main() {}
