//! Repeats an evaluation as often as its input asks.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

pub struct Evaluation {
    pub output: Box<RawValue>,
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
    pub fn time<T: Serialize>(&self, run: impl Fn() -> T) -> Evaluation {
        self.time_then(run, |output| output)
    }

    /// Keeps `encode` out of the timings.
    pub fn time_then<T, E: Serialize>(
        &self,
        run: impl Fn() -> T,
        encode: impl FnOnce(T) -> E,
    ) -> Evaluation {
        let mut durations = Vec::new();
        let mut total = Duration::ZERO;
        loop {
            let start = Instant::now();
            let output = black_box(black_box(&run)());
            let duration = start.elapsed();
            durations.push(duration);
            total += duration;
            if durations.len() >= self.min_runs && total.as_secs_f64() >= self.min_seconds {
                let output = to_raw_value(&encode(output)).expect("JSON can hold numbers");
                return Evaluation { output, durations };
            }
        }
    }
}
