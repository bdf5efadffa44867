//! For each GradBench module, the translation between its JSON and the objective's arguments.

mod ba;
mod det;
mod gmm;
mod hello;
mod ht;
mod llsq;
mod lse;
mod lstm;
mod ode;

use serde_json::value::RawValue;

use crate::Result;
use crate::timing::Evaluation;

type Eval = fn(function: &str, input: &RawValue) -> Result<Evaluation>;

pub fn find(module: &str) -> Result<Eval> {
    Ok(match module {
        "ba" => ba::evaluate,
        "det" => det::evaluate,
        "gmm" => gmm::evaluate,
        "hello" => hello::evaluate,
        "ht" => ht::evaluate,
        "llsq" => llsq::evaluate,
        "lse" => lse::evaluate,
        "lstm" => lstm::evaluate,
        "ode" => ode::evaluate,
        _ => return Err(format!("unknown module `{module}`").into()),
    })
}

fn unknown_function(function: &str) -> Result<Evaluation> {
    Err(format!("unknown function `{function}`").into())
}
