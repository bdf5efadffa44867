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
fn an_old_crate_is_named_like_its_function_and_returns_by_a_macro() {
    let package = Package::new("root", "2015", "differentiable", "errors.path = \"errors\"");
    package.write("errors/Cargo.toml", "[package]\nname = \"errors\"\nedition = \"2021\"");
    package.write(
        "errors/src/lib.rs",
        "#[macro_export] macro_rules! bail { ($($t:tt)*) => { return Err(format!($($t)*)) } }
        #[macro_export] macro_rules! ensure { ($c:expr) => { if !$c { return Err(String::new()) } } }",
    );
    package.write(
        "src/lib.rs",
        "#[macro_use] extern crate errors;
        pub use inner::root;
        mod inner {
            #[differentiable::differentiable]
            fn largest(pair: [f64; 2]) -> f64 { IntoIterator::into_iter(pair).fold(0.0, f64::max) }
            #[differentiable::differentiable]
            pub fn root(x: f64) -> Result<f64, String> {
                ensure!(x.is_finite());
                if x < 0.0 { bail!(\"{} is negative\", x); }
                Ok(largest([x, 1.0]).sqrt())
            }
        }",
    );
    package.write(
        "src/main.rs",
        "extern crate differentiable;
        extern crate root as library;
        fn main() {
            let slope = |x: f64| differentiable::gradient!(at: x, in: |x| library::root(x).unwrap_or(0.0));
            assert_eq!((slope(4.0), slope(-1.0)), (0.25, 0.0));
        }",
    );
    package.cargo("run", &[]).unwrap_or_else(|report| panic!("{report}"));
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
