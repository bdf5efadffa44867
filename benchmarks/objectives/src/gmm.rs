//! The log posterior of a Gaussian mixture with a Wishart prior on its precisions.

use std::f64::consts::{PI, SQRT_2};

use differentiable::prelude::*;

use crate::lse::log_sum_exp;

/// One weighted Gaussian. Its precision matrix is `QᵀQ`, for a lower triangular factor `Q`.
#[derive(Clone, Debug, Differentiable)]
pub struct Component {
    /// The logarithm of the weight, before normalisation.
    pub log_weight: f64,
    pub mean: Vec<f64>,
    /// The logarithms of the diagonal of `Q`.
    pub log_diagonal: Vec<f64>,
    /// The part of `Q` below the diagonal, column by column.
    pub lower: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct WishartPrior {
    /// Degrees of freedom beyond the dimension plus one.
    pub extra_freedom: f64,
    pub gamma: f64,
}

/// There must be at least one component.
#[differentiable(wrt(components))]
pub fn log_posterior(components: &[Component], points: &[Vec<f64>], prior: &WishartPrior) -> f64 {
    let dimension = components[0].mean.len();
    let diagonals: Vec<Vec<f64>> = components.iter().map(|c| c.diagonal()).collect();
    let log_determinants: Vec<f64> = components.iter().map(|c| c.log_determinant()).collect();
    let log_weights: Vec<f64> = components.iter().map(|c| c.log_weight).collect();

    let mut centered = vec![0.0; dimension];
    let mut whitened = vec![0.0; dimension];
    let mut scores = vec![0.0; components.len()];
    let mut total = 0.0;
    for point in points {
        for c in 0..components.len() {
            let component = &components[c];
            for i in 0..dimension {
                centered[i] = point[i] - component.mean[i];
            }
            triangular_product(&diagonals[c], &component.lower, &centered, &mut whitened);
            scores[c] = log_weights[c] + log_determinants[c] - 0.5 * squared_norm(&whitened);
        }
        total += log_sum_exp(&scores);
    }
    let normalizer = 0.5 * dimension as f64 * (2.0 * PI).ln() + log_sum_exp(&log_weights);
    total -= points.len() as f64 * normalizer;

    for c in 0..components.len() {
        let frobenius = squared_norm(&diagonals[c]) + squared_norm(&components[c].lower);
        total += prior.extra_freedom * log_determinants[c] - 0.5 * prior.gamma.powi(2) * frobenius;
    }
    total + components.len() as f64 * prior.log_constant(dimension)
}

#[differentiable]
impl Component {
    fn diagonal(&self) -> Vec<f64> {
        self.log_diagonal.iter().map(|entry| entry.exp()).collect()
    }

    fn log_determinant(&self) -> f64 {
        self.log_diagonal.iter().sum()
    }
}

impl WishartPrior {
    fn log_constant(&self, dimension: usize) -> f64 {
        let d = dimension as f64;
        let freedom = d + self.extra_freedom + 1.0;
        let log_gammas: f64 =
            (0..dimension).map(|j| libm::lgamma((freedom - j as f64) / 2.0)).sum();
        freedom * d * (self.gamma / SQRT_2).ln() - d * (d - 1.0) / 4.0 * PI.ln() - log_gammas
    }
}

#[differentiable]
fn triangular_product(diagonal: &[f64], lower: &[f64], vector: &[f64], product: &mut [f64]) {
    let size = vector.len();
    for i in 0..size {
        product[i] = diagonal[i] * vector[i];
    }
    let mut start = 0;
    for column in 0..size {
        let below = size - column - 1;
        for i in 0..below {
            product[column + 1 + i] += lower[start + i] * vector[column];
        }
        start += below;
    }
}

#[differentiable]
fn squared_norm(vector: &[f64]) -> f64 {
    vector.iter().map(|entry| entry * entry).sum()
}
