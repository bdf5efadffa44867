//! Checks the programs of a range of seeds.

use crate::batch::{Judge, Outcome};
use crate::generate;
use std::collections::BTreeMap;
use std::fmt;
use std::io::Result;
use std::ops::Range;

/// Larger batches share more compiled code, and lose more work to a program that is refused.
const BATCH: usize = 40;

#[derive(Default)]
pub struct Tally {
    pub outcomes: BTreeMap<Outcome, usize>,
    pub failed_seeds: Vec<u64>,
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

/// Prints each failure with its seed, and after each batch the seeds that are done.
pub fn run(judge: &Judge, seeds: Range<u64>) -> Result<Tally> {
    let mut tally = Tally::default();
    for first in seeds.clone().step_by(BATCH) {
        let batch = first..seeds.end.min(first.saturating_add(BATCH as u64));
        let programs: Vec<_> = batch.clone().map(generate::program).collect();
        for ((seed, program), verdict) in
            batch.clone().zip(&programs).zip(judge.verdicts(&programs)?)
        {
            *tally.outcomes.entry(verdict.outcome).or_default() += 1;
            tally.statements += program.statements();
            tally.lines += program.to_string().lines().count();
            if verdict.is_failure() {
                println!("\n// Seed {seed}\n{program}\n{verdict}\n");
                tally.failed_seeds.push(seed);
            }
        }
        println!("{}..{}: {tally}", seeds.start, batch.end);
    }
    Ok(tally)
}
