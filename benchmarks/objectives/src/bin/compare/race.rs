//! Measures every tool on one case.

use harness::geometric_mean;
use serde_json::Value;

use crate::Result;
use crate::agreement::{agree, magnitude};
use crate::cases::Case;
use crate::tool::Tool;

#[derive(clap::Args)]
pub struct Effort {
    /// How many turns each tool gets
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// How long an evaluation repeats in each turn
    #[arg(long, default_value_t = 200)]
    milliseconds: u32,
}

pub struct Race {
    pub eval: &'static str,
    pub size: String,
    /// One for each tool. A tool that does not define the eval has none.
    pub results: Vec<Option<Measurements>>,
    pub disagreements: Vec<String>,
    /// Agreement on such a derivative says little.
    pub derivative_is_zero: bool,
}

#[derive(Clone, Copy)]
pub struct Measurements {
    pub function: Measurement,
    pub derivative: Measurement,
}

#[derive(Clone, Copy)]
pub struct Measurement {
    pub seconds: f64,
    pub peak_bytes: usize,
}

impl Race {
    /// The time of a tool's derivative over that of the fastest function of any tool.
    pub fn cost(&self, tool: usize) -> Option<f64> {
        let functions = self.results.iter().flatten().map(|result| result.function.seconds);
        Some(self.results[tool]?.derivative.seconds / functions.reduce(f64::min)?)
    }

    /// The time of the first tool's derivative over that of another's.
    pub fn first_over(&self, tool: usize) -> Option<f64> {
        Some(self.cost(0)? / self.cost(tool)?)
    }
}

/// For each eval, the geometric mean of a figure over its sizes, so that all evals weigh the same.
pub fn by_eval(
    races: &[Race],
    figure: impl Fn(&Race) -> Option<f64>,
) -> Vec<(&'static str, Option<f64>)> {
    let mean = |sizes: &[Race]| {
        sizes.iter().map(&figure).collect::<Option<Vec<_>>>().as_deref().map(geometric_mean)
    };
    races.chunk_by(|a, b| a.eval == b.eval).map(|sizes| (sizes[0].eval, mean(sizes))).collect()
}

pub fn run(case: Case, tools: &[Tool], effort: &Effort) -> Result<Race> {
    let [functions, derivatives] = case.functions.map(|name| measure(&case, name, tools, effort));
    let (functions, derivatives) = (functions?, derivatives?);

    let mut disagreements = Vec::new();
    for (name, outcomes) in case.functions.into_iter().zip([&functions, &derivatives]) {
        let mut outputs = tools.iter().zip(outcomes).filter_map(|(t, o)| Some((t, &o.as_ref()?.0)));
        if let Some((first, expected)) = outputs.next() {
            disagreements.extend(
                outputs.filter(|(_, output)| !agree(output, expected)).map(|(tool, _)| {
                    format!("{} and {} disagree on {name}", first.name, tool.name)
                }),
            );
        }
    }
    let derivative_is_zero =
        derivatives.iter().flatten().any(|(output, _)| magnitude(output) == 0.0);
    let results = functions.into_iter().zip(derivatives).map(|(function, derivative)| {
        Some(Measurements { function: function?.1, derivative: derivative?.1 })
    });
    Ok(Race {
        eval: case.eval,
        size: case.size,
        results: results.collect(),
        disagreements,
        derivative_is_zero,
    })
}

/// Each tool's output and measurement.
fn measure(
    case: &Case,
    function: &str,
    tools: &[Tool],
    effort: &Effort,
) -> Result<Vec<Option<(Value, Measurement)>>> {
    // The memory is that of a single run, so that neither a leak nor the list of timings counts.
    let (once, repeated) =
        (case.input(1, 0.0), case.input(2, f64::from(effort.milliseconds) / 1e3));
    let mut outcomes = Vec::new();
    for tool in tools {
        outcomes.push(tool.evaluate(case.eval, function, &once)?.map(|first| {
            (first.output, Measurement { seconds: first.seconds, peak_bytes: first.peak_bytes })
        }));
    }
    for _ in 0..effort.rounds {
        for (tool, outcome) in tools.iter().zip(&mut outcomes) {
            if let Some((_, best)) = outcome
                && let Some(turn) = tool.evaluate(case.eval, function, &repeated)?
            {
                best.seconds = best.seconds.min(turn.seconds);
            }
        }
    }
    Ok(outcomes)
}
