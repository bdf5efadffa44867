//! What the crate's impls give each type, for the questions that only a type's derive can ask.

use super::words::{at_depth, header, is_annotated, item};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Function {
    pub name: String,
    /// It counts a receiver too.
    pub arity: usize,
    pub is_generic: bool,
}

#[derive(Default)]
pub(super) struct Impls {
    /// How many types have each name.
    pub definitions: BTreeMap<String, usize>,
    /// The inherent functions without the attribute, by their type.
    pub plain: BTreeMap<String, BTreeSet<Function>>,
    /// The functions of each trait.
    declared: BTreeMap<String, BTreeSet<Function>>,
    /// The traits with an annotated impl for a type parameter.
    blanket: BTreeSet<String>,
    /// Each type with a trait of its, or with `&Deref` if that only borrows a field. `$` is a macro's type.
    pub traits: BTreeSet<(String, String)>,
}

impl Impls {
    pub fn scan_trait(&mut self, name: &str, rest: &[&str]) {
        let functions = functions(item(rest)).map(|(function, _)| function);
        self.declared.entry(name.to_owned()).or_default().extend(functions);
    }

    /// `rest` follows the word `impl`.
    pub fn scan_impl(&mut self, rest: &[&str], has_attribute: bool) {
        let (header, body): (&[&str], &[&str]) = (header(rest), item(rest));
        let outer: Vec<usize> =
            at_depth(header, 0).take_while(|&at| header[at] != "where").collect();
        let words: Vec<&str> = outer.iter().map(|&at| header[at]).collect();
        let (name, owner): (Option<&str>, &str) = match words.iter().position(|it| *it == "for") {
            _ if words.is_empty() => return,
            Some(at) if words[at..].contains(&"$") => (words[..at].last().copied(), "$"),
            Some(at) => (words[..at].last().copied(), words[words.len() - 1]),
            None => (None, words[words.len() - 1]),
        };
        let Some(name) = name else {
            let plain = functions(body).filter(|(_, is_annotated)| !is_annotated && !has_attribute);
            return self.plain.entry(owner.to_owned()).or_default().extend(plain.map(|it| it.0));
        };
        let parameters: &[&str] = &header[..outer[0]];
        if has_attribute && at_depth(parameters, 1).any(|at| parameters[at] == owner) {
            self.blanket.insert(name.to_owned());
        }
        let only_borrows: bool =
            name == "Deref" && matches!(body, [.., "{", "&", "self", ".", _, "}", "}"]);
        self.traits
            .insert((owner.to_owned(), if only_borrows { "&Deref" } else { name }.to_owned()));
    }

    /// The functions that a blanket impl may give any type.
    pub fn of_blanket_impls(&self) -> impl Iterator<Item = &Function> {
        self.blanket.iter().filter_map(|name| self.declared.get(name)).flatten()
    }
}

/// The functions right inside a block, each with whether it has the attribute.
fn functions<'a>(block: &'a [&'a str]) -> impl Iterator<Item = (Function, bool)> {
    let mut depth: isize = 0;
    (0..block.len()).filter_map(move |at| {
        depth += isize::from(block[at] == "{") - isize::from(block[at] == "}");
        let ["fn", name, rest @ ..] = &block[at..] else { return None };
        let header: &[&str] = header(rest);
        let is_generic: bool =
            header.first() == Some(&"<") || header.iter().any(|it| ["impl", "where"].contains(it));
        let is_name: bool = name.starts_with(|it: char| it.is_alphabetic() || it == '_')
            && header.first() != Some(&"#");
        let function = Function { name: (*name).to_owned(), arity: arity(header), is_generic };
        (depth == 1 && is_name).then(|| (function, is_annotated(&block[..at])))
    })
}

/// How many parameters a function's `header` has.
fn arity(header: &[&str]) -> usize {
    let outer = at_depth(header, 0).map(|at| header[at]).skip_while(|word| *word != "(");
    let (mut depth, mut count, mut is_open): (isize, usize, bool) = (0, 0, false);
    for word in outer {
        depth += isize::from(["(", "[", "{"].contains(&word))
            - isize::from([")", "]", "}"].contains(&word));
        match (word, depth) {
            (_, 0) => break,
            (",", 1) => (count, is_open) = (count + 1, false),
            ("(", 1) => {}
            _ => is_open = true,
        }
    }
    count + usize::from(is_open)
}
