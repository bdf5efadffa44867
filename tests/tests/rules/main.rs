//! The rules for std, against finite differences.

mod clones;
mod collection;
mod collection_arguments;
mod float;
mod iterator;
#[expect(
    clippy::bind_instead_of_map,
    clippy::obfuscated_if_else,
    clippy::unnecessary_lazy_evaluations,
    clippy::unnecessary_literal_unwrap,
    reason = "these very methods are under test"
)]
mod option;
mod ownership;
#[expect(clippy::needless_range_loop, clippy::useless_vec, reason = "these forms are under test")]
mod slice;
mod vec;

use differentiable::prelude::*;

const POINT: [f64; 6] = [0.73, -1.34, 0.41, 1.92, -0.57, 1.16];

/// Depends on each element in another way, so that a misplaced adjoint shows.
#[differentiable]
fn weigh(values: &[f64]) -> f64 {
    let mut sum = 0.0;
    for (i, value) in values.iter().enumerate() {
        sum += (value + i as f64).sin();
    }
    sum
}
