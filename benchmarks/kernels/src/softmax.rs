//! Chains of iterators: the cross entropy of a linear classifier, by its weights.

use std::iter::zip;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

#[differentiable(wrt(weights))]
fn cross_entropy(weights: &[f64], samples: &[Vec<f64>], labels: &[usize]) -> f64 {
    let mut total = 0.0;
    for (features, &label) in samples.iter().zip(labels) {
        let scores: Vec<f64> = weights
            .chunks_exact(features.len())
            .map(|row| row.iter().zip(features).map(|(w, x)| w * x).sum())
            .collect();
        let highest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let sum: f64 = scores.iter().map(|score| (score - highest).exp()).sum();
        total += highest + sum.ln() - scores[label];
    }
    total
}

fn hand_written(weights: &[f64], samples: &[Vec<f64>], labels: &[usize]) -> Vec<f64> {
    let (mut gradient, mut scores): (Vec<f64>, Vec<f64>) = (vec![0.0; weights.len()], Vec::new());
    for (features, &label) in zip(samples, labels) {
        let score = |row: &[f64]| -> f64 { zip(row, features).map(|(w, x)| w * x).sum() };
        scores.clear();
        scores.extend(weights.chunks_exact(features.len()).map(score));
        let highest: f64 = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        scores.iter_mut().for_each(|score| *score = (*score - highest).exp());
        let sum: f64 = scores.iter().sum();
        for (class, d_row) in gradient.chunks_exact_mut(features.len()).enumerate() {
            let d_score: f64 = scores[class] / sum - f64::from(class == label);
            zip(d_row, features).for_each(|(d, x)| *d += d_score * x);
        }
    }
    gradient
}

pub struct Softmax {
    weights: Vec<f64>,
    samples: Vec<Vec<f64>>,
    labels: Vec<usize>,
}

impl Kernel for Softmax {
    const NAME: &str = "softmax";

    fn generate(generator: &mut Generator) -> Self {
        Self {
            weights: generator.vector(10 * 40, -0.3..0.3),
            samples: generator.matrix(200, 40, -1.0..1.0),
            labels: (0..200).map(|_| generator.index(10)).collect(),
        }
    }

    with_respect_to!(cross_entropy(weights, samples, labels));
}
