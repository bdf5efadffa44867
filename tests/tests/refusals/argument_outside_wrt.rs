use differentiable::prelude::*;

#[differentiable(wrt(amount))]
fn taxed(amount: f64, rate: f64) -> f64 {
    amount * (1.0 + rate)
}

#[differentiable]
fn bill(rate: f64) -> f64 {
    taxed(100.0, rate) //~ the derivative of this value would be lost
}

fn main() {}
