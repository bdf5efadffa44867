//! Pseudo-random inputs that are the same on every run.

use std::ops::Range;

use crate::gmm::Component;
use crate::lstm::{Layer, Model, State};

#[derive(Debug, Default)]
pub struct Generator {
    state: u64,
}

impl Generator {
    pub fn number(&mut self, range: Range<f64>) -> f64 {
        // Knuth's MMIX generator, whose low bits are too regular to use.
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let unit = (self.state >> 11) as f64 / (1u64 << 53) as f64;
        range.start + unit * (range.end - range.start)
    }

    pub fn vector(&mut self, length: usize, range: Range<f64>) -> Vec<f64> {
        (0..length).map(|_| self.number(range.clone())).collect()
    }

    pub fn gmm_components(&mut self, count: usize, dimension: usize) -> Vec<Component> {
        (0..count)
            .map(|_| Component {
                log_weight: self.number(-1.0..1.0),
                mean: self.vector(dimension, 0.0..1.0),
                log_diagonal: self.vector(dimension, -1.0..1.0),
                lower: self.vector(dimension * dimension.saturating_sub(1) / 2, -1.0..1.0),
            })
            .collect()
    }

    pub fn gmm_points(&mut self, count: usize, dimension: usize) -> Vec<Vec<f64>> {
        (0..count).map(|_| self.vector(dimension, -2.0..2.0)).collect()
    }

    pub fn lstm_model(&mut self, layers: usize, width: usize) -> Model {
        let mut row = |length| self.vector(length, 0.0..1.0);
        Model {
            layers: (0..layers)
                .map(|_| Layer { weights: row(4 * width), biases: row(4 * width) })
                .collect(),
            input_weights: row(width),
            output_weights: row(width),
            output_biases: row(width),
        }
    }

    pub fn lstm_states(&mut self, layers: usize, width: usize) -> Vec<State> {
        let mut row = || self.vector(width, 0.0..1.0);
        (0..layers).map(|_| State { hidden: row(), cell: row() }).collect()
    }

    /// Rows of zeros and ones.
    pub fn lstm_sequence(&mut self, length: usize, width: usize) -> Vec<Vec<f64>> {
        (0..length).map(|_| (0..width).map(|_| self.number(0.0..1.0).round()).collect()).collect()
    }
}
