//! A simulation with a payoff: the Monte Carlo price of an Asian option, by its volatility at each date.

use std::iter::zip;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

const STEP: f64 = 0.02;
const RATE: f64 = 0.03;
const STRIKE: f64 = 0.95;

#[differentiable(wrt(volatilities))]
fn price(volatilities: &[f64], paths: &[Vec<f64>]) -> f64 {
    let mut total = 0.0;
    for shocks in paths {
        let (mut spot, mut sum) = (1.0, 0.0);
        for (sigma, shock) in volatilities.iter().zip(shocks) {
            spot *= ((RATE - 0.5 * sigma * sigma) * STEP + sigma * STEP.sqrt() * shock).exp();
            sum += spot;
        }
        total += f64::max(sum / shocks.len() as f64 - STRIKE, 0.0);
    }
    total / paths.len() as f64
}

/// One path at a time. A date's exponent scales the spots from there on.
fn hand_written(volatilities: &[f64], paths: &[Vec<f64>]) -> Vec<f64> {
    let dates: usize = volatilities.len();
    let (mut gradient, mut spots): (Vec<f64>, Vec<f64>) = (vec![0.0; dates], vec![0.0; dates]);
    let weight: f64 = 1.0 / (dates * paths.len()) as f64;
    for shocks in paths {
        let (mut spot, mut rest): (f64, f64) = (1.0, 0.0);
        for (kept, (sigma, shock)) in zip(&mut spots, zip(volatilities, shocks)) {
            spot *= ((RATE - 0.5 * sigma * sigma) * STEP + sigma * STEP.sqrt() * shock).exp();
            rest += spot;
            *kept = spot;
        }
        if rest / dates as f64 > STRIKE {
            for ((d_sigma, spot), (sigma, shock)) in
                zip(zip(&mut gradient, &spots), zip(volatilities, shocks))
            {
                *d_sigma += weight * rest * (STEP.sqrt() * shock - sigma * STEP);
                rest -= spot;
            }
        }
    }
    gradient
}

pub struct OptionPrice {
    volatilities: Vec<f64>,
    paths: Vec<Vec<f64>>,
}

impl Kernel for OptionPrice {
    const NAME: &str = "option_price";

    fn generate(generator: &mut Generator) -> Self {
        Self {
            volatilities: generator.vector(50, 0.1..0.3),
            paths: generator.matrix(200, 50, -1.7..1.7),
        }
    }

    with_respect_to!(price(volatilities, paths));
}
