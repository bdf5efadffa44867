//! Programs that must not compile: one mistake in each file of `refusals/`.
//!
//! A `//~ text` comment marks the line of the error, and gives a part of its message. That holds on
//! any compiler. The `.stderr` files show the whole error, which includes rustc's own wording, so
//! they are compared only on the release that wrote them. To rewrite them, set `RECORDED_WITH` and
//! run `TRYBUILD=overwrite cargo test -p tests --test refusals`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const RECORDED_WITH: &str = "rustc 1.95.";
const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn whole_errors_are_as_recorded() {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let version = Command::new(rustc).arg("--version").output().unwrap().stdout;
    if version.starts_with(RECORDED_WITH.as_bytes()) {
        trybuild::TestCases::new().compile_fail("tests/refusals/*.rs");
    } else {
        eprintln!("skipped: the .stderr files were written by {RECORDED_WITH}x");
    }
}

#[test]
fn each_mistake_is_reported_on_its_line() {
    let project = scratch_project();
    let cases: Vec<_> = fs::read_dir(Path::new(PACKAGE).join("tests/refusals"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect();
    assert!(!cases.is_empty());

    let failures: Vec<_> = cases.iter().filter_map(|case| check(&project, case).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A package that depends on the library alone, with the workspace's versions of everything else.
fn scratch_project() -> PathBuf {
    let workspace = Path::new(PACKAGE).parent().unwrap();
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("refusals");
    let manifest = format!(
        "[workspace]\n\
         [package]\nname = \"refusal\"\nedition = \"2024\"\n\
         [dependencies]\ndifferentiable.path = {:?}\n",
        workspace.join("differentiable"),
    );
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::copy(workspace.join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    project
}

fn check(project: &Path, case: &Path) -> Result<(), String> {
    let source = fs::read_to_string(case).unwrap();
    let (line, message) = (1..)
        .zip(source.lines())
        .find_map(|(number, line)| Some((number, line.split_once("//~ ")?.1)))
        .ok_or_else(|| format!("{} has no `//~` comment", case.display()))?;

    fs::write(project.join("src/main.rs"), &source).unwrap();
    let output = Command::new(env!("CARGO"))
        .args(["check", "--quiet", "--offline", "--color=never", "--message-format=short"])
        .arg("--target-dir=target")
        .current_dir(project)
        .output()
        .unwrap();

    let report = String::from_utf8_lossy(&output.stderr);
    let location = format!("main.rs:{line}:");
    let errors: Vec<_> = report.lines().filter(|text| text.contains(": error")).collect();
    if errors.iter().any(|error| error.contains(message))
        && errors.iter().all(|error| error.contains(&location))
    {
        Ok(())
    } else {
        Err(format!("{}:{line}: expected \"{message}\", got:\n{report}", case.display()))
    }
}
