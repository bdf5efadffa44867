//! The `compare` binary, on our own tool and on mocks.

use std::path::Path;
use std::process::Command;

const OURS: &str = concat!("ours='", env!("CARGO_BIN_EXE_gradbench"), "'");

/// Whether it succeeded, and all that it printed.
fn compare(arguments: &[&str]) -> (bool, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_compare"))
        .args(["--evals", "llsq", "--rounds", "1", "--milliseconds", "0", OURS])
        .args(arguments)
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// A tool that gives one answer to everything.
fn mock(answer: &str) -> String {
    format!("mock=while read -r line; do echo '{answer}'; done")
}

#[test]
fn reports_and_charts_tools_that_agree() {
    let chart = Path::new(env!("CARGO_TARGET_TMPDIR")).join("chart.svg");
    let (twin, absent) = (OURS.replacen("ours", "<twin>", 1), mock(r#"{"success": false}"#));
    let (succeeded, text) = compare(&[&twin, &absent, "--chart", chart.to_str().unwrap()]);
    assert!(succeeded && text.contains("geometric mean of 1 evals"), "{text}");
    assert!(text.contains("not defined"), "{text}");
    let chart = std::fs::read_to_string(chart).unwrap();
    assert!(chart.contains(">llsq<") && chart.contains("&lt;twin>"), "{chart}");
}

#[test]
fn fails_on_a_wrong_answer() {
    let answer =
        r#"{"success": true, "output": 1, "timings": [{"name": "evaluate", "nanoseconds": 1}]}"#;
    let (succeeded, text) = compare(&[&mock(answer)]);
    assert!(!succeeded && text.contains("ours and mock disagree on primal"), "{text}");
    assert!(text.contains("ours and mock disagree on gradient"), "{text}");
}

#[test]
fn names_a_tool_that_breaks() {
    for tool in ["mock=exit 1".into(), mock("nonsense"), mock(r#"{"success": true}"#)] {
        let (succeeded, text) = compare(&[&tool]);
        assert!(!succeeded && text.contains("error: mock on llsq primal"), "{text}");
    }
}
