//! Programs that must not compile: one kind of mistake in each file of `refusals/`.
//!
//! A `//~ text` comment marks the line of an error, and gives a part of its message. That holds on any
//! compiler. The `.stderr` files show the whole errors, which include rustc's own wording, so they are
//! compared only on the release that wrote them. To rewrite them, set `RECORDED_WITH` and run
//! `TRYBUILD=overwrite cargo test -p tests --features packages --test refusals`.

mod scratch;

use scratch::{Package, TESTS};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const RECORDED_WITH: &str = "rustc 1.95.";

/// The cases whose errors come from the runtime's own bounds, so that rustc's notes name its types.
const SHOW_THE_RUNTIME: &[&str] = &[
    "checkpoint_without_clone",
    "error_given_to_plain_code",
    "error_made_from_a_float",
    "float_in_an_error",
    "gradient_at_a_plain_type",
    "gradient_of_a_non_scalar",
    "hidden_by_an_inherent_method",
    "hidden_in_a_generic_impl",
    "method_changes_before_zip",
    "ordinary_errors_in_a_trait",
    "ordinary_type_errors",
    "own_adaptor_on_an_iterator",
    "own_chain_named_like_an_iterator",
    "predicate_pushes_its_items",
    "store_outside_wrt",
    "sum_of_another_type",
    "test_of_mutable_items",
    "through_a_constant_cell",
    "through_an_error",
    "unannotated_mutating_method",
    "unannotated_mutating_method_in_a_macro",
    "unannotated_operator",
];

fn is_recorded_compiler() -> bool {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let version = Command::new(rustc).arg("--version").output().unwrap().stdout;
    version.starts_with(RECORDED_WITH.as_bytes())
}

/// The name and the text of each file with this extension.
fn cases(extension: &str) -> Vec<(String, String)> {
    let files = fs::read_dir(format!("{TESTS}/refusals")).unwrap().map(|it| it.unwrap().path());
    let read = |path: PathBuf| {
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(path).unwrap())
    };
    let cases: Vec<_> = files.filter(|it| it.extension().unwrap() == extension).map(read).collect();
    assert!(!cases.is_empty());
    cases
}

/// The line and the message of each error in a program.
fn errors(package: &Package, source: &str) -> Vec<(usize, String)> {
    package.write("src/main.rs", source);
    let report = package.cargo("check", &["--message-format=short"]).err().unwrap_or_default();
    let error = |text: &str| {
        let (place, message) = text.split_once(": error")?;
        Some((place.split(':').nth(1)?.parse().ok()?, message.to_owned()))
    };
    let errors: Vec<_> = report.lines().filter_map(error).collect();
    assert_eq!(errors.is_empty(), report.is_empty(), "{report}");
    errors
}

#[test]
fn whole_errors_are_as_recorded() {
    if is_recorded_compiler() {
        trybuild::TestCases::new().compile_fail("tests/refusals/*.rs");
    } else {
        eprintln!("skipped: the .stderr files were written by {RECORDED_WITH}x");
    }
}

#[test]
fn recorded_errors_show_no_generated_name() {
    let shows_one = |text: &str| {
        ["runtime::", "engine::", "rules::", "boundary::", "session::"]
            .iter()
            .any(|it| text.contains(it))
            || text.split("__").skip(1).any(|rest| rest.starts_with(char::is_alphabetic))
    };
    let mut showing: Vec<_> =
        cases("stderr").into_iter().filter(|(_, text)| shows_one(text)).collect();
    showing.sort();
    assert_eq!(showing.iter().map(|(name, _)| name).collect::<Vec<_>>(), SHOW_THE_RUNTIME);
}

#[test]
fn each_mistake_is_reported_on_its_line() {
    let package = Package::new("refusal", "2024", "differentiable", "");
    let mut failures = Vec::new();
    for (name, source) in cases("rs") {
        let mark =
            |(number, line): (usize, &str)| Some((number, line.split_once("//~ ")?.1.to_owned()));
        let marks: Vec<_> = (1..).zip(source.lines()).filter_map(mark).collect();
        let errors = errors(&package, &source);
        let is_met = |(line, text): &(usize, String)| {
            errors.iter().any(|(at, message)| at == line && message.contains(text))
        };
        let is_marked = |(at, _): &(usize, String)| marks.iter().any(|(line, _)| at == line);
        if marks.is_empty() || !marks.iter().all(is_met) || !errors.iter().all(is_marked) {
            failures.push(format!("{name}: expected {marks:?}, got {errors:#?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Whether rustc merges two errors depends on its wording, so another release need only keep the
/// original ones.
#[test]
fn ordinary_errors_read_as_without_the_attribute() {
    let package = Package::new("ordinary", "2024", "differentiable", "");
    let ordinary = cases("rs").into_iter().filter(|(name, _)| name.starts_with("ordinary_"));
    for (name, source) in ordinary {
        let mut with = errors(&package, &source);
        let mut without = errors(&package, &source.replace("#[differentiable]", ""));
        if !is_recorded_compiler() {
            with.retain(|error| without.contains(error));
            with.sort();
            with.dedup();
        }
        with.sort();
        without.sort();
        assert_eq!(with, without, "{name}");
    }
}

#[test]
fn deep_nesting_is_refused_with_one_error() {
    let package = Package::new("nesting", "2024", "differentiable", "");
    // The first length passes the limit on the syntax tree, and the second that on tokens.
    for length in [250, 1100] {
        let bodies = [
            format!("x{}", " + x".repeat(length)),
            format!("x{}", ".sin()".repeat(length)),
            format!("x{}", " as f64".repeat(length)),
            format!("{}{{ x }}", "if x < 0.5 { -x } else ".repeat(length)),
            format!("{}x", "- ".repeat(length)),
            format!("{}x{}", "{ ".repeat(length / 3), " }".repeat(length / 3)),
        ];
        for body in bodies {
            let source = format!(
                "#[differentiable::differentiable] fn f(x: f64) -> f64 {{ {body} }} fn main() {{}}"
            );
            let errors = errors(&package, &source);
            let is_refused =
                matches!(&errors[..], [(_, only)] if only.contains("nested too deeply"));
            assert!(is_refused, "{}..: {errors:?}", &body[..40]);
        }
    }
}
