use differentiable::prelude::*;

#[differentiable]
trait Shape {
    fn area(&self) -> f64;
}

#[derive(Differentiable)]
struct Twice<S: Shape>(S);

#[differentiable]
impl<S: Shape> Shape for Twice<S> { //~ an inherent `area` without a derivative hides the trait's
    fn area(&self) -> f64 {
        2.0 * self.0.area()
    }
}

impl<S: Shape> Twice<S> {
    fn area(&self) -> f64 {
        4.0 * self.0.area()
    }
}

fn main() {}
