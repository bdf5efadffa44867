use differentiable::prelude::*;

#[differentiable]
trait Curve {
    fn at(&self, x: f64) -> f64;
    fn bend(&self, points: Vec<f64>) -> f64;
}

#[derive(Differentiable)]
struct Line {
    slope: f64,
}

#[differentiable]
impl Curve for Line {
    fn at(&self, x: f64) -> f64 {
        self.slope * x.sine() //~ no method named `sine`
    }

    fn bend(&self, points: Vec<f64>) -> f64 {
        let moved = points;
        moved[0] * points[0] //~ borrow of moved value
    }
}

fn main() {}
