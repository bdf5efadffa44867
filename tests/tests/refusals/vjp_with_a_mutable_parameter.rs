use differentiable::prelude::*;

#[differentiable(vjp = double_vjp)] //~ a `vjp` cannot differentiate a `&mut` parameter
fn double(x: &mut f64) {
    *x *= 2.0;
}

fn double_vjp(x: &mut f64) -> ((), impl Fn(()) -> f64 + use<>) {
    (double(x), |()| 0.0)
}

fn main() {}
