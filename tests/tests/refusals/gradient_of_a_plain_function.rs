use differentiable::prelude::*;

fn square(x: f64) -> f64 {
    x * x
}

fn main() {
    let _ = gradient!(at: 3.0_f64, in: square); //~ `square` has no derivative
}
