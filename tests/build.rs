//! A debug build runs no passes. These tests run all, and the project's other tests run none.

fn main() {
    println!("cargo::rustc-env=DIFFERENTIABLE_PASSES=all");
    println!("cargo::rerun-if-changed=build.rs");
}
