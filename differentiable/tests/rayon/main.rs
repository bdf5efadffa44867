//! Parallel iterators, in both modes and on pools of several sizes.
#![cfg(feature = "rayon")]

mod spellings;
mod threads;

use differentiable::prelude::*;

const POINT: &[f64] = &[0.7, -1.1, 0.4, 1.9, -0.3, 1.2, 0.8];

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-12 * b.abs().max(1.0);
    let all_close = found.len() == expected.len() && found.iter().zip(expected).all(close);
    assert!(all_close, "{found:?} is not {expected:?}");
}

/// A number in which each element has a weight of its own.
#[differentiable]
fn digest(x: &[f64]) -> f64 {
    x.iter().enumerate().map(|(i, x)| (x * (0.3 + 0.1 * i as f64)).sin()).sum()
}
