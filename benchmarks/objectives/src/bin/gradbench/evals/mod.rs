//! For each GradBench module, the translation between its JSON and the objective's arguments.

mod ba;
mod det;
mod gmm;
mod hello;
mod ht;
mod kmeans;
mod llsq;
mod lse;
mod lstm;
mod nested;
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
        "kmeans" => kmeans::evaluate,
        "llsq" => llsq::evaluate,
        "lse" => lse::evaluate,
        "lstm" => lstm::evaluate,
        "ode" => ode::evaluate,
        "odesum" => ode::evaluate_sum,
        "particle" => nested::particle,
        "saddle" => nested::saddle,
        _ => return Err(format!("unknown module `{module}`").into()),
    })
}

fn unknown_function<T>(function: &str) -> Result<T> {
    Err(format!("unknown function `{function}`").into())
}
