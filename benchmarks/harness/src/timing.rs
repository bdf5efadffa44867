//! Best-of-N timing, interleaved so that a noisy moment affects all sides alike.

use std::time::{Duration, Instant};

use crate::Run;

const SHORTEST_BATCH: Duration = Duration::from_millis(2);
const BUDGET: Duration = Duration::from_millis(1500);
const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 100;

/// The shortest time that one call of each took.
pub fn best_seconds(runs: &[Run]) -> Vec<f64> {
    let batch_sizes: Vec<u32> = runs.iter().map(batch_size).collect();
    let mut best = vec![f64::INFINITY; runs.len()];
    let start = Instant::now();
    for round in 1..=MAX_ROUNDS {
        for ((run, &calls), best) in runs.iter().zip(&batch_sizes).zip(&mut best) {
            *best = best.min(time_batch(run, calls).as_secs_f64() / f64::from(calls));
        }
        if round >= MIN_ROUNDS && start.elapsed() >= BUDGET {
            break;
        }
    }
    best
}

/// Enough calls for the cost of reading the clock not to matter.
fn batch_size(run: &Run) -> u32 {
    let mut calls = 1;
    while time_batch(run, calls) < SHORTEST_BATCH {
        calls *= 2;
    }
    calls
}

fn time_batch(run: &Run, calls: u32) -> Duration {
    let start = Instant::now();
    for _ in 0..calls {
        run();
    }
    start.elapsed()
}
