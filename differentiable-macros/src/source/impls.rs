//! What the crate's impls give each type, for the questions that no call site can ask.

use super::words::{at_depth, attributes, group, header, is_annotated, item, list, starts_item};
use super::{Declaration, declares, of_crate};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Function {
    pub name: String,
    /// It counts a receiver too.
    pub arity: usize,
}

/// An impl. A name that a macro fills in is `$`.
struct Impl {
    file: PathBuf,
    /// The last names of its trait and of its type.
    implemented: Option<String>,
    owner: String,
    /// The words from its trait to its type.
    header: Vec<String>,
    is_annotated: bool,
    /// Whether its type is one of its parameters.
    is_blanket: bool,
    /// Whether its last function is no more than `&self.field`.
    only_borrows: bool,
    /// Those without the attribute.
    plain: Vec<Function>,
    /// The same, also if it is a trait's impl.
    unannotated: Vec<String>,
}

#[derive(Default)]
pub(super) struct Impls {
    all: Vec<Impl>,
    /// The functions of each trait.
    declared: BTreeMap<String, BTreeSet<Function>>,
    /// The inherent functions that each macro may write.
    macros: BTreeMap<String, Vec<Function>>,
    /// Each macro with a type that it is given, or in whose inherent impl it stands.
    invocations: BTreeSet<(String, String)>,
    /// Each other name for a type, with that type's.
    aliases: Vec<(String, String)>,
    /// Each type with the file that defines it.
    definitions: BTreeSet<(String, PathBuf)>,
}

impl Impls {
    /// Notes the item that `rest` may start with.
    pub fn scan(&mut self, file: &Path, before: &[&str], rest: &[&str], is_in_annotated: bool) {
        match *rest {
            ["macro_rules", "!", name, ..] => {
                let body: &[&str] = &rest[3..][..group(&rest[3..])];
                let starts =
                    (0..body.len()).filter(|&at| body[at] == "impl" && starts_item(&body[..at]));
                let impls = starts.filter_map(|at| Impl::of(file, &body[at + 1..], false));
                let of_rules = (1..body.len()).filter(|&at| body[..at].ends_with(&["=", ">"]));
                let members = of_rules
                    .flat_map(|at| functions(&body[at..][..group(&body[at..])]))
                    .map(|it| it.0);
                let functions =
                    impls.filter(|it| it.owner == "$").flat_map(|it| it.plain).chain(members);
                self.macros.entry(name.to_owned()).or_default().extend(functions);
            }
            [name, "!", "(" | "{" | "[", ..] if starts_item(before) => {
                let given = rest[2..][..group(&rest[2..])]
                    .iter()
                    .filter(|it| it.starts_with(char::is_uppercase));
                self.invocations.extend(given.map(|word| (name.to_owned(), (*word).to_owned())));
            }
            [name, "as", other, "," | ";" | "}", ..]
                if [name, other].iter().all(|it| it.starts_with(char::is_uppercase)) =>
            {
                self.aliases.push((other.to_owned(), name.to_owned()));
            }
            ["struct" | "enum", name, ..] => {
                self.definitions.insert((name.to_owned(), file.to_owned()));
            }
            ["trait", name, ..] => {
                let functions = functions(item(rest)).map(|(function, _)| function);
                self.declared.entry(name.to_owned()).or_default().extend(functions);
            }
            ["type", name, ..] => {
                let header: &[&str] = header(rest);
                let target: Option<usize> = at_depth(header, 0).last();
                self.aliases.extend(target.map(|at| (name.to_owned(), header[at].to_owned())));
            }
            ["impl", ..] if starts_item(before) => {
                let Some(found) =
                    Impl::of(file, &rest[1..], is_in_annotated || is_surely_annotated(before))
                else {
                    return;
                };
                let body: &[&str] = if found.implemented.is_none() { item(rest) } else { &[] };
                let invoked =
                    body.windows(3).filter(|it| ["{", "}", ";"].contains(&it[0]) && it[2] == "!");
                self.invocations.extend(invoked.map(|it| (it[1].to_owned(), found.owner.clone())));
                self.all
                    .push(Impl { is_annotated: is_in_annotated || is_annotated(before), ..found });
            }
            _ => {}
        }
    }

    /// The impls that seem to be for the current file's type `name`.
    fn of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Impl> {
        let (names, here) = (
            super::reached(name, self.aliases.iter().map(|(alias, ty)| (ty, alias))),
            super::file(),
        );
        let is_other = move |it: &Impl| {
            Some(&it.file) != here.as_ref()
                && self.definitions.contains(&(name.to_owned(), it.file.clone()))
        };
        self.all.iter().filter(move |it| names.contains(&&*it.owner) && !is_other(it))
    }

    fn of_macros(&self) -> impl Iterator<Item = &Impl> {
        self.all.iter().filter(|it| it.owner == "$")
    }

    fn of_blanket_impls(&self) -> impl Iterator<Item = &Function> {
        let traits =
            self.all.iter().filter(|it| it.is_blanket).filter_map(|it| it.implemented.as_ref());
        traits.filter_map(|name| self.declared.get(name)).flatten()
    }
}

impl Impl {
    /// `rest` follows the word `impl`.
    fn of(file: &Path, rest: &[&str], is_annotated: bool) -> Option<Self> {
        let (header, body): (&[&str], &[&str]) = (header(rest), item(rest));
        let outer: Vec<usize> =
            at_depth(header, 0).take_while(|&at| header[at] != "where").collect();
        let (parameters, header): (&[&str], &[&str]) = header.split_at(*outer.first()?);
        let words: Vec<&str> = outer.iter().map(|&at| rest[at]).collect();
        let last = |words: &[&str]| {
            if words.contains(&"$") {
                Some("$".to_owned())
            } else {
                words.last().map(|it| (*it).to_owned())
            }
        };
        let (implemented, owner): (Option<String>, String) =
            match words.iter().position(|it| *it == "for") {
                Some(at) => (last(&words[..at]), last(&words[at..])?),
                None => (None, last(&words)?),
            };
        let plain = functions(body).filter(|(_, has_own)| !has_own && !is_annotated);
        Some(Self {
            file: file.to_owned(),
            header: header
                .iter()
                .take_while(|it| **it != "where")
                .map(|it| (*it).to_owned())
                .collect(),
            is_annotated,
            is_blanket: at_depth(parameters, 1).any(|at| parameters[at] == owner && owner != "$"),
            only_borrows: matches!(body, [.., "{", "&", "self", ".", _, "}", "}"]),
            plain: if implemented.is_none() { plain.map(|it| it.0).collect() } else { Vec::new() },
            unannotated: functions(body)
                .filter(|(_, has_own)| !has_own && !is_annotated)
                .map(|it| it.0.name)
                .collect(),
            implemented,
            owner,
        })
    }
}

/// The inherent functions that the type `name` seems to have, but for those that surely have the attribute.
pub fn plain_functions(name: &str) -> BTreeSet<Function> {
    of_crate(|it| {
        let macros = it.impls.invocations.iter().filter(|(_, word)| word == name);
        let of_macros = macros.filter_map(|(invoked, _)| it.impls.macros.get(invoked)).flatten();
        it.impls.of(name).flat_map(|it| &it.plain).chain(of_macros).cloned().collect()
    })
}

/// Whether a macro gives the type `name` a plain inherent function that may have any name.
pub fn has_unnamed_function(name: &str) -> bool {
    plain_functions(name).iter().any(|it| it.name == "$")
}

/// The functions that the crate's blanket impls may give any type.
pub fn blanket_functions() -> BTreeSet<Function> {
    of_crate(|it| it.impls.of_blanket_impls().cloned().collect())
}

/// Those that a type parameter with a bound of this name has from the crate's traits.
pub fn functions_of_bound(name: &str) -> BTreeSet<Function> {
    of_crate(|it| {
        it.ancestors(name)
            .into_iter()
            .filter_map(|name| it.impls.declared.get(name))
            .flatten()
            .cloned()
            .collect()
    })
}

/// For each impl of this trait that the type `name` may have, whether that only borrows a field.
pub fn impls_of(name: &str, implemented: &str) -> Vec<bool> {
    of_crate(|it| {
        let impls = it.impls.of(name).chain(it.impls.of_macros());
        impls
            .filter(|it| it.implemented.as_deref() == Some(implemented))
            .map(|it| it.only_borrows)
            .collect()
    })
}

/// Whether the type `name` may have an impl of this trait without the attribute, beside another.
pub fn has_further_plain_impl(name: &str, implemented: &str) -> bool {
    of_crate(|it| {
        let impls = it.impls.of(name).filter(|it| it.implemented.as_deref() == Some(implemented));
        let annotated: Vec<bool> = impls.map(|it| it.is_annotated).collect();
        annotated.len() > 1 && annotated.contains(&false)
    })
}

/// Whether an impl has a function of this name without the attribute.
pub fn has_plain_function(name: &str) -> bool {
    of_crate(|it| {
        it.impls
            .all
            .iter()
            .filter(|it| !it.is_annotated)
            .flat_map(|it| &it.unannotated)
            .any(|it| it == name)
    })
}

pub fn has_annotated_impl(implemented: &str) -> bool {
    let fits = |it: &Impl| it.is_annotated && it.implemented.as_deref() == Some(implemented);
    of_crate(|it| it.impls.all.iter().any(fits))
}

/// Whether an impl of this trait without the attribute has all these `types` in its header, and may have the `number`.
pub fn may_be_plain(implemented: &str, types: &[String], number: Option<&str>) -> bool {
    let is_number = |word: &String| {
        number.is_none_or(|it| word == it || word == "$" || declares(Declaration::FloatAlias, word))
    };
    let fits = |it: &Impl| {
        it.implemented.as_deref().is_some_and(|it| it == implemented || it == "$")
            && it.header.iter().any(is_number)
            && types.iter().all(|name| it.header.contains(name))
    };
    of_crate(|it| it.impls.all.iter().any(|it| !it.is_annotated && fits(it)))
}

/// The functions right inside a block, each with whether it has the attribute.
fn functions<'a>(block: &'a [&'a str]) -> impl Iterator<Item = (Function, bool)> {
    let mut depth: isize = 0;
    (0..block.len()).filter_map(move |at| {
        depth += isize::from(block[at] == "{") - isize::from(block[at] == "}");
        let (name, rest): (&str, &[&str]) = match &block[at..] {
            _ if depth != 1 => return None,
            ["fn", "r", "#", name, rest @ ..] | ["fn", name @ "$", _, rest @ ..] => (name, rest),
            ["fn", name, rest @ ..]
                if name.starts_with(|it: char| it.is_alphabetic() || it == '_') =>
            {
                (name, rest)
            }
            _ => return None,
        };
        Some((
            Function { name: name.to_owned(), arity: arity(header(rest)) },
            is_surely_annotated(&block[..at]),
        ))
    })
}

/// A condition may turn the attribute off.
fn is_surely_annotated(before: &[&str]) -> bool {
    is_annotated(before) && !attributes(before).contains(&"cfg_attr")
}

/// How many parameters a function's `header` has.
fn arity(header: &[&str]) -> usize {
    at_depth(header, 0).next().map_or(0, |at| list(&header[at..]).0.len())
}
