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

    fn doubled(&self) -> f64 {
        self.slope * 2 //~ cannot multiply
    }

    fn steepen(&self, factor: f64) {
        self.slope *= factor; //~ cannot assign to `self.slope`
    }

    fn count(&self) -> f64 {
        self.points.len() //~ mismatched types
    }
}

fn main() {}
