//! Each line of `fixture/mistakes.rs` with a `//~ text` comment gives one error, with that text.

use crate::scratch::Package;

#[test]
fn each_misuse_is_one_error() {
    let source = include_str!("fixture/mistakes.rs");
    let package = Package::new("misuse", "2024", "differentiable", "");
    package.write("src/main.rs", source);
    let report = package.cargo("check", &["--message-format=short"]).unwrap_err();
    for (number, line) in (1..).zip(source.lines()) {
        let place = format!("main.rs:{number}:");
        let is_here = |error: &&str| error.contains(&place) && error.contains(": error");
        let errors: Vec<_> = report.lines().filter(is_here).collect();
        match line.split_once("//~ ") {
            Some((_, text)) => {
                assert!(matches!(errors[..], [error] if error.contains(text)), "{line}\n{report}")
            }
            None => assert!(errors.is_empty(), "{line}\n{report}"),
        }
    }
}
