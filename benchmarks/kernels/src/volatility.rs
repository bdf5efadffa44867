//! A recurrence with a logarithm: the likelihood of a GARCH(1, 1) model, by its three parameters.

use std::iter::zip;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

#[differentiable(wrt(parameters))]
fn deviance(parameters: &[f64], returns: &[f64]) -> f64 {
    let (omega, alpha, beta) = (parameters[0], parameters[1], parameters[2]);
    let (mut variance, mut total) = (1.0_f64, 0.0);
    for r in returns {
        total += variance.ln() + r * r / variance;
        variance = omega + alpha * r * r + beta * variance;
    }
    total
}

/// With so few parameters, the variance's own gradient is carried forward.
fn hand_written(parameters: &[f64], returns: &[f64]) -> Vec<f64> {
    let (omega, alpha, beta): (f64, f64, f64) = (parameters[0], parameters[1], parameters[2]);
    let (mut variance, mut slopes, mut gradient): (f64, [f64; 3], [f64; 3]) =
        (1.0, [0.0; 3], [0.0; 3]);
    for r in returns {
        let d_variance: f64 = (1.0 - r * r / variance) / variance;
        for ((sum, slope), own) in zip(zip(&mut gradient, &mut slopes), [1.0, r * r, variance]) {
            *sum += d_variance * *slope;
            *slope = own + beta * *slope;
        }
        variance = omega + alpha * r * r + beta * variance;
    }
    gradient.into()
}

pub struct Volatility {
    parameters: Vec<f64>,
    returns: Vec<f64>,
}

impl Kernel for Volatility {
    const NAME: &str = "volatility";

    fn generate(generator: &mut Generator) -> Self {
        Self { parameters: vec![0.1, 0.15, 0.8], returns: generator.vector(5000, -2.0..2.0) }
    }

    with_respect_to!(deviance(parameters, returns));
}
