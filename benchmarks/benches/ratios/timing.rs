//! Best-of-N timing, interleaved so that a noisy moment affects both sides alike.

use std::time::{Duration, Instant};

const SHORTEST_BATCH: Duration = Duration::from_millis(2);
const BUDGET: Duration = Duration::from_millis(1500);
const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 100;

/// The shortest time that one call of each took.
pub fn best_seconds(runs: [&dyn Fn(); 2]) -> [f64; 2] {
    let start = Instant::now();
    let batch_sizes = runs.map(batch_size);
    let mut best = [f64::INFINITY; 2];
    for round in 1..=MAX_ROUNDS {
        for ((run, calls), best) in runs.into_iter().zip(batch_sizes).zip(&mut best) {
            *best = best.min(time_batch(run, calls).as_secs_f64() / f64::from(calls));
        }
        if round >= MIN_ROUNDS && start.elapsed() >= BUDGET {
            break;
        }
    }
    best
}

/// Enough calls for the cost of reading the clock not to matter.
fn batch_size(run: &dyn Fn()) -> u32 {
    let mut calls = 1;
    while time_batch(run, calls) < SHORTEST_BATCH {
        calls *= 2;
    }
    calls
}

fn time_batch(run: &dyn Fn(), calls: u32) -> Duration {
    let start = Instant::now();
    for _ in 0..calls {
        run();
    }
    start.elapsed()
}
