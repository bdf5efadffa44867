//! The attributes that give a local trait its error message.

use proc_macro2::TokenStream;
use quote::quote;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The attributes of the trait, with these `options` of `on_unimplemented`, and of its only impl.
pub fn attributes(options: &TokenStream) -> (TokenStream, TokenStream) {
    if has_prelude() {
        (quote!(#[diagnostic::on_unimplemented(#options)]), quote!(#[diagnostic::do_not_recommend]))
    } else {
        Default::default()
    }
}

/// Under `#![no_implicit_prelude]` the name `diagnostic` cannot be reached at all, and only the source
/// shows that. A wrong "no" costs nothing but the wording.
fn has_prelude() -> bool {
    thread_local! {
        static FILES: RefCell<HashMap<PathBuf, bool>> = RefCell::default();
    }
    let Some(file) = crate::source::file() else { return true };
    let look = |file: &PathBuf| !enclosing_files(file).any(|file| drops_prelude(&file));
    FILES.with_borrow_mut(|files| *files.entry(file).or_insert_with_key(look))
}

/// A file, and those in which the modules around it may be.
fn enclosing_files(file: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = file.ancestors().skip(1).take_while(|folder| !folder.join("Cargo.toml").exists());
    let roots = |folder: &Path| {
        let inside = ["mod.rs", "lib.rs", "main.rs"].map(|name| folder.join(name));
        inside.into_iter().chain([folder.with_extension("rs")])
    };
    [file.to_owned()].into_iter().chain(folders.flat_map(roots))
}

fn drops_prelude(file: &Path) -> bool {
    let is_attribute =
        |line: &str| line.trim_start().starts_with('#') && line.contains("no_implicit_prelude");
    fs::read_to_string(file).is_ok_and(|source| source.lines().any(is_attribute))
}
