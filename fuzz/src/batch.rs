//! Compiles many programs into one executable, and gives a verdict on each.

use crate::compiler::Compiler;
use crate::program::Program;
use std::io::{Error, Result};
use std::process::Command;
use std::{fmt, fs};

const POINTS: usize = 6;
const LIBRARY: &str = include_str!("../harness/src/library.rs");

/// Without landing pads and forced inlining, a batch compiles in half the time.
const QUICK: &[&str] = &["-Cpanic=abort", "-Cno-prepopulate-passes", "-Ccodegen-units=1"];
const OPTIMISED: &[&str] = &["-Cpanic=abort", "-Copt-level=3", "-Ccodegen-units=1"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// All comparisons held, at one point or more where the gradient is not zero.
    Right,
    /// No point gave a reference that was worth comparing with.
    Skipped,
    /// It does not compile even without the attribute, or its twin does not: the generator's fault.
    Invalid,
    /// It compiles only without the attribute.
    Refused,
    /// A derivative panicked, died or hung where the function itself did not.
    Crashed,
    Wrong,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub outcome: Outcome,
    pub detail: String,
}

impl Verdict {
    pub fn is_failure(&self) -> bool {
        self.outcome > Outcome::Skipped
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}: {}", self.outcome, self.detail)
    }
}

pub struct Judge {
    compiler: Compiler,
    flags: &'static [&'static str],
}

impl Judge {
    pub fn new(optimised: bool) -> Result<Judge> {
        let compiler = Compiler::new("programs")?;
        let library = Program::parse(LIBRARY).map_err(Error::other)?.twin();
        let library = format!("{library} use fuzz_harness::dual::*;");
        fs::write(compiler.path("twin_library.rs"), library)?;
        if let Some(error) = compiler.errors(&main_source(&[]), QUICK)?.into_iter().next() {
            return Err(Error::other(format!("even an empty batch does not compile: {error}")));
        }
        Ok(Judge { compiler, flags: if optimised { OPTIMISED } else { QUICK } })
    }

    pub fn verdicts(&self, programs: &[Program]) -> Result<Vec<Verdict>> {
        self.write(programs)?;
        let mut verdicts = Vec::new();
        self.settle((0..programs.len()).collect(), &mut verdicts)?;
        verdicts.sort_by_key(|(number, _)| *number);
        Ok(verdicts.into_iter().map(|(_, verdict)| verdict).collect())
    }

    /// The errors that the programs have without the attribute, or their twins. This is quick.
    pub fn own_errors(&self, programs: &[Program]) -> Result<Vec<String>> {
        self.write(programs)?;
        self.vet(0..programs.len())
    }

    fn vet(&self, numbers: impl IntoIterator<Item = usize>) -> Result<Vec<String>> {
        let modules = numbers.into_iter().map(|n| format!("mod plain_{n}; mod twin_{n};"));
        let source = format!("mod twin_library; {}", modules.collect::<String>());
        self.compiler.errors(&source, &["--crate-type=lib", "--emit=metadata"])
    }

    fn write(&self, programs: &[Program]) -> Result<()> {
        for (number, program) in programs.iter().enumerate() {
            let annotated = "use {differentiable::prelude::*, fuzz_harness::library::*};";
            let twin = "use {crate::twin_library::*, fuzz_harness::dual::*};";
            for (form, source, imports) in [
                ("program", program, annotated),
                ("plain", &program.plain(), annotated),
                ("twin", &program.twin(), twin),
            ] {
                let file = self.compiler.path(&format!("{form}_{number}.rs"));
                fs::write(file, format!("{source}{imports}"))?;
            }
        }
        Ok(())
    }

    /// Errors that name a program's file are put down to it. Any other error is found by bisection.
    fn settle(&self, mut batch: Vec<usize>, verdicts: &mut Vec<(usize, Verdict)>) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let errors = self.compiler.errors(&main_source(&batch), self.flags)?;
        if errors.is_empty() {
            for (position, &number) in batch.iter().enumerate() {
                verdicts.push((number, self.run(position)?));
            }
            return Ok(());
        }
        let mut innocent = Vec::new();
        for &number in &batch {
            let files = [format!("program_{number}.rs"), format!("twin_{number}.rs")];
            let named = errors.iter().find(|error| files.iter().any(|file| error.contains(file)));
            match named.or(errors.first().filter(|_| batch.len() == 1)) {
                Some(error) => verdicts.push((number, self.blame(number, error)?)),
                None => innocent.push(number),
            }
        }
        if innocent.len() == batch.len() {
            innocent = batch.split_off(batch.len() / 2);
            self.settle(batch, verdicts)?;
        }
        self.settle(innocent, verdicts)
    }

    fn blame(&self, number: usize, error: &str) -> Result<Verdict> {
        Ok(match self.vet([number])?.into_iter().next() {
            Some(detail) => Verdict { outcome: Outcome::Invalid, detail },
            None => Verdict { outcome: Outcome::Refused, detail: error.to_owned() },
        })
    }

    /// Each point has a process of its own, so that a crash harms no other.
    fn run(&self, position: usize) -> Result<Verdict> {
        let mut verdict = Verdict { outcome: Outcome::Skipped, detail: String::new() };
        for point in 0..POINTS {
            let output = Command::new(self.compiler.path("main"))
                .args([position.to_string(), point.to_string()])
                .env("RUST_BACKTRACE", "0")
                .output()?;
            let printed = String::from_utf8_lossy(&output.stdout);
            let last = printed.lines().last().unwrap_or_default();
            match last.split_once(": ").unwrap_or((last, "")) {
                ("right", _) => {
                    verdict = Verdict { outcome: Outcome::Right, detail: String::new() }
                }
                ("skipped", _) if verdict.outcome == Outcome::Right => {}
                ("skipped", reason) => verdict.detail = reason.to_owned(),
                ("wrong", detail) => {
                    return Ok(Verdict { outcome: Outcome::Wrong, detail: detail.to_owned() });
                }
                _ => {
                    let message = String::from_utf8_lossy(&output.stderr);
                    let detail = format!("{}\nat point {point}{message}", output.status);
                    return Ok(Verdict { outcome: Outcome::Crashed, detail });
                }
            }
        }
        Ok(verdict)
    }
}

fn main_source(batch: &[usize]) -> String {
    let each = |line: fn(&usize) -> String| batch.iter().map(line).collect::<String>();
    let modules = each(|n| format!("mod program_{n};\nmod twin_{n};\n"));
    let subjects = each(|n| format!("subject!(program_{n}::program, twin_{n}::program),\n"));
    format!(
        "use {{differentiable::prelude::*, fuzz_harness::subject}};
        mod twin_library;
        {modules}
        static SUBJECTS: &[fuzz_harness::check::Subject] = &[{subjects}];
        fn main() {{ fuzz_harness::check::main(SUBJECTS) }}"
    )
}
