//! A long simulation, recorded and checkpointed.

use std::hint::black_box;
use std::time::Instant;

use differentiable::prelude::*;
use harness::{Generator, units};

use crate::memory::with_peak;

const STEPS: usize = 100_000;
const STATE: usize = 1_000;
const ROUNDS: usize = 3;
const TIME_STEP: f64 = 1e-5;

/// Diffusion with a cubic reaction, updated in place.
#[differentiable]
fn step(u: &mut [f64]) {
    for i in 1..u.len() - 1 {
        u[i] += TIME_STEP * (u[i - 1] - u[i] + u[i + 1] - u[i] * u[i] * u[i]);
    }
}

#[differentiable]
fn recorded(initial: &[f64]) -> f64 {
    let mut u = initial.to_vec();
    for _ in 0..STEPS {
        step(&mut u);
    }
    u.iter().map(|u| u * u).sum()
}

#[differentiable]
fn checkpointed(initial: &[f64]) -> f64 {
    let mut u = initial.to_vec();
    checkpoint!(for _ in 0..STEPS {
        step(&mut u);
    });
    u.iter().map(|u| u * u).sum()
}

pub fn report() {
    let initial = Generator::default().vector(STATE, -1.0..1.0);
    let gradients = [
        |u: &[f64]| gradient!(at: u, in: recorded),
        |u: &[f64]| gradient!(at: u, in: checkpointed),
    ];

    let (mut seconds, mut bytes) = ([f64::INFINITY; 2], [0; 2]);
    for _ in 0..ROUNDS {
        let answers = [0, 1].map(|i| {
            let start = Instant::now();
            let (answer, peak) = with_peak(|| gradients[i](black_box(&initial)));
            (seconds[i], bytes[i]) = (seconds[i].min(start.elapsed().as_secs_f64()), peak);
            answer
        });
        let agree = answers[0].iter().zip(&answers[1]).all(|(a, b)| (a - b).abs() < 1e-10);
        assert!(agree, "the checkpoint changed the gradient");
    }

    let title = format!("{STEPS} steps of {STATE} values");
    println!("\n{title:30} {:>12} {:>12} {:>8}", "recorded", "checkpointed", "ratio");
    let row = |name: &str, [first, second]: [String; 2], ratio: f64| {
        println!("{name:30} {first:>12} {second:>12} {ratio:8.3}");
    };
    row("time", seconds.map(units::time), seconds[1] / seconds[0]);
    row("memory", bytes.map(units::memory), bytes[1] as f64 / bytes[0] as f64);
}
