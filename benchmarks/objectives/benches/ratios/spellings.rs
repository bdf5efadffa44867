//! Three kernels, each written with indices and with iterators.

use differentiable::prelude::*;
use harness::{Generator, Table, run};

#[differentiable]
fn dot_by_index(a: &[f64], b: &[f64]) -> f64 {
    let mut sum = 0.0;
    for i in 0..a.len() {
        sum += a[i] * b[i];
    }
    sum
}

#[differentiable]
fn dot_by_iterator(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The squared norm of the product `A Bᵀ` of two square matrices.
#[differentiable]
#[allow(clippy::needless_range_loop, reason = "the indices are what is measured")]
fn product_by_index(a: &[Vec<f64>], b: &[Vec<f64>]) -> f64 {
    let mut norm = 0.0;
    for i in 0..a.len() {
        for j in 0..b.len() {
            let mut entry = 0.0;
            for k in 0..a[i].len() {
                entry += a[i][k] * b[j][k];
            }
            norm += entry * entry;
        }
    }
    norm
}

#[differentiable]
fn product_by_iterator(a: &[Vec<f64>], b: &[Vec<f64>]) -> f64 {
    a.iter().fold(0.0, |norm, row| {
        b.iter().fold(norm, |norm, column| {
            let entry: f64 = row.iter().zip(column).map(|(a, b)| a * b).sum();
            norm + entry * entry
        })
    })
}

/// The squared norm of the second differences.
#[differentiable]
fn stencil_by_index(u: &[f64]) -> f64 {
    let mut norm = 0.0;
    for i in 1..u.len() - 1 {
        norm += (u[i - 1] - 2.0 * u[i] + u[i + 1]).powi(2);
    }
    norm
}

#[differentiable]
fn stencil_by_iterator(u: &[f64]) -> f64 {
    u.windows(3).map(|w| (w[0] - 2.0 * w[1] + w[2]).powi(2)).sum()
}

pub fn compare(table: &mut Table) {
    let mut generator = Generator::default();

    let length = 10_000;
    let (u, v) = (generator.vector(length, -1.0..1.0), generator.vector(length, -1.0..1.0));
    let (u, v) = (u.as_slice(), v.as_slice());
    table.row(
        &format!("dot product n={length}"),
        &[
            run(|| gradient!(at: u, v, in: dot_by_index)),
            run(|| gradient!(at: u, v, in: dot_by_iterator)),
        ],
    );

    let size = 64;
    let mut matrix = || Vec::from_iter((0..size).map(|_| generator.vector(size, -1.0..1.0)));
    let (a, b) = (matrix(), matrix());
    let (a, b) = (a.as_slice(), b.as_slice());
    table.row(
        &format!("matrix product n={size}"),
        &[
            run(|| gradient!(at: a, b, in: product_by_index)),
            run(|| gradient!(at: a, b, in: product_by_iterator)),
        ],
    );

    table.row(
        &format!("stencil n={length}"),
        &[
            run(|| gradient!(at: u, in: stencil_by_index)),
            run(|| gradient!(at: u, in: stencil_by_iterator)),
        ],
    );
}
