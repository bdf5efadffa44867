use objectives::{gradients, lse::log_sum_exp};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::unknown_function;
use crate::timing::{Evaluation, Repetition};
use crate::{Result, sizes};

#[derive(Deserialize)]
struct Input {
    x: Vec<f64>,
}

pub fn evaluate(function: &str, input: &RawValue) -> Result<Evaluation> {
    let Input { x } = Input::deserialize(input)?;
    let repetition = Repetition::deserialize(input)?;
    sizes::at_least("the length of x", x.len(), 1)?;
    match function {
        "primal" => Ok(repetition.time(|| log_sum_exp(&x))),
        "gradient" => Ok(repetition.time(|| gradients::lse(&x))),
        _ => unknown_function(function),
    }
}
