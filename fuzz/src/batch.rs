//! Compiles many programs into one executable, and gives a verdict on each.

use crate::compiler::{Compiler, DIED, PASSES};
use crate::program::{MAY_BE_REFUSED, MAY_PANIC, PRECISIONS, Program};
use std::io::{Error, Result};
use std::process::Command;
use std::{fmt, fs};

const POINTS: usize = 6;
const LIBRARIES: [(&str, &str); 2] = [
    ("library", include_str!("../harness/src/library.rs")),
    ("hostile", include_str!("../harness/src/hostile.rs")),
];
/// Larger batches share more compiled code, and lose more work to a program that is refused.
const LARGEST_BATCH: usize = 50;

/// Without forced inlining, and without landing pads where nothing panics, a batch compiles in half
/// the time.
const QUICK: &[&str] = &["-Cno-prepopulate-passes", "-Ccodegen-units=1"];
const OPTIMISED: &[&str] = &["-Copt-level=3", "-Ccodegen-units=1"];

/// A panic with one of these in its message is the library's refusal at run time.
const REFUSALS: &[&str] = &["cannot differentiate", "has no derivative", "`size_hint`"];
/// An error with one of these is never a refusal.
const BREAKDOWNS: &[&str] = &[DIED, "panicked", "internal compiler error"];
/// The exit code that valgrind is told to give.
const MEMORY_ERROR: i32 = 97;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// All comparisons held, at one point or more where the gradient is not zero.
    Right,
    /// No point gave a reference that was worth comparing with.
    Skipped,
    /// It says that it may be refused, and was: by a compile error, or by the library's own panic.
    RightlyRefused,
    /// It does not compile even without the attribute, or its twin does not: the generator's fault.
    Invalid,
    /// It compiles only without the attribute.
    Refused,
    /// A derivative panicked, died or hung where the function itself did not.
    Crashed,
    /// Valgrind found one.
    MemoryError,
    Wrong,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub outcome: Outcome,
    pub detail: String,
}

impl Verdict {
    pub fn is_failure(&self) -> bool {
        self.outcome > Outcome::RightlyRefused
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}: {}", self.outcome, self.detail)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub optimised: bool,
    pub valgrind: bool,
}

pub struct Judge {
    compiler: Compiler,
    options: Options,
}

/// A program, and the number in the names of its files.
type Entry<'p> = (usize, &'p Program);

impl Judge {
    pub fn new(options: Options) -> Result<Judge> {
        let compiler = Compiler::new("programs")?;
        let mut twins: String = String::new();
        for (precision, float) in PRECISIONS.into_iter().zip(["f64", "f32"]) {
            for (name, source) in LIBRARIES {
                let library =
                    Program::parse(&source.replace("f64", float)).map_err(Error::other)?;
                let import: String = format!("use fuzz_harness::{precision}::dual::*;");
                twins += &format!("pub mod {precision}_{name} {{\n{}{import} }}", library.twin());
            }
        }
        fs::write(compiler.path("twins.rs"), twins)?;
        if let Some(error) = compiler.errors(&main_source(&[]), QUICK)?.into_iter().next() {
            return Err(Error::other(format!("even an empty batch does not compile: {error}")));
        }
        Ok(Judge { compiler, options })
    }

    pub fn verdicts(&self, programs: &[Program]) -> Result<Vec<Verdict>> {
        self.verdicts_with(programs, || u32::MAX)
    }

    /// `passes` chooses the optimisations of each batch.
    pub fn verdicts_with(
        &self,
        programs: &[Program],
        mut passes: impl FnMut() -> u32,
    ) -> Result<Vec<Verdict>> {
        self.write(programs)?;
        // Unwinding and refusals make a whole batch slower, and one precision shares more code.
        let kind = |(_, program): &Entry| {
            [MAY_PANIC, MAY_BE_REFUSED].iter().position(|it| program.says(it))
        };
        let mut entries: Vec<Entry> = programs.iter().enumerate().collect();
        entries.sort_by_cached_key(|entry| (kind(entry), entry.1.precision()));
        let mut verdicts = Vec::new();
        for alike in entries.chunk_by(|a, b| kind(a) == kind(b)) {
            for batch in alike.chunks(alike.len().div_ceil(alike.len().div_ceil(LARGEST_BATCH))) {
                let first: usize = verdicts.len();
                self.compiler.passes.set(passes());
                self.settle(batch.to_vec(), &mut verdicts)?;
                for (_, verdict) in verdicts[first..].iter_mut().filter(|(_, it)| it.is_failure()) {
                    verdict.detail += &format!("\nwith {PASSES}={}", self.compiler.chosen_passes());
                }
            }
        }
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
        let source = format!("mod twins; {}", modules.collect::<String>());
        self.compiler.errors(&source, &["--crate-type=lib", "--emit=metadata"])
    }

    fn write(&self, programs: &[Program]) -> Result<()> {
        for (number, program) in programs.iter().enumerate() {
            let precision: &str = program.precision();
            let annotated: &str = &format!(
                "use differentiable::prelude::*; use fuzz_harness::{precision}::{{hostile::*, library::*}};"
            );
            let twin: &str = &format!(
                "use crate::twins::{{{precision}_hostile::*, {precision}_library::*}}; \
                 use fuzz_harness::{precision}::dual::*;"
            );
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
    fn settle(&self, mut batch: Vec<Entry>, verdicts: &mut Vec<(usize, Verdict)>) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let mut flags: Vec<&str> = if self.options.optimised { OPTIMISED } else { QUICK }.to_vec();
        if !batch.iter().any(|(_, program)| program.says(MAY_PANIC)) {
            flags.push("-Cpanic=abort");
        }
        let errors = self.compiler.errors(&main_source(&batch), &flags)?;
        if errors.is_empty() {
            for (position, &(number, program)) in batch.iter().enumerate() {
                verdicts.push((number, self.run(position, program)?));
            }
            return Ok(());
        }
        let mut innocent = Vec::new();
        for &entry @ (number, _) in &batch {
            let files = [format!("program_{number}.rs"), format!("twin_{number}.rs")];
            let named = errors.iter().find(|error| files.iter().any(|file| error.contains(file)));
            match named.or(errors.first().filter(|_| batch.len() == 1)) {
                Some(error) => verdicts.push((number, self.blame(entry, error)?)),
                None => innocent.push(entry),
            }
        }
        if innocent.len() == batch.len() {
            innocent = batch.split_off(batch.len() / 2);
            self.settle(batch, verdicts)?;
        }
        self.settle(innocent, verdicts)
    }

    fn blame(&self, (number, program): Entry, error: &str) -> Result<Verdict> {
        if let Some(detail) = self.vet([number])?.into_iter().next() {
            return Ok(Verdict { outcome: Outcome::Invalid, detail });
        }
        // A constant's assertion is how the library refuses what only a build can find.
        let text: String = error.replace("evaluation panicked: cannot differentiate", "");
        let is_allowed: bool =
            program.says(MAY_BE_REFUSED) && !BREAKDOWNS.iter().any(|words| text.contains(words));
        let outcome: Outcome = if is_allowed { Outcome::RightlyRefused } else { Outcome::Refused };
        Ok(Verdict { outcome, detail: error.to_owned() })
    }

    /// The command that checks the program at this position of the batch, at one point.
    fn command(&self, position: usize, point: usize) -> Command {
        let (mut command, mut seconds) = (Command::new(self.compiler.path("main")), 20);
        if self.options.valgrind {
            (command, seconds) = (Command::new("valgrind"), 200);
            command.args(["--quiet", "--exit-on-first-error=yes", "--leak-check=no"]);
            command.arg(format!("--error-exitcode={MEMORY_ERROR}")).arg(self.compiler.path("main"));
        }
        command
            .args([position, point, seconds].map(|it| it.to_string()))
            .env("RUST_BACKTRACE", "0");
        command
    }

    /// Each point has a process of its own, so that a crash harms no other.
    fn run(&self, position: usize, program: &Program) -> Result<Verdict> {
        let mut verdict = Verdict { outcome: Outcome::Skipped, detail: String::new() };
        // Valgrind takes a second to start, so it gets one short point and the long one.
        let first: usize = if self.options.valgrind { POINTS - 2 } else { 0 };
        for point in first..POINTS {
            let output = self.command(position, point).output()?;
            let printed = String::from_utf8_lossy(&output.stdout);
            let message = String::from_utf8_lossy(&output.stderr);
            if output.status.code() == Some(MEMORY_ERROR) {
                let detail: String = format!("valgrind reports\nat point {point}\n{message}");
                return Ok(Verdict { outcome: Outcome::MemoryError, detail });
            }
            let refusal = message.lines().find(|line| REFUSALS.iter().any(|it| line.contains(it)));
            if let Some(refusal) = refusal.filter(|_| program.says(MAY_BE_REFUSED)) {
                return Ok(Verdict {
                    outcome: Outcome::RightlyRefused,
                    detail: refusal.to_owned(),
                });
            }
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
                    let detail = format!("{}\nat point {point}{message}", output.status);
                    return Ok(Verdict { outcome: Outcome::Crashed, detail });
                }
            }
        }
        Ok(verdict)
    }
}

fn main_source(batch: &[Entry]) -> String {
    let each = |line: fn(&Entry) -> String| batch.iter().map(line).collect::<String>();
    let modules = each(|(n, _)| format!("mod program_{n};\nmod twin_{n};\n"));
    let checks = each(|(n, program)| {
        format!(
            "|point| {{ use fuzz_harness::{}::check::*; \
             check(&subject!(program_{n}::program, twin_{n}::program), point) }},\n",
            program.precision()
        )
    });
    format!(
        "use {{differentiable::prelude::*, fuzz_harness::subject}};
        mod twins;
        {modules}
        fn main() {{ fuzz_harness::report::main(CHECKS) }}
        static CHECKS: &[fn(usize)] = &[{checks}];"
    )
}
