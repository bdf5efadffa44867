use differentiable::prelude::*;

#[derive(Differentiable)]
struct Samples(Vec<f64>);

impl Samples {
    fn find(&self, test: impl Fn(f64) -> bool) -> f64 {
        self.0.iter().copied().find(|&sample| test(sample)).unwrap_or(0.0)
    }
}

#[differentiable]
fn first_large(samples: &Samples) -> f64 {
    samples.find(|sample| sample.abs() > 1.0) //~ `find` has no derivative
}

fn main() {}
