//! Runs the code in the manual. Each page of `docs/crates` is run with its feature, by the library.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        struct $name;
    )*};
}
pages! {
    Readme "README.md"
    Adopting "docs/adopting.md"
    Alternatives "docs/alternatives.md"
    Architecture "docs/architecture.md"
    Conventions "docs/conventions.md"
    CustomRules "docs/custom-rules.md"
    Errors "docs/errors.md"
    NoStd "docs/no-std.md"
    Operators "docs/operators.md"
    Performance "docs/performance.md"
    SupportedRust "docs/supported-rust.md"
    Swift "docs/swift.md"
    Tangents "docs/tangents.md"
    Tutorial "docs/tutorial.md"
}
