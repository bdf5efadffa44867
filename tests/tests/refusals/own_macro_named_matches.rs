use differentiable::prelude::*;

macro_rules! matches {
    ($a:expr, $b:expr) => {
        $a *= $b
    };
}

#[differentiable]
fn f(mut a: f64, b: f64) -> f64 {
    matches!(a, b); //~ only_the_usual_matches_has_a_derivative
    a
}

fn main() {}
