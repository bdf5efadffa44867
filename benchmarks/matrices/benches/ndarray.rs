//! The cost of a gradient through ndarray, as a multiple of the function's.

use differentiable::prelude::*;
use harness::{Options, Table, run};
use ndarray::{Array1, Array2};

#[differentiable]
fn product(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
    a.dot(b).sum()
}

#[differentiable]
fn layer(weight: &Array2<f64>, input: &Array1<f64>) -> f64 {
    weight.dot(input).mapv(f64::tanh).sum()
}

fn main() {
    let options = Options::from_arguments();
    let columns = ["function", "gradient"];
    let mut table = Table::new("ndarray", &columns, &options).ratio("gradient", "function");

    let a = &Array2::from_shape_fn((256, 256), |(i, j)| ((i + 3 * j) as f64).sin() / 16.0);
    let (b, x) = (&a.mapv(f64::cos), &a.column(0).to_owned());
    table.row("product 256", &[run(|| product(a, b)), run(|| gradient!(at: a, b, in: product))]);
    table.row("layer 256", &[run(|| layer(a, x)), run(|| gradient!(at: a, x, in: layer))]);
}
