//! Generated code in a crate that is set up differently: see `fixture/`.

#[path = "../scratch/mod.rs"]
mod scratch;

use scratch::{Package, TESTS};
use std::fs;

/// The fixture, with the library renamed, beside a crate that has the name of one of its functions.
fn fixture(edition: &str) -> Package {
    let package = Package::new(&format!("edition{edition}"), edition, "ad", "log.path = \"log\"");
    package.write("log/Cargo.toml", "[package]\nname = \"log\"\nedition = \"2021\"");
    package.write(
        "log/src/lib.rs",
        "//! Logs nothing.\n#[macro_export]\nmacro_rules! info { ($($t:tt)*) => {} }",
    );
    for file in fs::read_dir(format!("{TESTS}/any_crate/fixture")).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        package.write(&format!("src/{name}"), &fs::read_to_string(file.path()).unwrap());
    }
    package
}

#[test]
fn compiles_without_a_warning_in_each_edition() {
    for edition in ["2018", "2021", "2024"] {
        let package = fixture(edition);
        let has_clippy = package.cargo("clippy", &["--version"]).is_ok();
        if !has_clippy {
            eprintln!("clippy is not installed, so only rustc's lints are checked");
        }
        if let Err(report) = package.cargo(if has_clippy { "clippy" } else { "check" }, &[]) {
            panic!("edition {edition}:\n{report}");
        }
    }
}

#[test]
fn rustdoc_shows_the_tangent_types_and_nothing_else() {
    let package = Package::new("documented", "2024", "ad", "");
    package.write("src/lib.rs", include_str!("fixture/model.rs"));
    package.cargo("doc", &["--no-deps"]).unwrap_or_else(|report| panic!("{report}"));

    let mut pages = Vec::new();
    for file in fs::read_dir(Package::target().join("doc/documented")).unwrap().map(Result::unwrap)
    {
        let name = file.file_name().into_string().unwrap();
        if let Some(item) = name.strip_suffix(".html").filter(|item| item.contains('.')) {
            let page = fs::read_to_string(file.path()).unwrap();
            // Blanket impls are listed last, and are not generated.
            let own = page.split("id=\"blanket-implementations\"").next().unwrap();
            for hidden in [
                "Advance",
                "Mirror",
                "Shadow",
                "__rule",
                "__has",
                "__rehearse",
                "add_the_differentiable",
            ] {
                assert!(!own.contains(hidden), "{name} shows `{hidden}`");
            }
            pages.push(item.to_owned());
        }
    }
    pages.sort();
    let expected = [
        "enum.Activation",
        "enum.ActivationTangentVector",
        "fn.loss",
        "struct.Dense",
        "struct.DenseTangentVector",
        "struct.Pair",
        "struct.PairTangentVector",
        "trait.Layer",
    ];
    assert_eq!(pages, expected);
}
