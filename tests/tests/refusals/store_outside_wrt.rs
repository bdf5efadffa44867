use differentiable::prelude::*;

#[differentiable(wrt(x))]
fn square(x: f64, out: &mut f64) {
    *out = x * x; //~ the derivative of this value would be lost
}

fn main() {}
