//! Which of the crate's annotated traits have their derivatives in a second trait, and where that is.
//!
//! Derivatives in the trait itself come along with every bound and every trait object, but each impl must have
//! them. So they are kept apart if an impl lacks the attribute, or is generic and has them only for some types.
//! No `use` brings the second trait along, which therefore needs a path that holds in the whole crate.

use super::words::{at_depth, attributes, header, is_annotated, item, starts_item};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

/// The modules on the way from the crate's root.
pub(super) type Module = Vec<String>;

#[derive(Clone)]
pub struct Apart {
    pub module: Module,
    /// Whether it serves only sized types, and so leaves `dyn Trait` a type.
    pub is_sized: bool,
}

/// Why a trait keeps its derivatives inside.
#[derive(PartialEq)]
pub(super) enum Inside {
    Settled,
    /// Only because a second trait would be hidden in a private module.
    Unexported,
}

#[derive(Default)]
pub(super) struct Traits {
    /// `None` for one that has no path or no attribute, or shares its name.
    homes: BTreeMap<String, Option<Module>>,
    /// The modules that import each name under the attribute, and so have its second trait too.
    exports: BTreeSet<(String, Module)>,
    /// The modules of which the parent has a `pub use module::*`, which takes a second trait along.
    spilled: BTreeSet<Module>,
    /// Those that have the attribute.
    pub annotated: BTreeSet<String>,
    /// For each capitalised name, the innermost module around all its uses outside imports.
    reach: BTreeMap<String, Module>,
    /// Each with whether the whole crate sees it, if it sees the parent.
    modules: BTreeMap<Module, bool>,
    /// Those with an impl that may have no derivatives.
    partial: BTreeSet<String>,
    /// Those with an impl that lacks the attribute, and so cannot keep their derivatives inside.
    unannotated: BTreeSet<String>,
    /// Those after `dyn`, or after `impl` in a result. Such a type has no second bound.
    opaque: BTreeSet<String>,
    /// Those of them that are so in an item with the attribute, the derive or an operator.
    opaque_in_derivative: BTreeSet<String>,
    of_unsized: BTreeSet<String>,
    /// Those with an annotated `impl<I: Iterator<Item = ..>> Trait for I`.
    pub of_iterators: BTreeSet<String>,
}

/// An open brace.
#[derive(Clone, Default)]
struct Block {
    module: Option<Module>,
    is_annotated: bool,
    /// Whether it is in an item with the attribute, the derive or an operator.
    is_differentiated: bool,
}

impl Traits {
    /// `words` are those of the file of `module`. `visit` sees them before and from each place, and
    /// whether that is in an annotated module.
    pub fn scan(
        &mut self,
        module: Option<Module>,
        words: &[&str],
        mut visit: impl FnMut(&[&str], &[&str], bool),
    ) {
        self.scan_names(module.as_deref().unwrap_or_default(), words);
        let mut blocks: Vec<Block> = vec![Block { module, ..Block::default() }];
        for at in 0..words.len() {
            let (before, rest) = words.split_at(at);
            let Some(block) = blocks.last() else { return };
            visit(before, rest, block.is_annotated);
            let inner =
                |name: &str| Some([&block.module.as_ref()?[..], &[name.to_owned()]].concat());
            let is_differentiated = || {
                block.is_differentiated
                    || is_annotated(before)
                    || attributes(before).contains(&"Differentiable")
                    || item(rest).windows(4).any(|it| it == ["!", "(", "at", ":"])
            };
            match (before, rest) {
                ([before @ .., "mod", name], ["{", ..]) => {
                    let is_annotated: bool = block.is_annotated || is_annotated(before);
                    blocks.push(Block {
                        module: inner(name),
                        is_annotated,
                        is_differentiated: is_annotated,
                    });
                }
                (_, ["{", ..]) => blocks
                    .push(Block { is_differentiated: is_differentiated(), ..Block::default() }),
                (_, ["}", ..]) => drop(blocks.pop()),
                (_, ["mod", name, ..]) if !attributes(before).contains(&"path") => {
                    let is_visible: bool =
                        matches!(before, [.., "pub"] | [.., "pub", "(", "crate", ")"]);
                    self.modules.extend(inner(name).map(|module| (module, is_visible)));
                }
                (_, ["trait", name, ..]) => {
                    self.annotated.extend(
                        (block.is_annotated || is_annotated(before)).then(|| (*name).to_owned()),
                    );
                    let is_eligible: bool = self.annotated.contains(*name)
                        && !attributes(before)
                            .iter()
                            .any(|it| ["required", "no_derivative"].contains(it))
                        && !self.homes.contains_key(*name);
                    self.homes
                        .insert((*name).to_owned(), block.module.clone().filter(|_| is_eligible));
                }
                (_, ["impl", ..]) if starts_item(before) => {
                    self.scan_impl(header(&rest[1..]), block.is_annotated || is_annotated(before));
                }
                (
                    [.., "pub"],
                    ["use", "self", "::", name, "::", "*", ..] | ["use", name, "::", "*", ..],
                ) => self.spilled.extend(inner(name)),
                (_, ["use", rest @ ..]) if is_annotated(before) => {
                    let names = rest.iter().take_while(|word| **word != ";");
                    self.exports.extend(
                        names.filter_map(|name| Some(((*name).to_owned(), block.module.clone()?))),
                    );
                }
                (_, ["dyn", rest @ ..]) => self.add_opaque(rest, is_differentiated()),
                ([.., "-"], [">", rest @ ..]) => {
                    let result: &[&str] = header(rest);
                    if let Some(at) = result.iter().position(|word| *word == "impl") {
                        self.add_opaque(&result[at + 1..], is_differentiated());
                    }
                }
                ([.., name, "+"], ["?", "Sized", ..]) | (_, ["?", "Sized", "+", name, ..]) => {
                    self.of_unsized.insert((*name).to_owned());
                }
                _ => {}
            }
        }
    }

    /// `words` follow a `dyn` or an `impl`.
    fn add_opaque(&mut self, words: &[&str], is_differentiated: bool) {
        self.opaque.extend(bounds(words));
        self.opaque_in_derivative.extend(bounds(words).filter(|_| is_differentiated));
    }

    fn scan_names(&mut self, module: &[String], words: &[&str]) {
        let code = words
            .split(|word| *word == ";")
            .flat_map(|part| part.split(|word| *word == "use").next());
        let names: BTreeSet<&str> =
            code.flatten().copied().filter(|word| word.starts_with(char::is_uppercase)).collect();
        for name in names {
            let reach: &mut Module =
                self.reach.entry(name.to_owned()).or_insert_with(|| module.to_vec());
            reach.truncate(reach.iter().zip(module).take_while(|(a, b)| a == b).count());
        }
    }

    fn scan_impl(&mut self, header: &[&str], is_annotated: bool) {
        let outer: Vec<usize> = at_depth(header, 0).collect();
        let Some(keyword) = outer.iter().position(|&at| header[at] == "for") else { return };
        let Some(name) = keyword.checked_sub(1).map(|it| header[outer[it]]) else { return };
        let parameters: &[&str] = &header[..outer[0]];
        let is_type = |at: usize| {
            ["<", ","].contains(&parameters[at - 1]) && !["'", "const"].contains(&parameters[at])
        };
        if !is_annotated || at_depth(parameters, 1).any(is_type) {
            self.partial.insert(name.to_owned());
        }
        self.unannotated.extend((!is_annotated).then(|| name.to_owned()));
        let ty: &[&str] = &header[outer[keyword] + 1..];
        if let [own] | [own, "where", ..] = ty
            && is_annotated
            && header.windows(5).any(|it| it == [*own, ":", "Iterator", "<", "Item"])
        {
            self.of_iterators.insert(name.to_owned());
        }
        if matches!(ty, ["[" | "str", ..]) && !ty.contains(&";") || header.contains(&"?") {
            self.of_unsized.insert(name.to_owned());
        }
    }

    /// `extends` says whether its first trait has the second among its supertraits, or is that one.
    pub fn apart(&self, name: &str, extends: impl Fn(&str, &str) -> bool) -> Result<Apart, Inside> {
        let home: Option<&Module> = self.homes.get(name).and_then(Option::as_ref);
        let home: &Module = home.filter(|_| self.partial.contains(name)).ok_or(Inside::Settled)?;
        let is_among = |traits: &BTreeSet<String>| traits.iter().any(|it| extends(it, name));
        let is_sized: bool = !is_among(&self.of_unsized);
        // The objects of plain code do without derivatives, if some impl does.
        let spares_objects: bool =
            is_sized && self.unannotated.contains(name) && !is_among(&self.opaque_in_derivative);
        if is_among(&self.opaque) && !spares_objects {
            return Err(Inside::Settled);
        }
        let module: Module = self.open_module(name, home, extends).ok_or(Inside::Unexported)?;
        Ok(Apart { module, is_sized })
    }

    /// A module that has the second trait, and that all users of the first can name.
    fn open_module(
        &self,
        name: &str,
        home: &Module,
        extends: impl Fn(&str, &str) -> bool,
    ) -> Option<Module> {
        // A subtrait with the attribute answers for its supertraits.
        let is_named =
            |it: &&String| *it == name || (!self.annotated.contains(*it) && extends(it, name));
        let is_used_inside = |parent: &[String]| {
            self.homes
                .keys()
                .filter(is_named)
                .all(|it| self.reach.get(it).is_none_or(|reach| reach.starts_with(parent)))
        };
        let is_open = |module: &[String]| {
            self.modules
                .get(module)
                .is_some_and(|&is_public| is_public || is_used_inside(&module[..module.len() - 1]))
        };
        let exports = self.exports.iter().filter(|(it, _)| it == name).map(|(_, module)| module);
        let holders = exports.chain([home]).flat_map(|module| {
            successors(Some(&module[..]), |it| {
                self.spilled.contains(*it).then(|| &it[..it.len() - 1])
            })
        });
        let open =
            holders.filter(|module| (1..=module.len()).all(|depth| is_open(&module[..depth])));
        open.min_by_key(|module| module.len()).map(<[String]>::to_vec)
    }
}

/// Whether the `impl` that `rest` starts with is a block without a trait.
pub(super) fn is_inherent(before: &[&str], rest: &[&str]) -> bool {
    let header: &[&str] = header(rest);
    starts_item(before)
        && rest.get(header.len()) == Some(&"{")
        && !header.iter().take_while(|word| **word != "where").any(|word| *word == "for")
}

/// The names in the list of bounds that `words` start with.
fn bounds<'a>(words: &'a [&'a str]) -> impl Iterator<Item = String> {
    let words: &[&str] = header(words);
    let outer = at_depth(words, 0).map(|at| words[at]);
    let is_name = |word: &str| word.starts_with(char::is_alphabetic) && word != "where";
    outer
        .take_while(move |word| is_name(word) || ["::", "+", "'"].contains(word))
        .map(str::to_owned)
}
