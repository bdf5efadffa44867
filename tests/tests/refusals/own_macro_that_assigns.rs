use differentiable::prelude::*;

macro_rules! info {
    ($sum:ident, $term:expr) => {
        $sum += $term //~ changed_without_a_derivative

    };
}

#[differentiable]
fn f(x: f64) -> f64 {
    let mut sum = 0.0;
    info!(sum, x);
    sum * x
}

fn main() {}
