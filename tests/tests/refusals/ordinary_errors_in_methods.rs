use differentiable::prelude::*;

#[derive(Differentiable)]
struct Line {
    slope: f64,
    points: Vec<f64>,
}

#[differentiable]
impl Line {
    fn at(&self, x: f64) -> f64 {
        self.slop * x //~ no field `slop`
    }

    fn double(&mut self) {
        self.slope *= 2; //~ cannot multiply-assign
    }

    fn count(&self) -> f64 {
        self.points.len() //~ mismatched types
    }
}

fn main() {}
