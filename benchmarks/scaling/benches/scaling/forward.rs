//! The peak memory of forward mode, for each kind of temporary that a simulation makes in every step.

use crate::memory::with_peak;
use differentiable::prelude::*;
use harness::units;

const STEPS: [usize; 3] = [100_000, 1_000_000, 10_000_000];

#[differentiable]
fn turned(y: &[f64; 6], rate: f64) -> [f64; 6] {
    let mut next: [f64; 6] = *y;
    for i in 0..6 {
        next[i] += 1e-7 * rate * y[5 - i];
    }
    next
}

#[differentiable]
fn arrays(rate: f64, steps: usize) -> f64 {
    let mut y: [f64; 6] = [1.0; 6];
    for _ in 0..steps {
        y = turned(&turned(&y, rate), rate);
    }
    y[0]
}

#[differentiable]
fn decayed(y: &[f64], rate: f64) -> Vec<f64> {
    y.iter().map(|y| y - 1e-7 * rate * y).collect()
}

#[differentiable]
fn vectors(rate: f64, steps: usize) -> f64 {
    let mut y: Vec<f64> = vec![1.0; 6];
    for _ in 0..steps {
        y = decayed(&decayed(&y, rate), rate);
    }
    y[0]
}

#[differentiable]
fn unfused_iterators(rate: f64, steps: usize) -> f64 {
    let mut y: f64 = rate;
    for _ in 0..steps {
        let terms: [f64; 3] = [y, rate, y * rate];
        let squares = terms.iter().chain(&terms).skip_while(|it| **it < 0.0).map(|it| it * it);
        y = 0.1 * squares.sum::<f64>();
    }
    y
}

#[cfg(feature = "nalgebra")]
#[differentiable]
fn dynamic_vectors(rate: f64, steps: usize) -> f64 {
    let mut y: nalgebra::DVector<f64> = nalgebra::DVector::from_element(6, 1.0);
    for _ in 0..steps {
        y = &y - &y * (1e-7 * rate);
    }
    y[0]
}

macro_rules! row {
    ($simulation:ident) => {
        let peak = |steps: usize| with_peak(|| derivative!(at: 0.3, in: |rate: f64| $simulation(rate, steps))).1;
        println!("| {} | {} |", stringify!($simulation), STEPS.map(peak).map(units::memory).join(" | "));
    };
}

pub fn report() {
    println!("\n| Forward mode's peak | 10^5 steps | 10^6 | 10^7 |\n|---|---|---|---|");
    row!(arrays);
    row!(vectors);
    row!(unfused_iterators);
    #[cfg(feature = "nalgebra")]
    row!(dynamic_vectors);
}
