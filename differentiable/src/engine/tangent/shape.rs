//! The structure of a tangent, for messages.

use super::Tangent;
use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::fmt::{self, Display};

/// A tangent without its numbers.
#[derive(PartialEq)]
pub enum Shape {
    /// A float, with the name of its type.
    Float(&'static str),
    Elements(Vec<Shape>),
    Tuple(Vec<Shape>),
    Optional(Option<Box<Shape>>),
    /// A map, with each key as it prints.
    Entries(Vec<(String, Shape)>),
    /// A struct or a variant.
    Fields(&'static str, Vec<(&'static str, Shape)>),
}

impl Shape {
    /// The path to each float of a tuple whose parts have these names, as in `model.layers[1].bias`.
    pub(crate) fn paths_in_tuple(&self, names: &[&str]) -> Vec<String> {
        let Self::Tuple(parts) = self else { return Vec::new() };
        parts.iter().zip(names).flat_map(|(part, name)| part.paths((*name).into())).collect()
    }

    fn paths(&self, root: String) -> Vec<String> {
        let parts: Vec<(String, &Self)> = match self {
            Self::Float(_) => return alloc::vec![root],
            Self::Elements(all) => (0..).map(|i| format!("{root}[{i}]")).zip(all).collect(),
            Self::Tuple(all) => (0..).map(|i| format!("{root}.{i}")).zip(all).collect(),
            Self::Optional(content) => content.iter().map(|part| (root.clone(), &**part)).collect(),
            Self::Entries(all) => {
                all.iter().map(|(key, part)| (format!("{root}[{key}]"), part)).collect()
            }
            Self::Fields(_, all) => {
                all.iter().map(|(name, part)| (format!("{root}.{name}"), part)).collect()
            }
        };
        parts.into_iter().flat_map(|(path, part)| part.paths(path)).collect()
    }
}

impl Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(name) => write!(out, "{name}"),
            Self::Elements(elements) => {
                // Each run of equal shapes is written once, as in `[f64; 1000]`.
                let runs = elements.chunk_by(|a, b| a == b);
                write!(out, "[{}]", list(runs, |run| format!("{}; {}", run[0], run.len())))
            }
            Self::Tuple(parts) => write!(out, "({})", list(parts, |part| format!("{part}"))),
            Self::Optional(Some(content)) => write!(out, "Some({content})"),
            Self::Optional(None) => write!(out, "None"),
            Self::Entries(entries) => {
                write!(out, "{{{}}}", list(entries, |(key, shape)| format!("{key}: {shape}")))
            }
            Self::Fields(name, fields) if fields.is_empty() => write!(out, "{name}"),
            Self::Fields(name, fields) => {
                let fields = list(fields, |(name, shape)| format!("{name}: {shape}"));
                write!(out, "{name} {{ {fields} }}")
            }
        }
    }
}

fn list<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(", ")
}

#[cold]
#[track_caller]
pub(crate) fn mismatch<T: Tangent>(action: &str, first: &T, relation: &str, second: &T) -> ! {
    let (first, second) = (T::shape_of(first), T::shape_of(second));
    panic!("cannot {action} of shape `{first}` {relation} of shape `{second}`")
}
