use differentiable::prelude::*;

macro_rules! vec {
    ($a:expr) => {
        ::std::vec![2.0 * $a]
    };
}

#[differentiable]
fn f(x: f64) -> f64 {
    vec![x][0] //~ only_the_usual_vec_has_a_derivative
}

fn main() {}
