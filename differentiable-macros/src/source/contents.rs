//! Which of the crate's names seem to stand for something with a cell or a function in it.

use super::Declaration::{
    self, CellHolder, ConstantField, Factory, FunctionHolder, IteratorFunction, Pointer, Spelling,
};
use crate::vocabulary;
use std::collections::BTreeSet;

type Names = BTreeSet<(Declaration, String)>;

/// Each name with one that it is made of: a type with those of its fields, a function with its result's, and a
/// trait with the types that implement it.
#[derive(Default)]
pub(super) struct Parts {
    parts: Vec<(String, String)>,
    /// Each function with the types in its parameters.
    inputs: Vec<(String, String)>,
}

impl Parts {
    /// Notes the item that `rest` may start with.
    pub fn scan(&mut self, before: &[&str], rest: &[&str], names: &mut Names) {
        let (name, parts): (&str, Vec<&str>) = match *rest {
            [cell, ..] if vocabulary::cells::is_cell(cell) => {
                return names.extend([(Spelling, "Cell".to_owned())]);
            }
            [".", "$", _, "(", ..] | [".", "add" | "sub" | "mul" | "div" | "rem", "(", ..] => {
                return names.extend([(Spelling, ".add".to_owned())]);
            }
            ["without_derivative" | "with_adjoint" | "wrt" | "vjp" | "jvp", "(" | "=", ..] => {
                return names.extend([(Spelling, "without_derivative".to_owned())]);
            }
            ["fn", "sum" | "product", "<", ..] if is_annotated_total(before) => {
                return names.extend([(Spelling, "Sum".to_owned())]);
            }
            [".", "capacity", "(", ..] => return names.extend([(Spelling, "capacity".to_owned())]),
            ["leak", "(", ..] => return names.extend([(Spelling, "leak".to_owned())]),
            ["ndarray", ..] => return names.extend([(Spelling, "ndarray".to_owned())]),
            ["no_derivative", ..] => {
                let field = rest
                    .windows(2)
                    .take_while(|it| ![",", "{", ";"].contains(&it[0]))
                    .find(|it| it[1] == ":");
                return names.extend(field.map(|it| (ConstantField, it[0].to_owned())));
            }
            ["struct" | "enum", name, ..] if is_derived(before) => {
                names
                    .extend((rest.get(2) == Some(&"<")).then(|| (FunctionHolder, name.to_owned())));
                (name, fields(&rest[2..]))
            }
            ["type", name, ..] => {
                let header: &[&str] = header(&rest[2..]);
                names.extend(header.contains(&"fn").then(|| (Pointer, name.to_owned())));
                (name, header.to_vec())
            }
            ["fn", name, ..] if name != "(" => {
                let header: &[&str] = header(rest);
                let arrow: Option<usize> = result_of(header);
                let inputs: &[&str] =
                    header.get(2..arrow.unwrap_or(header.len())).unwrap_or_default();
                names.extend(inputs.contains(&"fn").then(|| (Pointer, name.to_owned())));
                let types = inputs.iter().filter(|it| it.starts_with(char::is_uppercase));
                self.inputs.extend(types.map(|ty| (name.to_owned(), (*ty).to_owned())));
                let Some(arrow) = arrow else { return };
                let iterates: bool = matches!(header[arrow + 2..], ["impl", bound, ..] if bound.ends_with("Iterator"));
                let mut result = header[arrow..].iter().take_while(|word| **word != "where");
                let is_factory: bool =
                    result.any(|word| ["fn", "Fn", "FnMut", "FnOnce"].contains(word));
                names.extend(iterates.then(|| (IteratorFunction, name.to_owned())));
                names.extend(is_factory.then(|| (Factory, name.to_owned())));
                (name, header[arrow..].to_vec())
            }
            [name, "for", owner, ..] => (name, vec![owner]),
            _ => return,
        };
        for (at, part) in parts.iter().enumerate() {
            let kind: Option<Declaration> = match parts[at..] {
                [cell, "<", contents, ..] if vocabulary::cells::is_cell(cell) => {
                    (!vocabulary::is_integer_type(contents)).then_some(CellHolder)
                }
                ["fn" | "Fn" | "FnMut" | "FnOnce", "(", ..] if rest[0] != "fn" => {
                    Some(FunctionHolder)
                }
                _ => None,
            };
            names.extend(kind.map(|kind| (kind, name.to_owned())));
            self.parts.extend(
                part.starts_with(char::is_uppercase).then(|| (name.to_owned(), (*part).to_owned())),
            );
        }
    }

    /// What is made of a holder is one too.
    pub fn spread(&self, names: &mut Names) {
        for (function, ty) in &self.inputs {
            names.extend(
                names.contains(&(Pointer, ty.clone())).then(|| (Pointer, function.clone())),
            );
        }
        let is_holder = |it: &&(Declaration, String)| matches!(it.0, CellHolder | FunctionHolder);
        let mut pending: Vec<(Declaration, String)> =
            names.iter().filter(is_holder).cloned().collect();
        while let Some((kind, holder)) = pending.pop() {
            for (whole, _) in self.parts.iter().filter(|(_, part)| *part == holder) {
                pending.extend(names.insert((kind, whole.clone())).then(|| (kind, whole.clone())));
            }
        }
    }
}

fn is_derived(before: &[&str]) -> bool {
    super::words::attributes(before).contains(&"Differentiable")
}

/// The words before an item's body or its end.
fn header<'a>(item: &'a [&'a str]) -> &'a [&'a str] {
    let ends = |pair: &[&str]| {
        pair[0] == "{" || (pair[0] == ";" && !pair[1].starts_with(char::is_numeric))
    };
    &item[..item.windows(2).position(ends).unwrap_or(item.len())]
}

/// Where the arrow before a function's result is.
fn result_of(header: &[&str]) -> Option<usize> {
    let mut depth: isize = 0;
    header.windows(3).take_while(|it| it[0] != "where").enumerate().position(|(at, it)| {
        let closes: bool = it[0] == ")" || (it[0] == ">" && !header[..at].ends_with(&["-"]));
        depth += isize::from(["(", "<"].contains(&it[0])) - isize::from(closes);
        depth == 0 && it[..2] == ["-", ">"]
    })
}

/// The words of a type's definition, without those of its `#[no_derivative]` fields.
fn fields<'a>(item: &[&'a str]) -> Vec<&'a str> {
    let (mut words, mut depth, mut previous): (Vec<&str>, isize, &str) = (Vec::new(), 0, "");
    let mut skipped_at: Option<isize> = None;
    for &word in item {
        depth += isize::from(["{", "(", "[", "<"].contains(&word));
        depth -= isize::from(["}", ")", "]"].contains(&word) || (word == ">" && previous != "-"));
        match (word, skipped_at) {
            ("}" | ";", _) if depth <= 0 => break,
            ("no_derivative", None) => skipped_at = Some(depth - 1),
            (_, Some(at)) if depth < at || (depth == at && word == ",") => skipped_at = None,
            (_, Some(_)) => {}
            (_, None) => words.push(word),
        }
        previous = word;
    }
    words
}

/// Whether `words` end inside the opening brace of an annotated impl of `Sum` or `Product`.
fn is_annotated_total(words: &[&str]) -> bool {
    let Some(brace) = words.iter().rposition(|word| *word == "{") else { return false };
    let head: &[&str] = super::words::attributes(&words[..brace]);
    ["differentiable", "impl"].iter().all(|word| head.contains(word))
        && head
            .iter()
            .take_while(|word| **word != "for")
            .any(|word| ["Sum", "Product"].contains(word))
        && head.contains(&"for")
}
