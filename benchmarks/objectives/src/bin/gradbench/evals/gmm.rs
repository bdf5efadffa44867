use objectives::gmm::{Component, ComponentTangentVector, WishartPrior, log_posterior};
use objectives::gradients;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::unknown_function;
use crate::timing::{Evaluation, Repetition};
use crate::{Result, sizes};

#[derive(Deserialize)]
struct Input {
    d: usize,
    k: usize,
    n: usize,
    x: Vec<Vec<f64>>,
    m: u32,
    gamma: f64,
    alpha: Vec<f64>,
    mu: Vec<Vec<f64>>,
    q: Vec<Vec<f64>>,
    l: Vec<Vec<f64>>,
}

#[derive(Serialize)]
struct Output {
    alpha: Vec<f64>,
    mu: Vec<Vec<f64>>,
    q: Vec<Vec<f64>>,
    l: Vec<Vec<f64>>,
}

pub fn evaluate(function: &str, input: &RawValue) -> Result<Evaluation> {
    let repetition = Repetition::deserialize(input)?;
    let input = Input::deserialize(input)?;
    input.check()?;
    let (components, points) = (&input.components(), &input.x);
    let prior = &WishartPrior { extra_freedom: input.m.into(), gamma: input.gamma };
    match function {
        "objective" => Ok(repetition.time(|| log_posterior(components, points, prior))),
        "jacobian" => {
            Ok(repetition.time_then(|| gradients::gmm(components, points, prior), encode))
        }
        _ => unknown_function(function),
    }
}

impl Input {
    fn check(&self) -> Result<()> {
        let Self { d, k, n, .. } = *self;
        sizes::at_least("d", d, 1)?;
        sizes::at_least("k", k, 1)?;
        sizes::matrix("x", &self.x, n, d)?;
        sizes::length("alpha", &self.alpha, k)?;
        sizes::matrix("mu", &self.mu, k, d)?;
        sizes::matrix("q", &self.q, k, d)?;
        sizes::matrix("l", &self.l, k, d * (d - 1) / 2)?;
        if self.gamma <= 0.0 {
            return Err("gamma must be positive".into());
        }
        Ok(())
    }

    fn components(&self) -> Vec<Component> {
        (0..self.k)
            .map(|c| Component {
                log_weight: self.alpha[c],
                mean: self.mu[c].clone(),
                log_diagonal: self.q[c].clone(),
                lower: self.l[c].clone(),
            })
            .collect()
    }
}

fn encode(gradient: Vec<ComponentTangentVector>) -> Output {
    let fields = gradient.into_iter().map(|c| (c.log_weight, c.mean, c.log_diagonal, c.lower));
    let (alpha, mu, q, l) = fields.collect();
    Output { alpha, mu, q, l }
}
