//! Two recurrences with divisions: the misfit of a tridiagonal system's solution, by its diagonal.

use std::iter::zip;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

/// Thomas's algorithm. The entries beside the diagonal are -1.
#[differentiable(wrt(diagonal))]
fn solve(diagonal: &[f64], load: &[f64]) -> Vec<f64> {
    let n = diagonal.len();
    let (mut upper, mut x) = (vec![0.0; n], vec![0.0; n]);
    upper[0] = -1.0 / diagonal[0];
    x[0] = load[0] / diagonal[0];
    for i in 1..n {
        let pivot = diagonal[i] + upper[i - 1];
        upper[i] = -1.0 / pivot;
        x[i] = (load[i] + x[i - 1]) / pivot;
    }
    for i in (0..n - 1).rev() {
        x[i] -= upper[i] * x[i + 1];
    }
    x
}

#[differentiable(wrt(diagonal))]
fn misfit(diagonal: &[f64], load: &[f64], observed: &[f64]) -> f64 {
    solve(diagonal, load).iter().zip(observed).map(|(x, y)| (x - y) * (x - y)).sum()
}

/// The matrix is symmetric, so the adjoint is one more solution.
fn hand_written(diagonal: &[f64], load: &[f64], observed: &[f64]) -> Vec<f64> {
    let x: Vec<f64> = solve(diagonal, load);
    let d_x: Vec<f64> = zip(&x, observed).map(|(x, y)| 2.0 * (x - y)).collect();
    zip(solve(diagonal, &d_x), x).map(|(adjoint, x)| -adjoint * x).collect()
}

pub struct Tridiagonal {
    diagonal: Vec<f64>,
    load: Vec<f64>,
    observed: Vec<f64>,
}

impl Kernel for Tridiagonal {
    const NAME: &str = "tridiagonal";

    fn generate(generator: &mut Generator) -> Self {
        let [diagonal, load, observed] =
            [2.5..3.5, -1.0..1.0, -1.0..1.0].map(|range| generator.vector(4000, range));
        Self { diagonal, load, observed }
    }

    with_respect_to!(misfit(diagonal, load, observed));
}
