//! The fuzzer's command line.

use fuzz::batch::{Judge, Options};
use fuzz::compiler::Compiler;
use fuzz::program::Program;
use fuzz::{campaign, expansion, generate, shrink};
use std::error::Error;
use std::ops::Range;
use std::process::ExitCode;

const USAGE: &str = "usage: fuzz [--optimised] [--valgrind] COMMAND
  run FIRST..END  check the programs of these seeds
  vet FIRST..END  only check that those programs are valid Rust
  odd FIRST..END  feed the macros odd syntax, and report their panics
  items FOLDER    the same with each item of the Rust files there
  show SEED       print a program
  check PROGRAM   check one program, given as a seed or a file
  shrink PROGRAM  cut a failing program down";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (mut options, mut words) = (Options::default(), Vec::new());
    for argument in &arguments {
        match argument.as_str() {
            "--optimised" => options.optimised = true,
            "--valgrind" => options.valgrind = true,
            word => words.push(word),
        }
    }
    match execute(&words, options) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether no program failed.
fn execute(words: &[&str], options: Options) -> Result<bool, Box<dyn Error>> {
    match *words {
        ["run", seeds] => {
            let seeds = range(seeds)?;
            let tally = campaign::run(&Judge::new(options)?, seeds)?;
            for (message, seeds) in &tally.refusals {
                println!("Rightly refused {seeds:?}: {message}");
            }
            println!("Failed seeds: {:?}", tally.failed_seeds);
            Ok(tally.failed_seeds.is_empty())
        }
        ["vet", seeds] => {
            let programs: Vec<_> = range(seeds)?.map(generate::program).collect();
            let errors = Judge::new(options)?.own_errors(&programs)?;
            errors.iter().for_each(|error| println!("{error}"));
            Ok(errors.is_empty())
        }
        ["odd", seeds] => expand(&range(seeds)?.map(generate::odd_item).collect::<Vec<_>>()),
        ["items", folder] => expand(&expansion::items_in(folder.as_ref())?),
        ["show", program] => {
            print!("{}", load(program)?);
            Ok(true)
        }
        [command @ ("check" | "shrink"), program] => {
            let (mut program, judge) = (load(program)?, Judge::new(options)?);
            let mut verdict = judge.verdicts(std::slice::from_ref(&program))?.remove(0);
            if command == "shrink" && verdict.is_failure() {
                (program, verdict) = shrink::shrink(&judge, program, verdict)?;
            }
            println!("{program}\n{verdict}");
            Ok(!verdict.is_failure())
        }
        _ => Err(USAGE.into()),
    }
}

fn expand(items: &[String]) -> Result<bool, Box<dyn Error>> {
    if items.is_empty() {
        return Err("there are no items".into());
    }
    let (compiler, mut failures) = (Compiler::new("items")?, 0);
    // Rustc's errors take longer the larger the file is.
    for items in items.chunks(300) {
        for failure in expansion::failures(&compiler, items)? {
            println!("{failure}");
            failures += 1;
        }
    }
    println!("{} items, {failures} failures", items.len());
    Ok(failures == 0)
}

fn range(seeds: &str) -> Result<Range<u64>, &'static str> {
    let parse = |(first, end): (&str, &str)| Some(first.parse().ok()?..end.parse().ok()?);
    let range = seeds.split_once("..").and_then(parse).filter(|range| !range.is_empty());
    range.ok_or("expected a range of seeds, such as 0..1000")
}

fn load(seed_or_file: &str) -> Result<Program, String> {
    if let Ok(seed) = seed_or_file.parse() {
        return Ok(generate::program(seed));
    }
    let source = std::fs::read_to_string(seed_or_file).map_err(|error| error.to_string());
    source
        .and_then(|source| Program::parse(&source).map_err(|error| error.to_string()))
        .map_err(|error| format!("{seed_or_file}: {error}"))
}
