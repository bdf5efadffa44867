use objectives::{gradients, ode::solve};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::unknown_function;
use crate::timing::{Evaluation, Repetition};
use crate::{Result, sizes};

#[derive(Deserialize)]
struct Input {
    x: Vec<f64>,
    s: usize,
}

pub fn evaluate(function: &str, input: &RawValue) -> Result<Evaluation> {
    evaluate_with(gradients::ode, function, input)
}

pub fn evaluate_sum(function: &str, input: &RawValue) -> Result<Evaluation> {
    evaluate_with(gradients::odesum, function, input)
}

fn evaluate_with(
    gradient: fn(&[f64], usize) -> Vec<f64>,
    function: &str,
    input: &RawValue,
) -> Result<Evaluation> {
    let Input { x, s } = Input::deserialize(input)?;
    let repetition = Repetition::deserialize(input)?;
    sizes::at_least("the length of x", x.len(), 1)?;
    sizes::at_least("s", s, 1)?;
    match function {
        "primal" => Ok(repetition.time(|| solve(&x, s))),
        "gradient" => Ok(repetition.time(|| gradient(&x, s))),
        _ => unknown_function(function),
    }
}
