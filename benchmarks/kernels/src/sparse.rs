//! Gathers in short rows: the squared residual of a sparse system, by its unknowns.

use std::iter::zip;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

/// Each row's entries, with their columns.
type Rows = [Vec<(usize, f64)>];

#[differentiable(wrt(x))]
fn row_times(row: &[(usize, f64)], x: &[f64]) -> f64 {
    row.iter().map(|&(column, entry)| entry * x[column]).sum()
}

#[differentiable(wrt(x))]
fn residual(x: &[f64], rows: &Rows, load: &[f64]) -> f64 {
    rows.iter().zip(load).map(|(row, b)| (row_times(row, x) - b).powi(2)).sum()
}

fn hand_written(x: &[f64], rows: &Rows, load: &[f64]) -> Vec<f64> {
    let mut gradient: Vec<f64> = vec![0.0; x.len()];
    for (row, b) in zip(rows, load) {
        let d_product: f64 = 2.0 * (row_times(row, x) - b);
        row.iter().for_each(|&(column, entry)| gradient[column] += d_product * entry);
    }
    gradient
}

pub struct Sparse {
    x: Vec<f64>,
    rows: Vec<Vec<(usize, f64)>>,
    load: Vec<f64>,
}

impl Kernel for Sparse {
    const NAME: &str = "sparse";

    fn generate(generator: &mut Generator) -> Self {
        let mut entry = |_| (generator.index(2000), generator.number(-1.0..1.0));
        let rows = (0..2000).map(|_| (0..7).map(&mut entry).collect()).collect();
        Self { rows, x: generator.vector(2000, -1.0..1.0), load: generator.vector(2000, -1.0..1.0) }
    }

    with_respect_to!(residual(x, rows, load));
}
