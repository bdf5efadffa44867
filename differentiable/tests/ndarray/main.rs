//! The rules of `ndarray`, in both modes, against finite differences.
#![cfg(feature = "ndarray")]

mod arithmetic;
mod callbacks;
mod copy_on_write;
mod numerics;
mod types;
mod views;

use differentiable::prelude::*;
use ndarray::{Array1, Array2, Axis, ShapeBuilder, s};

fn entry(i: usize, j: usize) -> f64 {
    0.4 + (1.3 * i as f64 + 0.7 * j as f64 + 0.2).sin().powi(2)
}

fn matrix(rows: usize, columns: usize) -> Array2<f64> {
    Array2::from_shape_fn((rows, columns), |(i, j)| entry(i, j))
}

fn vector(len: usize) -> Array1<f64> {
    Array1::from_shape_fn(len, |i| entry(i, 5))
}

/// One matrix in row-major and column-major order, upside down, and with gaps.
fn layouts(rows: usize, columns: usize) -> [Array2<f64>; 4] {
    let mut inverted = matrix(rows, columns);
    inverted.invert_axis(Axis(0));
    [
        matrix(rows, columns),
        Array2::from_shape_fn((rows, columns).f(), |(i, j)| entry(i, j)),
        inverted,
        matrix(rows + 1, 2 * columns).slice_move(s![1.., ..;-2]),
    ]
}

/// A number in which each element has a weight of its own.
#[differentiable]
fn digest<D: ndarray::Dimension>(array: &ndarray::ArrayRef<f64, D>) -> f64 {
    array.iter().enumerate().map(|(i, x)| (x * (0.3 + 0.1 * i as f64)).sin()).sum()
}
