//! What the crate's source files seem to declare.
//!
//! The tokens of one item do not tell whether `B(x)` calls a function, or whether a module has a
//! function's name. The text around them does. It only proposes a shape of code: rustc refuses one that
//! does not fit.

mod contents;
mod impls;
mod included;
mod traits;
mod types;
mod vectors;
mod words;

pub use impls::{
    blanket_functions, functions_of_bound, has_annotated_impl, has_further_plain_impl,
    has_plain_function, has_unnamed_function, impls_of, may_be_plain, plain_functions,
};
pub use included::may_include;
pub use traits::Apart;
pub use types::{
    Float, Scope, Type, alias_with_numbers, annotated_arity, field_type, has_open_result,
    is_constant_argument, is_generic_type, is_generic_view,
};

use crate::vocabulary;
use proc_macro2::Span;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;
use std::{env, fs};
use traits::Inside;
use words::{functions, header, is_annotated, item, own_namesakes, words};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declaration {
    Function,
    GenericFunction,
    /// One with the attribute right before it, and one without.
    AnnotatedFunction,
    PlainFunction,
    /// One that returns `impl Iterator`.
    IteratorFunction,
    /// One that returns a closure.
    Factory,
    /// A tuple struct or a variant.
    Constructor,
    /// A struct, an enum, an alias or a type parameter.
    Type,
    /// A struct or an enum.
    Definition,
    /// Another name for `f32` or `f64`.
    FloatAlias,
    Trait,
    GenericTrait,
    TraitFunction,
    /// One whose `where` clause asks for more than `Self: Sized`.
    BoundedTraitFunction,
    InherentFunction,
    /// A trait that has a function `from`.
    Converter,
    /// A trait that has an impl.
    Implemented,
    /// A trait that is named after `dyn`.
    Object,
    /// A trait that has `Float` among its supertraits.
    FloatTrait,
    /// A `const` or a `static` with a lower-case name.
    Constant,
    Module,
    /// `use name::name` beside `mod name`, or a function beside it.
    ModuleNamesake,
    Macro,
    AnnotatedMacro,
    /// A differentiable type with a `Cell` or a `RefCell` in it, a function that returns one, or a trait of one.
    CellHolder,
    /// The same for a function value.
    FunctionHolder,
    /// An alias of a `fn` pointer's type, or a function that takes such a pointer.
    Pointer,
    /// A field that is marked `#[no_derivative]`.
    ConstantField,
    /// A field or a function of the type `Vec`, and one of any other.
    Vector,
    NoVector,
    /// Such a field whose elements may be coerced, as pointers and arrays are.
    NestedVector,
    /// A variable that is `mut`, or holds a `move` closure.
    Stateful,
    /// A method that takes `&mut self`.
    Mutator,
    /// One that takes `&self` or `self`.
    Reader,
    /// A lower-case name in a `use`.
    Import,
    /// `Cell`, if it or `RefCell` occurs at all, and likewise `ndarray`, `capacity`, `leak` and `without_derivative`, and `.add` for the method of any operator.
    Spelling,
}

#[derive(Default)]
struct Declared {
    names: BTreeSet<(Declaration, String)>,
    /// Each trait with one of its supertraits.
    supertraits: Vec<(String, String)>,
    /// Each trait with a bound of one of its associated types.
    associated: Vec<(String, String)>,
    parts: contents::Parts,
    traits: traits::Traits,
    impls: impls::Impls,
    items: types::Items,
    /// For each file, the names in its imports, each with the first name there.
    imports: HashMap<PathBuf, Vec<(String, String)>>,
}

/// Whether the file that is being expanded declares `name` in this way.
pub fn declares_here(how: Declaration, name: &str) -> bool {
    file().is_some_and(|file| declared(&file).names.contains(&(how, name.to_owned())))
}

/// Whether the crate has an annotated `Sum` or `Product`, which a generic `sum` may then mean.
pub fn has_own_totals() -> bool {
    declares(Declaration::Spelling, "Sum")
}

/// The same for any file of the crate.
pub fn declares(how: Declaration, name: &str) -> bool {
    of_crate(|it| it.has(how, name))
}

/// All that the crate declares in this way.
pub fn all(how: Declaration) -> Vec<String> {
    of_crate(|declared| {
        let names = declared.names.range((how, String::new())..);
        names.take_while(|(other, _)| *other == how).map(|(_, name)| name.clone()).collect()
    })
}

fn of_crate<T: Default>(question: impl FnOnce(&Declared) -> T) -> T {
    file().map(|file| question(&declared(folder(&file)))).unwrap_or_default()
}

/// The file that is being expanded.
pub fn file() -> Option<PathBuf> {
    proc_macro::is_available().then(|| Span::call_site().unwrap().local_file()).flatten()
}

/// Where the crate of `file` is: a folder, or the file itself if its neighbours are other crates.
fn folder(file: &Path) -> &Path {
    let holds_crates = |folder: &Path| {
        folder.join("Cargo.toml").exists()
            || ["src/bin", "tests", "examples", "benches"].iter().any(|name| {
                let mut package = folder.ancestors().skip(name.split('/').count());
                folder.ends_with(name)
                    && package.next().is_some_and(|it| it.join("Cargo.toml").exists())
            })
    };
    thread_local! {
        static DEPTHS: RefCell<HashMap<PathBuf, usize>> = RefCell::default();
    }
    let find = |file: &PathBuf| file.ancestors().skip(1).position(holds_crates).unwrap_or(0);
    let depth: usize = DEPTHS.with_borrow_mut(|it| *it.entry(file.into()).or_insert_with_key(find));
    file.ancestors().nth(depth).unwrap_or(file)
}

/// Whether the file or the folder at `path` is all of the crate that is being compiled.
fn is_root(path: &Path) -> bool {
    let name: Option<String> = path.file_stem().map(|it| it.to_string_lossy().replace('-', "_"));
    name.is_some_and(|name| name == "src" || env::var("CARGO_CRATE_NAME") == Ok(name))
}

/// An editor keeps one process, so a change to the current file makes all be read again.
fn declared(path: &Path) -> Rc<Declared> {
    type Entry = (SystemTime, Rc<Declared>);
    thread_local! {
        static READ: RefCell<HashMap<PathBuf, Entry>> = RefCell::default();
    }
    let changed: Option<SystemTime> = file().and_then(|it| it.metadata().ok()?.modified().ok());
    READ.with_borrow_mut(|read| {
        if read.get(path).is_none_or(|(when, _)| changed > Some(*when)) {
            let mut declared = Declared::default();
            declared.read(path, is_root(path).then(Vec::new));
            declared.find_float_traits();
            declared.parts.spread(&mut declared.names);
            let when: SystemTime = changed.into_iter().fold(SystemTime::now(), SystemTime::max);
            read.insert(path.to_owned(), (when, Rc::new(declared)));
        }
        read[path].1.clone()
    })
}

impl Declared {
    fn has(&self, how: Declaration, name: &str) -> bool {
        self.names.contains(&(how, name.to_owned()))
    }

    /// `module` is the one that a file or a folder at `path` holds, if that is known.
    fn read(&mut self, path: &Path, module: Option<traits::Module>) {
        if let Ok(entries) = fs::read_dir(path) {
            for path in entries.flatten().map(|entry| entry.path()) {
                let name: Option<&str> = path.file_stem().and_then(OsStr::to_str);
                let inner = module.clone().zip(name).map(|(mut module, name)| {
                    let own: &[&str] = if module.is_empty() { &["lib", "main"] } else { &["mod"] };
                    module.extend((!own.contains(&name)).then(|| name.to_owned()));
                    module
                });
                self.read(&path, inner);
            }
        } else if path.extension().is_some_and(|it| it == "rs")
            && let Ok(text) = fs::read_to_string(path)
        {
            let words: Vec<&str> = words(&text);
            self.scan(path, &words);
            self.items.scan_file(path, &words);
            self.traits.scan(module, &words, |before, rest, is_annotated| {
                self.impls.scan(path, before, rest, is_annotated)
            });
        }
    }

    /// `name`, its supertraits, and theirs.
    fn ancestors<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        reached(name, self.supertraits.iter().map(|(from, to)| (from, to)))
    }

    /// Whether the bounds of the associated types of the trait `name` lead back to it.
    fn is_recursive(&self, name: &str) -> bool {
        let edges = self.supertraits.iter().chain(&self.associated).map(|(from, to)| (from, to));
        let near: Vec<&str> = reached(name, edges.clone());
        let mut bounds = self.associated.iter().filter(|(owner, _)| near.contains(&&**owner));
        bounds.any(|(_, bound)| reached(bound, edges.clone()).contains(&name))
    }

    fn scan(&mut self, file: &Path, words: &[&str]) {
        use Declaration::*;
        // The functions and modules of each block that is open.
        let mut blocks: Vec<Vec<(Declaration, &str)>> = vec![Vec::new()];
        for at in 0..words.len() {
            let (rest, before) = (&words[at..], &words[..at]);
            self.parts.scan(before, rest, &mut self.names);
            vectors::scan(rest, &mut self.names);
            let found: &[(Declaration, &str)] = match *rest {
                ["{", ..] => {
                    blocks.push(Vec::new());
                    continue;
                }
                ["}", ..] => {
                    blocks.truncate((blocks.len() - 1).max(1));
                    continue;
                }
                ["let", "mut", name, ..] | ["let", name, "=", "move", ..] => &[(Stateful, name)],
                ["fn", name, "<", ..] => &[(Function, name), (GenericFunction, name)],
                ["fn", name, "(", "&", "mut", ..] => &[(Function, name), (Mutator, name)],
                ["fn", name, "(", "&" | "self", ..] | ["fn", name, "(", "mut", "self", ..] => {
                    &[(Function, name), (Reader, name)]
                }
                ["fn", name, ..] => &[(Function, name)],
                ["dyn", "crate" | "super", "::", name, ..] | ["dyn", name, ..] => &[(Object, name)],
                [name, "for", ..] if name.starts_with(char::is_uppercase) => &[(Implemented, name)],
                ["mod", name, ..] => &[(Module, name)],
                ["struct", name, "(" | "<", ..] => {
                    &[(Type, name), (Definition, name), (Constructor, name)]
                }
                ["type", name, "=", "f32" | "f64", ";", ..] => &[(Type, name), (FloatAlias, name)],
                ["struct", name, ..] => &[(Type, name), (Definition, name)],
                ["type", name, ..] => &[(Type, name)],
                ["<" | "," | "where", name, ":", ..] if name.starts_with(char::is_uppercase) => {
                    &[(Type, name)]
                }
                ["enum", name, ..] => {
                    self.add_variants(rest);
                    &[(Type, name), (Definition, name)]
                }
                ["trait", name, ..] => {
                    self.add_supertraits(name, &rest[2..]);
                    self.add_members(name, item(rest));
                    if rest.get(2) == Some(&"<") {
                        &[(Trait, name), (GenericTrait, name)]
                    } else {
                        &[(Trait, name)]
                    }
                }
                ["const" | "static", name, ":", ..] if name.starts_with(char::is_lowercase) => {
                    &[(Constant, name)]
                }
                ["impl", ..] if traits::is_inherent(before, rest) => {
                    self.names.extend(
                        functions(item(rest)).map(|name| (InherentFunction, name.to_owned())),
                    );
                    continue;
                }
                ["use", ..] => {
                    self.add_imports(file, rest);
                    for name in own_namesakes(rest) {
                        self.add_to_block(blocks.last_mut(), Function, name);
                    }
                    continue;
                }
                ["macro_rules", "!", name, ..] if is_annotated(before) => {
                    &[(Macro, name), (AnnotatedMacro, name)]
                }
                ["macro_rules", "!", name, ..] => &[(Macro, name)],
                _ => continue,
            };
            if let [(Function, name), ..] = *found {
                self.names.insert((
                    if is_annotated(before) { AnnotatedFunction } else { PlainFunction },
                    name.to_owned(),
                ));
            }
            self.names.extend(found.iter().map(|&(how, name)| (how, name.to_owned())));
            if let [(how @ (Function | Module), name), ..] = *found {
                self.add_to_block(blocks.last_mut(), how, name);
            }
        }
    }

    /// Notes a function or a module, and whether the block has both under one name.
    fn add_to_block<'t>(
        &mut self,
        block: Option<&mut Vec<(Declaration, &'t str)>>,
        how: Declaration,
        name: &'t str,
    ) {
        let Some(block) = block else { return };
        let clashes: bool = block.iter().any(|&(other, known)| other != how && known == name);
        self.names.extend(clashes.then(|| (Declaration::ModuleNamesake, name.to_owned())));
        block.push((how, name));
    }

    fn add_imports(&mut self, file: &Path, item: &[&str]) {
        let mut names = item[1..]
            .iter()
            .take_while(|word| **word != ";")
            .filter(|word| **word == "*" || word.starts_with(char::is_alphabetic));
        let Some(root) = names.next() else { return };
        let imported = names.clone().map(|name| ((*name).to_owned(), (*root).to_owned()));
        self.imports.entry(file.to_owned()).or_default().extend(imported);
        self.names.extend(
            names
                .filter(|it| !it.starts_with(char::is_uppercase))
                .map(|name| (Declaration::Import, (*name).to_owned())),
        );
    }

    fn add_variants(&mut self, item: &[&str]) {
        let body = item.iter().skip_while(|word| **word != "{");
        let (mut depth, mut previous): (usize, &str) = (0, "");
        for &word in body {
            if (word, depth) == ("(", 1) {
                self.names.insert((Declaration::Constructor, previous.to_owned()));
            }
            match word {
                "{" | "(" | "[" => depth += 1,
                "}" | ")" | "]" if depth == 1 => return,
                "}" | ")" | "]" => depth -= 1,
                _ => previous = word,
            }
        }
    }

    fn add_members(&mut self, name: &str, item: &[&str]) {
        for function in functions(item) {
            self.names.insert((Declaration::TraitFunction, function.to_owned()));
            self.names
                .extend((function == "from").then(|| (Declaration::Converter, name.to_owned())));
        }
        for function in item.split(|word| *word == "fn").skip(1).map(header) {
            let clause: Option<&[&str]> = function.split(|word| *word == "where").nth(1);
            if clause.is_some_and(|it| {
                !matches!(it, ["Self", ":", "Sized"] | ["Self", ":", "Sized", ","])
            }) {
                self.names.insert((Declaration::BoundedTraitFunction, function[0].to_owned()));
            }
        }
        for declaration in item.split(|word| *word == "type").skip(1) {
            let bounds = declaration.iter().skip(1).take_while(|word| **word != ";");
            let traits = bounds.filter(|word| word.starts_with(char::is_uppercase));
            self.associated.extend(traits.map(|bound| (name.to_owned(), (*bound).to_owned())));
        }
    }

    /// `header` follows the trait's name.
    fn add_supertraits(&mut self, name: &str, header: &[&str]) {
        let (mut depth, mut is_of_self): (isize, bool) = (0, true);
        for (at, &word) in header.iter().enumerate().take_while(|(_, word)| **word != "{") {
            depth += isize::from(word == "<") - isize::from(word == ">");
            if depth == 0 && ["where", ","].contains(&word) {
                is_of_self = header[at + 1..].starts_with(&["Self", ":"]);
            }
            self.supertraits
                .extend((depth == 0 && is_of_self).then(|| (name.to_owned(), word.to_owned())));
        }
    }

    fn find_float_traits(&mut self) {
        let mut pending: Vec<&str> = vec!["Float"];
        // The crate's own `Float` is one only if it extends its namesake.
        let is_own: bool = self.names.contains(&(Declaration::Trait, "Float".to_owned()));
        if is_own && !self.supertraits.contains(&("Float".to_owned(), "Float".to_owned())) {
            return;
        }
        while let Some(float) = pending.pop() {
            for (name, _) in self.supertraits.iter().filter(|(_, it)| it == float) {
                if self.names.insert((Declaration::FloatTrait, name.clone())) {
                    pending.push(name);
                }
            }
        }
    }
}

/// `start`, and all that the `edges` lead to from there.
fn reached<'a>(
    start: &'a str,
    edges: impl Iterator<Item = (&'a String, &'a String)> + Clone,
) -> Vec<&'a str> {
    let mut reached: Vec<&str> = vec![start];
    for at in 0.. {
        let Some(&from) = reached.get(at) else { break };
        for (_, to) in edges.clone().filter(|(it, _)| *it == from) {
            reached.extend((!reached.contains(&&**to)).then_some(&**to));
        }
    }
    reached
}

/// Whether `name(..)` builds a value. Its spelling decides unless the source does.
pub fn is_constructor(name: &str) -> bool {
    let is_capitalised: bool = name.starts_with(char::is_uppercase);
    let said = |declares: fn(Declaration, &str) -> bool| match (
        declares(Declaration::Constructor, name),
        declares(Declaration::Function, name),
    ) {
        (true, true) => Some(is_capitalised),
        (builds, calls) => (builds || calls).then_some(builds),
    };
    said(declares_here).or_else(|| said(declares)).unwrap_or(is_capitalised && !name.contains('_'))
}

/// Whether the path with these `segments` leads to a trait of this crate.
pub fn is_own_trait(segments: &[String]) -> bool {
    segments.last().is_some_and(|name| declares(Declaration::Trait, name)) && !is_foreign(segments)
}

pub fn is_annotated_trait(name: &str) -> bool {
    of_crate(|it| it.traits.annotated.contains(name))
}

/// Whether a bound with these `segments` makes a type parameter a float.
pub fn is_float_bound(segments: &[String]) -> bool {
    segments.last().is_some_and(|name| match is_own_trait(segments) {
        true => declares(Declaration::FloatTrait, name),
        false => vocabulary::is_float_bound(name),
    })
}

/// The traits that a bound of this name stands for: itself, and its supertraits if it is the crate's own.
pub fn ancestors(name: &str) -> Vec<String> {
    let Some(file) = file() else { return vec![name.to_owned()] };
    let declared: Rc<Declared> = declared(folder(&file));
    declared.ancestors(name).into_iter().map(str::to_owned).collect()
}

/// Whether a bound of this name gives a type a `from` of the crate's own.
pub fn converts(name: &str) -> bool {
    ancestors(name).iter().any(|it| declares(Declaration::Converter, it))
}

/// Where the crate's trait `name` has its derivatives, if that is in a second trait.
pub fn apart(name: &str) -> Option<Apart> {
    placement(name).ok()
}

/// Whether it would have a second trait, if its `pub use` had the attribute.
pub fn is_unexported(name: &str) -> bool {
    placement(name).err() == Some(Inside::Unexported)
}

fn placement(name: &str) -> Result<Apart, Inside> {
    let declared: Rc<Declared> = declared(folder(&file().ok_or(Inside::Settled)?));
    match declared.traits.apart(name, |child, parent| declared.ancestors(child).contains(&parent)) {
        // Its second trait would be among its own supertraits.
        Ok(_) | Err(Inside::Unexported) if declared.is_recursive(name) => Err(Inside::Settled),
        placement => placement,
    }
}

/// Whether the crate's trait `name` extends all iterators of some item.
pub fn extends_iterators(name: &str) -> bool {
    file().is_some_and(|file| declared(folder(&file)).traits.of_iterators.contains(name))
}

/// Whether the path with these `segments` seems to lead into another crate.
pub fn is_foreign(segments: &[String]) -> bool {
    let is_crate = |name: &str| {
        !["crate", "$crate", "self", "super"].contains(&name)
            && !declares(Declaration::Module, name)
    };
    match segments {
        [name] => {
            let imports: Vec<(String, String)> = of_crate(|it| {
                file().and_then(|file| it.imports.get(&file).cloned()).unwrap_or_default()
            });
            imports.iter().any(|it| it.0 == *name && is_crate(&it.1))
                && name.starts_with(char::is_uppercase)
                && !declares_here(Declaration::Trait, name)
        }
        _ => segments.first().is_some_and(|first| is_crate(first)),
    }
}

/// Whether the file leaves `Some` or `Ok` to std.
pub fn is_of_std(variant: &str) -> bool {
    !declares_here(Declaration::Constructor, variant)
        && !declares_here(Declaration::Function, variant)
}

/// Whether `name::function` seems to be a function of a type or a trait, and not of a module.
pub fn is_owner(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
        || vocabulary::is_primitive_type(name)
        || (declares(Declaration::Type, name) && !declares(Declaration::Module, name))
}

/// Whether each function of this name gives a `Vec`, or each field `.name` is one.
pub fn is_vector(name: &str) -> bool {
    declares(Declaration::Vector, name) && !declares(Declaration::NoVector, name)
}
