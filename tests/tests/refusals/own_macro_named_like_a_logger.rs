use differentiable::prelude::*;

macro_rules! trace {
    ($matrix:expr) => {
        $matrix[0][0] + $matrix[1][1]
    };
}

#[differentiable]
fn f(x: f64) -> f64 {
    let matrix = [[x, 1.0], [2.0, x]];
    trace!(matrix) * x //~ inside the macro `trace!`
}

fn main() {}
