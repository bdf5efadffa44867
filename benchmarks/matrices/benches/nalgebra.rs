//! The cost of a gradient through nalgebra, as a multiple of the function's.

use differentiable::prelude::*;
use harness::{Options, Table, run};
use nalgebra::{DMatrix, DVector, Matrix3, Vector3};

#[differentiable]
fn product(a: &DMatrix<f64>, b: &DMatrix<f64>) -> f64 {
    (a * b).norm_squared()
}

#[differentiable]
fn layer(weight: &DMatrix<f64>, input: &DVector<f64>) -> f64 {
    (weight * input).map(f64::tanh).sum()
}

#[differentiable]
fn spin(inertia: &Matrix3<f64>, mut omega: Vector3<f64>) -> f64 {
    for _ in 0..1000 {
        omega += omega.cross(&(inertia * omega)) * 1e-3;
    }
    omega.norm()
}

fn main() {
    let options = Options::from_arguments();
    let columns = ["function", "gradient"];
    let mut table = Table::new("nalgebra", &columns, &options).ratio("gradient", "function");

    let a = &DMatrix::from_fn(256, 256, |i, j| ((i + 3 * j) as f64).sin() / 16.0);
    let (b, x) = (&a.transpose(), &a.column(0).into_owned());
    let (inertia, omega) = (&a.fixed_view::<3, 3>(0, 0).into_owned(), Vector3::new(0.3, 0.5, 0.7));
    table.row("product 256", &[run(|| product(a, b)), run(|| gradient!(at: a, b, in: product))]);
    table.row("layer 256", &[run(|| layer(a, x)), run(|| gradient!(at: a, x, in: layer))]);
    table.row(
        "3-vectors",
        &[run(|| spin(inertia, omega)), run(|| gradient!(at: inertia, omega, in: spin))],
    );
}
