//! Runs GradBench tools in turn on the same inputs, and compares their answers, times and memory.

mod agreement;
mod cases;
mod chart;
mod memory;
mod race;
mod report;
mod tool;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use race::Effort;
use tool::Tool;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Compares tools that speak the GradBench protocol. The others are held against the first.
#[derive(Parser)]
struct Arguments {
    /// A name, and the shell command that starts the tool
    #[arg(value_name = "NAME=COMMAND", required = true)]
    tools: Vec<Tool>,
    /// Run only these evals
    #[arg(long, value_delimiter = ',', value_parser = cases::EVALS)]
    evals: Vec<String>,
    #[command(flatten)]
    effort: Effort,
    /// Write an SVG chart of the derivatives' times
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

fn main() -> ExitCode {
    let outcome = match memory::watched_command() {
        Some(command) => memory::watch(&command),
        None => compare(Arguments::parse()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn compare(Arguments { tools, evals, effort, chart }: Arguments) -> Result<()> {
    let mut races = Vec::new();
    report::heading();
    for case in cases::all() {
        if evals.is_empty() || evals.iter().any(|eval| eval == case.eval) {
            let race = race::run(case, &tools, &effort)?;
            report::race(&race, &tools);
            races.push(race);
        }
    }
    report::means(&races, &tools);
    if races.iter().any(|race| !race.disagreements.is_empty()) {
        return Err("the tools' answers disagree".into());
    }
    if let Some(path) = chart {
        std::fs::write(&path, chart::svg(&races, &tools))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(())
}
