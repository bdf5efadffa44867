//! A new vector for each step: the log-likelihood of a hidden Markov model, by its transitions.

use std::iter::zip;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

#[differentiable(wrt(transitions))]
fn log_likelihood(transitions: &[f64], emissions: &[Vec<f64>]) -> f64 {
    let states = emissions[0].len();
    let mut belief = vec![1.0 / states as f64; states];
    let mut total = 0.0;
    for emission in emissions {
        let mut next = vec![0.0; states];
        for i in 0..states {
            for j in 0..states {
                next[j] += belief[i] * transitions[i * states + j];
            }
        }
        for j in 0..states {
            next[j] *= emission[j];
        }
        let evidence: f64 = next.iter().sum();
        total += evidence.ln();
        belief = next.iter().map(|p| p / evidence).collect();
    }
    total
}

/// The forward-backward algorithm.
fn hand_written(transitions: &[f64], emissions: &[Vec<f64>]) -> Vec<f64> {
    let states: usize = emissions[0].len();
    let mut beliefs: Vec<f64> = vec![0.0; (emissions.len() + 1) * states];
    let mut evidences: Vec<f64> = Vec::with_capacity(emissions.len());
    beliefs[..states].fill(1.0 / states as f64);
    for (t, emission) in emissions.iter().enumerate() {
        let (belief, next) = beliefs[t * states..][..2 * states].split_at_mut(states);
        for (p, row) in zip(&*belief, transitions.chunks_exact(states)) {
            zip(&mut *next, row).for_each(|(next, a)| *next += p * a);
        }
        zip(&mut *next, emission).for_each(|(next, e)| *next *= e);
        let evidence: f64 = next.iter().sum();
        next.iter_mut().for_each(|p| *p /= evidence);
        evidences.push(evidence);
    }
    let mut gradient: Vec<f64> = vec![0.0; transitions.len()];
    let (mut backward, mut d_next): (Vec<f64>, Vec<f64>) = (vec![1.0; states], vec![0.0; states]);
    for (t, emission) in emissions.iter().enumerate().rev() {
        zip(&mut d_next, zip(&backward, emission))
            .for_each(|(d, (b, e))| *d = b * e / evidences[t]);
        let rows = zip(gradient.chunks_exact_mut(states), transitions.chunks_exact(states));
        for ((d_row, row), (b, p)) in zip(rows, zip(&mut backward, &beliefs[t * states..])) {
            zip(d_row, &d_next).for_each(|(d_a, d)| *d_a += p * d);
            *b = zip(row, &d_next).map(|(a, d)| a * d).sum();
        }
    }
    gradient
}

pub struct HiddenMarkov {
    transitions: Vec<f64>,
    emissions: Vec<Vec<f64>>,
}

impl Kernel for HiddenMarkov {
    const NAME: &str = "hidden_markov";

    fn generate(generator: &mut Generator) -> Self {
        Self {
            transitions: generator.vector(16 * 16, 0.0..0.125),
            emissions: generator.matrix(300, 16, 0.1..1.0),
        }
    }

    with_respect_to!(log_likelihood(transitions, emissions));
}
