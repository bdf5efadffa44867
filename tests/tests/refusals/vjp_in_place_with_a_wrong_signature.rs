use differentiable::prelude::*;

#[differentiable(vjp_in_place = double_vjp)] //~ does not have the signature of a derivative
fn double(x: &mut f64) {
    *x *= 2.0;
}

fn double_vjp(x: &mut f64) {
    *x *= 2.0;
}

fn main() {}
