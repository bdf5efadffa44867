use differentiable::prelude::*;

fn square(x: f64) -> f64 {
    x * x
}

fn main() {
    let _ = gradient!(at: 3.0, in: square); //~ `square` has no derivative
}
