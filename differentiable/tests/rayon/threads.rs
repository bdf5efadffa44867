//! What only a parallel chain does.

use super::{POINT, assert_close, digest, on_threads};
use differentiable::prelude::*;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

/// A type of the user's own, whose method has the name of rayon's and skips an item.
struct Samples(Vec<f64>);

impl Samples {
    fn par_iter(&self) -> rayon::slice::Iter<'_, f64> {
        self.0[1..].par_iter()
    }
}

#[differentiable(wrt(x))]
fn constant_sources(x: &[f64], samples: &Samples, table: &BTreeMap<usize, f64>) -> f64 {
    let first: Vec<f64> = samples.par_iter().rev().map(|sample| sample * x[0]).collect();
    let second: Vec<f64> = table.par_iter().map(|(&i, weight)| weight * x[i] * x[1]).collect();
    let greatest = x.par_iter().map(|x| x * x).reduce(|| 0.0, f64::max);
    digest(&first) + digest(&second) + greatest
}

#[test]
fn a_constant_source_may_be_any_parallel_iterator() {
    let samples = &Samples(vec![9.0, 0.5, 1.5, 2.5]);
    let table = &BTreeMap::from([(0, 2.0), (2, -1.0), (5, 0.5)]);
    on_threads(3, || check_gradient!(at: POINT, in: |x| constant_sources(x, samples, table)));
}

/// The vector that is collected is as long as the temporaries, and gets the cells of one.
#[differentiable]
fn with_temporaries(x: &[f64]) -> f64 {
    let terms: Vec<f64> = (0..40)
        .into_par_iter()
        .map(|i| {
            let temporary = vec![x[i % 2]; 40];
            temporary[i] * temporary[0]
        })
        .collect();
    digest(&terms)
}

#[test]
fn a_piece_may_release_cells() {
    on_threads(2, || check_gradient!(at: &POINT[..2], in: with_temporaries));
}

/// Returns once two threads have called it.
fn meet() {
    static ARRIVED: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());
    let mut arrived = ARRIVED.0.lock().unwrap();
    *arrived += 1;
    ARRIVED.1.notify_all();
    let waited = ARRIVED.1.wait_timeout_while(arrived, Duration::from_secs(60), |n| *n < 2);
    assert!(!waited.unwrap().1.timed_out(), "the pullbacks ran one after the other");
}

#[differentiable]
fn meeting(x: &[f64]) -> f64 {
    x.par_iter().map(|v| with_adjoint(v * v, |_| meet())).sum()
}

#[test]
fn the_pieces_run_back_at_the_same_time() {
    assert_eq!(on_threads(2, || gradient!(at: &[1.0, 3.0][..], in: meeting)), [2.0, 6.0]);
}

#[differentiable]
fn logarithms(x: &[f64]) -> f64 {
    let logarithm = x.par_iter().map(|v| v.abs()).sum::<f64>().ln();
    x.par_iter()
        .map(|v| {
            assert!(*v > 0.0);
            v * logarithm
        })
        .sum()
}

#[test]
fn a_panic_in_a_piece_reaches_the_caller() {
    on_threads(2, || {
        assert!(catch_unwind(|| gradient!(at: &[1.0, -1.0][..], in: logarithms)).is_err());
        assert_close(&gradient!(at: &[0.5, 0.5][..], in: logarithms), &[1.0, 1.0]);
    });
}

#[test]
fn the_start_of_a_reduction_may_win() {
    #[differentiable]
    fn greatest(x: &[f64]) -> f64 {
        x.par_iter().map(|it| -it).reduce(|| x[0], |a, b| a.max(b))
    }
    assert_eq!(gradient!(at: &[1.0, 2.0][..], in: greatest), [1.0, 0.0]);
}
