//! What the benchmarks share: inputs, timing and tables.

mod generator;
mod options;
mod table;
mod timing;
pub mod units;

pub use generator::Generator;
pub use options::Options;
pub use table::{Run, Table, run};
pub use timing::best_seconds;

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
