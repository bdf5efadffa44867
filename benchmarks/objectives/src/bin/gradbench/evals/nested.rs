//! The two evals that nest one derivative in another.

use objectives::descent::Mode::{self, Forward, Reverse};
use objectives::{particle::steer, saddle::saddle_point};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::unknown_function;
use crate::Result;
use crate::timing::{Evaluation, Repetition};

pub fn particle(function: &str, input: &RawValue) -> Result<Evaluation> {
    #[derive(Deserialize)]
    struct Input {
        w: f64,
    }
    let ((outer, inner), Input { w }) = (modes(function)?, Input::deserialize(input)?);
    Ok(Repetition::deserialize(input)?.time(|| steer(outer, inner, w)))
}

pub fn saddle(function: &str, input: &RawValue) -> Result<Evaluation> {
    #[derive(Deserialize)]
    struct Input {
        start: [f64; 2],
    }
    let ((outer, inner), Input { start }) = (modes(function)?, Input::deserialize(input)?);
    Ok(Repetition::deserialize(input)?.time(|| saddle_point(outer, inner, &start)))
}

fn modes(function: &str) -> Result<(Mode, Mode)> {
    match function {
        "ff" => Ok((Forward, Forward)),
        "fr" => Ok((Forward, Reverse)),
        "rf" => Ok((Reverse, Forward)),
        "rr" => Ok((Reverse, Reverse)),
        _ => unknown_function(function),
    }
}
