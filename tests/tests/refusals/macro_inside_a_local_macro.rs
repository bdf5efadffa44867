use differentiable::prelude::*;

#[differentiable]
fn f(x: f64) -> f64 {
    macro_rules! outer { () => { inner!() + 1.0 } }
    macro_rules! inner { () => { x * 2.0 } }
    outer!() * x //~ inside the macro `outer!`
}

fn main() {}
