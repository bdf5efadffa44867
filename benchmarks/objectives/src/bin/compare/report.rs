//! The results as text.

use harness::{geometric_mean, units};

use crate::race::{Measurements, Race, by_eval};
use crate::tool::Tool;

pub fn heading() {
    row(
        "",
        ["time of", "time of", "over own", "over best", "first tool", "memory of", "memory of"],
    );
    row(
        "",
        ["function", "derivative", "function", "function", "over this", "function", "derivative"],
    );
}

pub fn race(race: &Race, tools: &[Tool]) {
    let note = if race.derivative_is_zero { " (the derivative is zero)" } else { "" };
    println!("{} {}{note}", race.eval, race.size);
    for (index, (tool, result)) in tools.iter().zip(&race.results).enumerate() {
        let Some(Measurements { function, derivative }) = result else {
            println!("  {:20} not defined", tool.name);
            continue;
        };
        row(
            &tool.name,
            [
                units::time(function.seconds),
                units::time(derivative.seconds),
                ratio(Some(derivative.seconds / function.seconds)),
                ratio(race.cost(index)),
                ratio(race.first_over(index)),
                units::memory(function.peak_bytes),
                units::memory(derivative.peak_bytes),
            ],
        );
    }
    race.disagreements.iter().for_each(|disagreement| println!("  WRONG: {disagreement}"));
}

/// The first tool's derivatives over each other tool's.
pub fn means(races: &[Race], tools: &[Tool]) {
    for (index, tool) in tools.iter().enumerate().skip(1) {
        println!("\n{} over {}", tools[0].name, tool.name);
        summarize("time", races, |race| race.first_over(index));
        summarize("memory", races, |race| {
            let peak = |tool: usize| Some(race.results[tool]?.derivative.peak_bytes as f64);
            Some(peak(0)? / peak(index)?)
        });
    }
}

fn summarize(name: &str, races: &[Race], figure: impl Fn(&Race) -> Option<f64>) {
    let means: Vec<f64> =
        by_eval(races, &figure).into_iter().filter_map(|(_, mean)| mean).collect();
    let figures = races.iter().filter_map(|race| Some((figure(race)?, race)));
    if let Some((worst, race)) = figures.max_by(|a, b| a.0.total_cmp(&b.0)) {
        println!(
            "  {name:7} geometric mean of {} evals {:.2}, highest {worst:.2} ({} {})",
            means.len(),
            geometric_mean(&means),
            race.eval,
            race.size
        );
    }
}

fn row(name: &str, cells: [impl std::fmt::Display; 7]) {
    println!("  {name:20}{}", cells.map(|cell| format!(" {cell:>11}")).concat());
}

fn ratio(ratio: Option<f64>) -> String {
    ratio.map_or_else(String::new, |ratio| format!("{ratio:.2}"))
}
