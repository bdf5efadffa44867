//! The Jacobians of the objectives that return many numbers.

use differentiable::Matrix;
use differentiable::prelude::*;

use crate::ba::{Scene, reprojection_error, weight_error};
use crate::ht::{Hand, Measurement, residuals};

/// A matrix in compressed sparse row form.
#[derive(Debug)]
pub struct SparseMatrix {
    /// Where each row starts in the other two lists, and then where the last one ends.
    pub row_starts: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
}

impl SparseMatrix {
    fn with_capacity(rows: usize, entries: usize) -> Self {
        let mut row_starts = Vec::with_capacity(rows + 1);
        row_starts.push(0);
        Self {
            row_starts,
            columns: Vec::with_capacity(entries),
            values: Vec::with_capacity(entries),
        }
    }

    /// Adds neighbouring entries to the last row.
    fn push_block<const N: usize>(&mut self, first_column: usize, values: [f64; N]) {
        self.columns.extend((first_column..first_column + N).map(|column| column as u32));
        self.values.extend(values);
    }

    fn end_row(&mut self) {
        self.row_starts.push(self.values.len() as u32);
    }
}

/// The rows are the reprojection errors and then the weight errors. The columns are the cameras,
/// the points and the weights. An observation touches only one of each, so each is a small Jacobian
/// of its own.
pub fn ba(scene: &Scene) -> SparseMatrix {
    let count = scene.observations.len();
    let first_point = 11 * scene.cameras.len();
    let first_weight = first_point + 3 * scene.points.len();
    let mut matrix = SparseMatrix::with_capacity(3 * count, (2 * 15 + 1) * count);

    for (i, seen) in scene.observations.iter().enumerate() {
        let feature = seen.feature;
        let pullback = pullback!(
            at: &scene.cameras[seen.camera], scene.points[seen.point], seen.weight,
            in: |camera, point, weight| reprojection_error(camera, point, weight, feature)
        );
        for seed in [[1.0, 0.0], [0.0, 1.0]] {
            let (camera, point, weight) = pullback(seed);
            let (r, c) = (camera.rotation, camera.center);
            let ([u, v], [k1, k2]) = (camera.principal_point, camera.distortion);
            let camera = [r.x, r.y, r.z, c.x, c.y, c.z, camera.focal_length, u, v, k1, k2];
            matrix.push_block(11 * seen.camera, camera);
            matrix.push_block(first_point + 3 * seen.point, [point.x, point.y, point.z]);
            matrix.push_block(first_weight + i, [weight]);
            matrix.end_row();
        }
    }
    for (i, seen) in scene.observations.iter().enumerate() {
        matrix.push_block(first_weight + i, [gradient!(at: seen.weight, in: weight_error)]);
        matrix.end_row();
    }
    matrix
}

/// Two columns for the barycentric coordinates, if there are any, and one for each number of the
/// pose. A residual depends only on its own coordinates, so one shift of them all gives those two.
pub fn ht(
    pose: &[f64],
    barycentric: &[[f64; 2]],
    hand: &Hand,
    measurements: &[Measurement],
) -> Matrix<f64> {
    let shift: &[f64] = if barycentric.is_empty() { &[] } else { &[0.0, 0.0] };
    jacobian!(at: shift, pose, in: |shift: &[f64], pose| {
        let shifted: Vec<[f64; 2]> =
            barycentric.iter().map(|[u, v]| [u + shift[0], v + shift[1]]).collect();
        residuals(pose, &shifted, hand, measurements)
    }, mode: forward)
}
