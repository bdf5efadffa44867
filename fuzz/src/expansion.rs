//! Has rustc expand the macros on items that need not make sense, and go no further.

use crate::compiler::{Compiler, DIED};
use quote::ToTokens;
use std::fs;
use std::io::{Error, Result};
use std::path::Path;
use syn::Item;

/// The macro refuses `Last`, which shows that expansion got to the end. The missing file stops rustc
/// before it checks types, and the missing crate keeps it from looking for each unknown name.
const LAST_LINE: &str =
    "#[differentiable::differentiable] struct Last; mod no_such_file; use no_such_crate::*;";

/// The items of the Rust files under `path`, each with the attribute or the derive.
pub fn items_in(path: &Path) -> Result<Vec<String>> {
    if path.is_dir() && !path.ends_with("target") {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<Result<Vec<_>>>()?;
        paths.sort();
        return Ok(paths.iter().map(|path| items_in(path)).collect::<Result<Vec<_>>>()?.concat());
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return Ok(Vec::new());
    }
    let annotated = |item: &Item| {
        let attribute = match item {
            Item::Fn(_) | Item::Impl(_) | Item::Trait(_) => "#[differentiable]",
            Item::Struct(_) | Item::Enum(_) => "#[derive(Differentiable)]",
            _ => return None,
        };
        Some(format!("{attribute} {}", item.to_token_stream()))
    };
    // A file that does not parse may be a test of just that.
    let file = syn::parse_file(&fs::read_to_string(path)?);
    Ok(file.iter().flat_map(|file| &file.items).filter_map(annotated).collect())
}

/// Each panic of a macro, and each syntax error in what one gave, with the item that caused it.
pub fn failures(compiler: &Compiler, items: &[String]) -> Result<Vec<String>> {
    let module = |(n, item)| format!("mod item_{n} {{ use differentiable::prelude::*; {item} }}");
    let modules: Vec<_> = items.iter().enumerate().map(module).collect();
    let source = format!("{}\n{LAST_LINE}", modules.join("\n"));
    let errors = compiler.errors(&source, &["--crate-type=lib", "--emit=metadata"])?;
    if errors.last().is_some_and(|error| error.starts_with(DIED)) {
        return Ok(match items.split_at(items.len() / 2) {
            ([], item) => vec![format!("{}\n{DIED}", item.concat())],
            (first, second) => [failures(compiler, first)?, failures(compiler, second)?].concat(),
        });
    }
    if !errors
        .iter()
        .any(|error| error.contains("derive(Differentiable)") && error.contains("struct Last"))
    {
        return Err(Error::other(format!("rustc stopped early: {:?}", errors.last())));
    }
    let describe = |error: &String| {
        let line = error.split("main.rs:").nth(1).and_then(|rest| rest.split(':').next());
        let line = line.and_then(|line| source.lines().nth(line.parse::<usize>().ok()? - 1));
        format!("{}\n{error}", line.unwrap_or_default())
    };
    Ok(errors.iter().filter(|error| is_failure(error)).map(describe).collect())
}

fn is_failure(error: &str) -> bool {
    let message = error.lines().next().unwrap_or_default();
    let is_syntax_error = message.starts_with("error: labels cannot")
        || (message.starts_with("error: expected ") && message.contains(", found "));
    message.contains("panicked")
        || message.contains("unparsable")
        || (is_syntax_error && error.contains("originates in the attribute macro `differentiable`"))
}
