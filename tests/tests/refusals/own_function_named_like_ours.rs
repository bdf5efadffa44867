use differentiable::prelude::*;

mod own {
    pub fn without_derivative(x: f64) -> f64 {
        x * x
    }
}

#[differentiable]
fn f(x: f64) -> f64 {
    x * own::without_derivative(x) //~ not the usual one
}

fn main() {}
