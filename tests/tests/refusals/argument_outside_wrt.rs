use differentiable::prelude::*;

#[differentiable(wrt(price))]
fn taxed(price: f64, rate: f64) -> f64 {
    price * (1.0 + rate)
}

#[differentiable]
fn bill(rate: f64) -> f64 {
    taxed(100.0, 0.01 * rate) //~ `taxed` is not differentiated with respect to argument 2
}

fn main() {}
