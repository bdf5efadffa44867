//! Checks the programs of a range of seeds.

use crate::batch::{Judge, Outcome};
use crate::generate;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Result;
use std::ops::Range;

/// The judge gets this many programs at once, so that it can fill a batch with each kind.
const ROUND: usize = 200;

#[derive(Default)]
pub struct Tally {
    pub outcomes: BTreeMap<Outcome, usize>,
    pub failed_seeds: Vec<u64>,
    /// The seeds that were rightly refused, by the first line of the message.
    pub refusals: BTreeMap<String, Vec<u64>>,
    statements: usize,
    lines: usize,
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let programs = self.outcomes.values().sum::<usize>().max(1) as f64;
        let (statements, lines) = (self.statements as f64 / programs, self.lines as f64 / programs);
        write!(
            formatter,
            "{:?}, mean size {statements:.1} statements in {lines:.1} lines",
            self.outcomes
        )
    }
}

/// Batches take turns with all optimisations, none, and a random half of them.
fn passes(batch: u64) -> u32 {
    match batch % 3 {
        0 => u32::MAX,
        1 => 0,
        _ => BuildHasherDefault::<DefaultHasher>::new().hash_one(batch) as u32,
    }
}

/// Prints each failure with its seed, and after each round the seeds that are done.
pub fn run(judge: &Judge, seeds: Range<u64>) -> Result<Tally> {
    let (mut tally, mut batches) = (Tally::default(), seeds.start..);
    for first in seeds.clone().step_by(ROUND) {
        let round = first..seeds.end.min(first.saturating_add(ROUND as u64));
        let programs: Vec<_> = round.clone().map(generate::program).collect();
        for ((seed, program), verdict) in round
            .clone()
            .zip(&programs)
            .zip(judge.verdicts_with(&programs, || batches.next().map_or(0, passes))?)
        {
            *tally.outcomes.entry(verdict.outcome).or_default() += 1;
            tally.statements += program.statements();
            tally.lines += program.to_string().lines().count();
            if verdict.outcome == Outcome::RightlyRefused {
                let message: &str = verdict.detail.lines().next().unwrap_or_default();
                tally.refusals.entry(message.to_owned()).or_default().push(seed);
            }
            if verdict.is_failure() {
                println!("\n// Seed {seed}\n{program}\n{verdict}\n");
                tally.failed_seeds.push(seed);
            }
        }
        println!("{}..{}: {tally}", seeds.start, round.end);
    }
    Ok(tally)
}
