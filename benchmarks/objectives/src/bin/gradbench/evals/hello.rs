use objectives::{gradients, hello::square};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::unknown_function;
use crate::Result;
use crate::timing::{Evaluation, Repetition};

pub fn evaluate(function: &str, input: &RawValue) -> Result<Evaluation> {
    let x = f64::deserialize(input)?;
    let once = Repetition::default();
    match function {
        "square" => Ok(once.time(|| square(x))),
        "double" => Ok(once.time(|| gradients::hello(x))),
        _ => unknown_function(function),
    }
}
