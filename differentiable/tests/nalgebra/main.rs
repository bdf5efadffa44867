//! The rules of `nalgebra`, against finite differences in both modes and at both orders.
#![cfg(feature = "nalgebra")]

mod algebra;
mod constructors;
mod elements;
mod fallbacks;
mod geometry;
mod methods;
mod numerics;
mod operators;
mod systems;
mod tangents;
mod updates;

use differentiable::prelude::*;
use nalgebra::{DMatrix, DVector, Matrix3, Vector3};

/// A scalar that depends on each float, and on where it is.
#[differentiable]
fn digest(floats: &[f64]) -> f64 {
    let mut sum = 0.0;
    for (i, float) in floats.iter().enumerate() {
        sum += (0.3 * float + i as f64).sin();
    }
    sum
}

/// A matrix without any symmetry, of full rank.
fn matrix(rows: usize, columns: usize) -> DMatrix<f64> {
    DMatrix::from_fn(rows, columns, |i, j| ((1 + i * i + 3 * j + 2 * i * j * j) as f64).sin())
}

fn vector(len: usize) -> DVector<f64> {
    DVector::from_fn(len, |i, _| (2.0 + 1.7 * i as f64).cos())
}

const M: Matrix3<f64> = Matrix3::new(0.2, -1.1, 0.4, 1.3, 0.5, -0.7, -0.6, 0.9, 1.5);
const U: Vector3<f64> = Vector3::new(0.5, -1.2, 0.8);
const V: Vector3<f64> = Vector3::new(-0.3, 0.7, 1.9);
