//! The default solver: Gaussian elimination with partial pivoting, on a matrix whose rows and columns are
//! scaled so that a small pivot means a singular system and not a choice of units.

use super::system::SINGULAR;
use crate::SparseMatrix;
use crate::rules::scale;
use alloc::{vec, vec::Vec};

/// `R A C = Pᵀ L U`, where `R` and `C` are diagonal.
struct Factors {
    /// The rows of `U`, and below its diagonal those of `L`.
    rows: Vec<Vec<f64>>,
    /// The row that each step exchanged its own with.
    pivots: Vec<usize>,
    /// The largest entry of each row, and then of each column.
    sizes: [Vec<f64>; 2],
}

pub fn factor_densely(matrix: &SparseMatrix) -> impl Fn(&mut [f64], bool) + use<> {
    let side: usize = matrix.sparsity().rows();
    let [mut of_rows, mut of_columns]: [Vec<f64>; 2] = [vec![0.0; side], vec![0.0; side]];
    matrix.entries().for_each(|(row, _, entry)| of_rows[row] = of_rows[row].max(entry.abs()));
    for (row, column, entry) in matrix.entries() {
        of_columns[column] = of_columns[column].max(entry.abs() / of_rows[row]);
    }
    assert!(!of_rows.contains(&0.0) && !of_columns.contains(&0.0), "{SINGULAR}");
    let mut rows: Vec<Vec<f64>> = vec![vec![0.0; side]; side];
    matrix.entries().for_each(|(row, column, entry)| {
        rows[row][column] = entry / of_rows[row] / of_columns[column]
    });
    let pivots: Vec<usize> = (0..side).map(|step| eliminate(&mut rows, step)).collect();
    let factors = Factors { rows, pivots, sizes: [of_rows, of_columns] };
    move |floats, transposed| {
        if transposed { factors.solve_transposed(floats) } else { factors.solve(floats) }
    }
}

fn eliminate(rows: &mut [Vec<f64>], step: usize) -> usize {
    let larger = |best: usize, row: usize| {
        if rows[row][step].abs() > rows[best][step].abs() { row } else { best }
    };
    let pivot: usize = (step..rows.len()).fold(step, larger);
    assert!(rows[pivot][step].abs() > 4.0 * f64::EPSILON * rows.len() as f64, "{SINGULAR}");
    rows.swap(step, pivot);
    let (above, below) = rows.split_at_mut(step + 1);
    let own: &[f64] = &above[step][step..];
    for row in below.iter_mut().filter(|row| row[step] != 0.0) {
        row[step] /= own[0];
        let multiple: f64 = row[step];
        row[step + 1..]
            .iter_mut()
            .zip(&own[1..])
            .for_each(|(float, term)| *float -= multiple * term);
    }
    pivot
}

/// Here and in `dot`, an infinite derivative must not reach an unknown that does not depend on it.
fn subtract(floats: &mut [f64], multiple: f64, of: &[f64]) {
    floats.iter_mut().zip(of).for_each(|(float, &term)| *float -= scale(multiple, term));
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| scale(a, b)).sum()
}

fn divide(floats: &mut [f64], sizes: &[f64]) {
    floats.iter_mut().zip(sizes).for_each(|(float, size)| *float /= size);
}

impl Factors {
    fn solve(&self, x: &mut [f64]) {
        divide(x, &self.sizes[0]);
        self.pivots.iter().enumerate().for_each(|(step, &pivot)| x.swap(step, pivot));
        for (i, row) in self.rows.iter().enumerate() {
            x[i] -= dot(&row[..i], &x[..i]);
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            x[i] = (x[i] - dot(&row[i + 1..], &x[i + 1..])) / row[i];
        }
        divide(x, &self.sizes[1]);
    }

    fn solve_transposed(&self, x: &mut [f64]) {
        divide(x, &self.sizes[1]);
        for (i, row) in self.rows.iter().enumerate() {
            x[i] /= row[i];
            let known: f64 = x[i];
            subtract(&mut x[i + 1..], known, &row[i + 1..]);
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            let known: f64 = x[i];
            subtract(&mut x[..i], known, &row[..i]);
        }
        self.pivots.iter().enumerate().rev().for_each(|(step, &pivot)| x.swap(step, pivot));
        divide(x, &self.sizes[0]);
    }
}
