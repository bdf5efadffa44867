//! Pseudo-random inputs that are the same on every run.

use std::ops::Range;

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

    pub fn index(&mut self, length: usize) -> usize {
        self.number(0.0..length as f64) as usize
    }

    pub fn vector(&mut self, length: usize, range: Range<f64>) -> Vec<f64> {
        (0..length).map(|_| self.number(range.clone())).collect()
    }

    pub fn matrix(&mut self, rows: usize, columns: usize, range: Range<f64>) -> Vec<Vec<f64>> {
        (0..rows).map(|_| self.vector(columns, range.clone())).collect()
    }
}
