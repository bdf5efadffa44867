//! Repeats an evaluation as often as its input asks.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;

pub struct Evaluation {
    pub output: Value,
    pub durations: Vec<Duration>,
}

/// The default is a single run.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Repetition {
    min_runs: usize,
    min_seconds: f64,
}

impl Repetition {
    pub fn time<T: Into<Value>>(&self, run: impl Fn() -> T) -> Evaluation {
        self.time_then(run, T::into)
    }

    /// Keeps `encode` out of the timings.
    pub fn time_then<T>(&self, run: impl Fn() -> T, encode: impl FnOnce(T) -> Value) -> Evaluation {
        let mut durations = Vec::new();
        let mut total = Duration::ZERO;
        loop {
            let start = Instant::now();
            let output = black_box(black_box(&run)());
            let duration = start.elapsed();
            durations.push(duration);
            total += duration;
            if durations.len() >= self.min_runs && total.as_secs_f64() >= self.min_seconds {
                return Evaluation { output: encode(output), durations };
            }
        }
    }
}
