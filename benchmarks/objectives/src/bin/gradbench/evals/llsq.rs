use objectives::{gradients, llsq::squared_error};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::unknown_function;
use crate::timing::{Evaluation, Repetition};
use crate::{Result, sizes};

#[derive(Deserialize)]
struct Input {
    x: Vec<f64>,
    n: usize,
}

pub fn evaluate(function: &str, input: &RawValue) -> Result<Evaluation> {
    let Input { x, n } = Input::deserialize(input)?;
    let repetition = Repetition::deserialize(input)?;
    sizes::at_least("n", n, 2)?;
    match function {
        "primal" => Ok(repetition.time(|| squared_error(&x, n))),
        "gradient" => Ok(repetition.time(|| gradients::llsq(&x, n))),
        _ => unknown_function(function),
    }
}
