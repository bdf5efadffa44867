//! The folders of both crates import in one direction.

use std::fs;
use std::path::{Path, PathBuf};

const MACROS: &str =
    "vocabulary names source wording passes syntax depth constants configure expand tree simplify ir analysis lookup lower
    check flatten differentiate optimise record codegen compile operators custom signature attribute
    check_gradient rules snapshots lib";
const LIBRARY: &str =
    "raw per_thread engine rules types boundary custom operators integrations runtime lib";

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The first segment of each path from the crate's root, also inside `crate::{..}`.
fn imports(source: &str) -> Vec<String> {
    let code: String = source.lines().filter_map(|line| line.split("//").next()).collect();
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, sign) in rest.char_indices().take_while(|_| rest.starts_with('{')) {
            depth += i32::from(sign == '{') - i32::from(sign == '}');
            match (sign, depth) {
                (_, 0) => break,
                ('{' | ',', 1) => starts.push(at + 1),
                _ => {}
            }
        }
        let is_name = |sign: &char| sign.is_alphanumeric() || *sign == '_';
        names.extend(
            starts
                .iter()
                .map(|&at| rest[at..].trim_start().chars().take_while(is_name).collect::<String>()),
        );
    }
    names
}

fn breaches(package: &str, order: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(package).join("src");
    let rank = |name: &str| order.split_whitespace().position(|it| it == name);
    let mut found = Vec::new();
    for file in files(root.clone()).iter().filter(|it| it.extension().unwrap() == "rs") {
        let relative = file.strip_prefix(&root).unwrap();
        let folder = relative.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let own = rank(folder).unwrap_or_else(|| panic!("`{folder}` has no place in the order"));
        let later = imports(&fs::read_to_string(file).unwrap())
            .into_iter()
            .filter(|it| rank(it) > Some(own));
        found.extend(later.map(|name| format!("{} imports {name}", relative.display())));
    }
    found
}

#[test]
fn a_folder_imports_only_from_those_before_it() {
    assert_eq!(breaches("differentiable-macros", MACROS), [""; 0]);
    assert_eq!(breaches("differentiable", LIBRARY), [""; 0]);
}

#[test]
fn a_wrong_order_is_noticed() {
    let swapped = LIBRARY.replace("raw per_thread engine", "engine per_thread raw");
    assert!(breaches("differentiable", &swapped).contains(&"engine/mod.rs imports raw".to_owned()));
}
