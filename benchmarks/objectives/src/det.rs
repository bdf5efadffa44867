//! A determinant by recursive cofactor expansion.

use differentiable::prelude::*;

/// The determinant of a `size` by `size` matrix stored row by row.
#[differentiable]
pub fn determinant(matrix: &[f64], size: usize) -> f64 {
    let mut columns: Vec<usize> = (0..size).collect();
    minor(matrix, size, &mut columns)
}

/// The determinant of the given columns of the last `columns.len()` rows.
#[differentiable]
fn minor(matrix: &[f64], size: usize, columns: &mut Vec<usize>) -> f64 {
    let row = size - columns.len();
    if columns.is_empty() {
        return 1.0;
    }
    if columns.len() == 1 {
        return matrix[row * size + columns[0]];
    }
    let mut total = 0.0;
    for position in 0..columns.len() {
        let column = columns.remove(position);
        let term = matrix[row * size + column] * minor(matrix, size, columns);
        columns.insert(position, column);
        if position % 2 == 0 {
            total += term;
        } else {
            total -= term;
        }
    }
    total
}
