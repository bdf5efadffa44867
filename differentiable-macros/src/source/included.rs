//! `include!`, whose file sees the variables around it.

use super::words::words;
use proc_macro2::TokenStream;
use std::fs;

/// Whether `tokens` may include a file that has the word `name`.
pub fn may_include(tokens: &TokenStream, name: &str) -> bool {
    let text: String = tokens.to_string();
    let mut calls =
        text.split("include").skip(1).filter_map(|it| it.trim_start().strip_prefix('!'));
    calls.any(|rest| {
        contents(rest)
            .is_none_or(|file| words(&file).iter().any(|it| [name, "include"].contains(it)))
    })
}

/// The file that the literal at the start of `arguments` names.
fn contents(arguments: &str) -> Option<String> {
    let (path, _) = arguments.trim_start().strip_prefix("(\"")?.split_once('"')?;
    fs::read_to_string(super::file()?.parent()?.join(path)).ok()
}
