//! A closure that calls `sin`: the misfit of a sum of waves, by their amplitudes and phases.

use std::iter::zip;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

const PITCH: f64 = 0.013;

#[differentiable(wrt(waves))]
fn misfit(waves: &[f64], samples: &[f64]) -> f64 {
    let signal = |time: f64| {
        let mut sum = 0.0;
        for (k, wave) in waves.chunks_exact(2).enumerate() {
            sum += wave[0] * (PITCH * (k + 1) as f64 * time + wave[1]).sin();
        }
        sum
    };
    samples.iter().enumerate().map(|(t, sample)| (signal(t as f64) - sample).powi(2)).sum()
}

fn hand_written(waves: &[f64], samples: &[f64]) -> Vec<f64> {
    let (mut gradient, mut slopes): (Vec<f64>, Vec<f64>) =
        (vec![0.0; waves.len()], vec![0.0; waves.len()]);
    for (t, sample) in samples.iter().enumerate() {
        let mut sum: f64 = 0.0;
        for (k, (wave, slope)) in zip(waves.chunks_exact(2), slopes.chunks_exact_mut(2)).enumerate()
        {
            let (sin, cos): (f64, f64) = (PITCH * (k + 1) as f64 * t as f64 + wave[1]).sin_cos();
            sum += wave[0] * sin;
            slope.copy_from_slice(&[sin, wave[0] * cos]);
        }
        zip(&mut gradient, &slopes).for_each(|(d, slope)| *d += 2.0 * (sum - sample) * slope);
    }
    gradient
}

pub struct Synthesis {
    waves: Vec<f64>,
    samples: Vec<f64>,
}

impl Kernel for Synthesis {
    const NAME: &str = "synthesis";

    fn generate(generator: &mut Generator) -> Self {
        Self { waves: generator.vector(24, -1.0..1.0), samples: generator.vector(400, -1.0..1.0) }
    }

    with_respect_to!(misfit(waves, samples));
}
