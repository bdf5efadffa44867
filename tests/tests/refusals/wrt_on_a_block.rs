use differentiable::prelude::*;

struct Scale;

#[differentiable(wrt(x))] //~ `wrt` goes on a function
impl Scale {
    fn double(x: f64) -> f64 {
        2.0 * x
    }
}

fn main() {}
