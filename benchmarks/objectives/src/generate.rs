//! Pseudo-random arguments for the objectives.

use harness::Generator;

use crate::gmm::Component;
use crate::lstm::{Layer, Model, State};

pub fn gmm_components(generator: &mut Generator, count: usize, dimension: usize) -> Vec<Component> {
    (0..count)
        .map(|_| Component {
            log_weight: generator.number(-1.0..1.0),
            mean: generator.vector(dimension, 0.0..1.0),
            log_diagonal: generator.vector(dimension, -1.0..1.0),
            lower: generator.vector(dimension * dimension.saturating_sub(1) / 2, -1.0..1.0),
        })
        .collect()
}

pub fn lstm_model(generator: &mut Generator, layers: usize, width: usize) -> Model {
    let mut row = |length| generator.vector(length, 0.0..1.0);
    Model {
        layers: (0..layers)
            .map(|_| Layer { weights: row(4 * width), biases: row(4 * width) })
            .collect(),
        input_weights: row(width),
        output_weights: row(width),
        output_biases: row(width),
    }
}

pub fn lstm_states(generator: &mut Generator, layers: usize, width: usize) -> Vec<State> {
    let mut row = || generator.vector(width, 0.0..1.0);
    (0..layers).map(|_| State { hidden: row(), cell: row() }).collect()
}

/// Rows of zeros and ones.
pub fn lstm_sequence(generator: &mut Generator, length: usize, width: usize) -> Vec<Vec<f64>> {
    (0..length).map(|_| (0..width).map(|_| generator.number(0.0..1.0).round()).collect()).collect()
}
