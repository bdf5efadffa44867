use benchmarks::{gradients, hello::square};
use serde::Deserialize;
use serde_json::Value;

use super::unknown_function;
use crate::Result;
use crate::timing::{Evaluation, Repetition};

pub fn evaluate(function: &str, input: &Value) -> Result<Evaluation> {
    let x = f64::deserialize(input)?;
    let once = Repetition::default();
    match function {
        "square" => Ok(once.time(|| square(x))),
        "double" => Ok(once.time(|| gradients::hello(x))),
        _ => unknown_function(function),
    }
}
