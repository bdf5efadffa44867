use objectives::{det::determinant, gradients};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::unknown_function;
use crate::timing::{Evaluation, Repetition};
use crate::{Result, sizes};

#[derive(Deserialize)]
struct Input {
    #[serde(rename = "A")]
    matrix: Vec<f64>,
    ell: usize,
}

pub fn evaluate(function: &str, input: &RawValue) -> Result<Evaluation> {
    let Input { matrix, ell } = Input::deserialize(input)?;
    let repetition = Repetition::deserialize(input)?;
    sizes::length("A", &matrix, ell.checked_mul(ell).ok_or("ell is too large")?)?;
    match function {
        "primal" => Ok(repetition.time(|| determinant(&matrix, ell))),
        "gradient" => Ok(repetition.time(|| gradients::det(&matrix, ell))),
        _ => unknown_function(function),
    }
}
