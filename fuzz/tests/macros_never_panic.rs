//! The macros may refuse an item, but they must answer, and in Rust.

use fuzz::compiler::Compiler;
use fuzz::{expansion, generate};
use std::path::Path;

#[test]
fn on_odd_syntax() {
    let items: Vec<_> = (0..250).map(generate::odd_item).collect();
    let failures = expansion::failures(&Compiler::new("odd").unwrap(), &items).unwrap();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A sample, as the macros are slow in a debug build. The command `items` takes them all.
#[test]
fn on_items_of_this_workspace() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let all = expansion::items_in(&workspace).unwrap();
    let items: Vec<_> = all.iter().step_by(all.len() / 100).cloned().collect();
    assert!(items.len() > 80, "only {} items were found", items.len());
    let failures = expansion::failures(&Compiler::new("own").unwrap(), &items).unwrap();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
