//! The types that the crate's text gives to fields, constants and the results of functions.
//!
//! Rustc takes half the time for arithmetic on known floats. Each answer is given only where one item can
//! be meant, and rustc still refuses a value that is taken for a float and is none.

use super::words::{at_depth, header, list, starts_item, words};
use super::{Declaration, Declared, of_crate};
use crate::vocabulary;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// An alias may name another this often.
const MOST_ALIASES: usize = 4;

#[derive(Clone, Default)]
pub enum Type {
    #[default]
    Unknown,
    Float(Float),
    Integer,
    Reference(Rc<Type>),
    /// A slice, an array or a `Vec`.
    Sequence(Rc<Type>),
    Iterator(Rc<Type>),
    Tuple(Rc<[Type]>),
    /// With its generic arguments.
    Struct(Rc<Item>, Rc<[Type]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Float {
    /// `f32` or `f64`
    Primitive,
    /// A type parameter.
    Generic,
}

/// The generic parameters and `Self`, each with what it stands for.
pub type Scope = Vec<(String, Type)>;

/// A struct, an alias, a constant or a function. A type in it is its words, with spaces between.
#[derive(Default)]
pub struct Item {
    name: String,
    file: PathBuf,
    /// Without lifetimes. Those of a function start with the arguments of its impl's type.
    parameters: Vec<String>,
    /// How many of them are those.
    inherited: usize,
    fields: Vec<(String, String)>,
    /// That of anything but a struct.
    ty: Option<String>,
}

/// By name. That of an inherent function or constant is `Owner::name`.
#[derive(Default)]
pub(super) struct Items {
    types: HashMap<String, Vec<Rc<Item>>>,
    values: HashMap<String, Vec<Rc<Item>>>,
}

/// The impl or the trait that an item is in.
#[derive(Clone, Default)]
struct Owner {
    /// `None` unless it is an inherent impl.
    name: Option<String>,
    arguments: Vec<String>,
    parameters: Vec<String>,
}

impl Owner {
    /// `rest` starts with `impl`.
    fn of(rest: &[&str]) -> Self {
        let header: &[&str] = header(&rest[1..]);
        let outer: Vec<usize> =
            at_depth(header, 0).take_while(|&at| header[at] != "where").collect();
        let [at] = outer[..] else { return Self::default() };
        let arguments: Vec<String> =
            generics(&header[at + 1..]).iter().map(|it| it.join(" ")).collect();
        Self { name: Some(header[at].to_owned()), arguments, parameters: parameters(header) }
    }
}

impl Items {
    pub fn scan_file(&mut self, file: &Path, words: &[&str]) {
        // For each open brace, the impl or the trait whose it is.
        let (mut blocks, mut next): (Vec<Option<Owner>>, Option<Owner>) = (Vec::new(), None);
        let mut is_import: bool = false;
        for at in 0..words.len() {
            let (before, rest) = words.split_at(at);
            match rest[0] {
                "{" => blocks.push(next.take()),
                "}" => drop(blocks.pop()),
                "use" | ";" => is_import = rest[0] == "use",
                "impl" if starts_item(before) => next = Some(Owner::of(rest)),
                "trait" => next = Some(Owner::default()),
                "as" if is_import => self.add(file, rest, None),
                "const" if matches!(before, [.., "<" | "," | "*"]) => {}
                "struct" | "enum" | "union" | "type" | "fn" | "const" | "static" => {
                    self.add(file, rest, blocks.last().and_then(Option::as_ref));
                }
                _ => {}
            }
        }
    }

    /// Notes the item that `rest` may start with. Another name for one is both a type and a value.
    fn add(&mut self, file: &Path, rest: &[&str], owner: Option<&Owner>) {
        let [keyword, name, after @ ..] = rest else { return };
        let mut item = Item {
            name: (*name).to_owned(),
            file: file.to_owned(),
            parameters: parameters(after),
            ..Item::default()
        };
        let header: &[&str] = if *keyword == "as" { &[] } else { header(after) };
        let header: &[&str] = &header[at_depth(header, 0).next().unwrap_or(header.len())..];
        let joined =
            |ty: &[&str]| Some(ty.split(|it| ["=", "where"].contains(it)).next()?.join(" "));
        match (*keyword, header) {
            ("struct", _) => item.fields = fields(&after[at_depth(after, 0).next().unwrap_or(0)..]),
            ("type", ["=", ty @ ..]) | ("const" | "static", [":", ty @ ..]) => item.ty = joined(ty),
            ("const" | "static", _) => return,
            ("as", _) => item.ty = Some(String::new()),
            ("fn", ["(", ..]) => {
                let end: usize = list(header).1;
                item.ty = header[end..].strip_prefix(&["-", ">"]).and_then(joined);
            }
            _ => {}
        }
        let key: String = match owner {
            None => item.name.clone(),
            Some(Owner { name: Some(owner), arguments, parameters }) => {
                item.inherited = arguments.len();
                item.parameters = [&arguments[..], parameters, &item.parameters].concat();
                format!("{owner}::{name}")
            }
            Some(_) => return,
        };
        let (is_value, item): (bool, Rc<Item>) =
            (["fn", "const", "static"].contains(keyword), Rc::new(item));
        for (items, belongs) in
            [(&mut self.types, !is_value), (&mut self.values, is_value || *keyword == "as")]
        {
            if belongs {
                items.entry(key.clone()).or_default().push(item.clone());
            }
        }
    }
}

/// The parts of the `<..>` that `words` may start with, without lifetimes.
fn generics<'a>(words: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let parts = if words.first() == Some(&"<") { list(words).0 } else { Vec::new() };
    parts.into_iter().filter(|part| part[0] != "'").collect()
}

fn parameters(words: &[&str]) -> Vec<String> {
    generics(words)
        .iter()
        .filter_map(|it| it.iter().find(|word| **word != "const"))
        .map(|it| (*it).to_owned())
        .collect()
}

/// `body` follows a struct's parameters. One with a `where` or a `cfg` is passed over.
fn fields(body: &[&str]) -> Vec<(String, String)> {
    let (parts, end) =
        if matches!(body, ["{" | "(", ..]) { list(body) } else { Default::default() };
    let field = |(position, mut part): (usize, &[&str])| {
        while let ["#" | "pub", rest @ ..] = part {
            let is_group: bool =
                part[0] == "#" || matches!(rest, ["(", "crate" | "super" | "in" | "self", ..]);
            part = &rest[if is_group { list(rest).1 } else { 0 }..];
        }
        match part {
            [name, ":", ty @ ..] => ((*name).to_owned(), ty.join(" ")),
            ty => (position.to_string(), ty.join(" ")),
        }
    };
    parts
        .into_iter()
        .filter(|_| !body[..end].iter().any(|it| ["cfg", "$"].contains(it)))
        .enumerate()
        .map(field)
        .collect()
}

/// Resolves the names in one file.
struct Reader<'a> {
    declared: &'a Declared,
    file: &'a Path,
    scope: &'a [(String, Type)],
    aliases: usize,
}

impl Reader<'_> {
    fn ty(&self, words: &[&str]) -> Type {
        match words {
            ["&", "'", _, "mut", rest @ ..]
            | ["&", "'", _, rest @ ..]
            | ["&", "mut", rest @ ..]
            | ["&", rest @ ..] => Type::Reference(self.ty(rest).into()),
            ["[", inner @ .., "]"] if !inner.contains(&"=") => {
                let length: Option<usize> =
                    inner.iter().rposition(|it| *it == ";").filter(|_| inner.last() != Some(&"]"));
                Type::Sequence(self.ty(&inner[..length.unwrap_or(inner.len())]).into())
            }
            ["(", ..] if words.contains(&",") && list(words).0.len() > 1 => {
                Type::Tuple(list(words).0.iter().map(|it| self.ty(it)).collect())
            }
            _ => {
                let (path, rest) =
                    words.split_at(words.iter().position(|it| *it == "<").unwrap_or(words.len()));
                let is_whole: bool = rest.is_empty() || list(rest).1 == rest.len();
                let arguments: Rc<[Type]> = generics(rest).iter().map(|it| self.ty(it)).collect();
                self.named(path, arguments).filter(|_| is_whole).unwrap_or_default()
            }
        }
    }

    fn named(&self, path: &[&str], arguments: Rc<[Type]>) -> Option<Type> {
        let name: &str = path.last()?;
        if let Some((_, ty)) = self.scope.iter().find(|it| it.0 == path[0]) {
            return (path.len() == 1).then(|| ty.clone());
        }
        let Some(candidates) = self.declared.items.types.get(name) else {
            return match (path, &arguments[..]) {
                ([name], []) if vocabulary::is_float_type(name) => {
                    Some(Type::Float(Float::Primitive))
                }
                ([name], []) if vocabulary::is_integer_type(name) => Some(Type::Integer),
                (["Vec"], [element]) if !self.is_foreign(path) => {
                    Some(Type::Sequence(element.clone().into()))
                }
                _ => None,
            };
        };
        let item: &Rc<Item> = self.only(path, candidates)?;
        match &item.ty {
            Some(ty) => (self.aliases < MOST_ALIASES)
                .then(|| item.read(self.declared, ty, &arguments, self.aliases + 1, None)),
            None => Some(Type::Struct(item.clone(), arguments)),
        }
    }

    /// The one that `path` can mean. A name is its own file's, if that has one.
    fn only<'i>(&self, path: &[&str], candidates: &'i [Rc<Item>]) -> Option<&'i Rc<Item>> {
        let is_near = |it: &&Rc<Item>| path.len() == 1 && it.file == self.file;
        let near: Vec<&Rc<Item>> = candidates.iter().filter(is_near).collect();
        match (&near[..], candidates) {
            _ if self.is_foreign(path) => None,
            ([item], _) => Some(item),
            (_, [item]) => Some(item),
            _ => None,
        }
    }

    /// Whether the path, or an import in the file, may lead to another crate or into a type.
    fn is_foreign(&self, path: &[&str]) -> bool {
        let is_module = |name: &str| {
            ["crate", "self", "super"].contains(&name)
                || self.declared.has(Declaration::Module, name)
        };
        match path {
            [name] => self
                .declared
                .imports
                .get(self.file)
                .into_iter()
                .flatten()
                .any(|it| it.0 == *name && !is_module(&it.1)),
            _ => !path[..path.len() - 1].iter().all(|it| *it == "::" || is_module(it)),
        }
    }
}

impl Item {
    fn read(
        &self,
        declared: &Declared,
        ty: &str,
        arguments: &[Type],
        aliases: usize,
        this: Option<&Type>,
    ) -> Type {
        let given = arguments.iter().cloned().chain(std::iter::repeat(Type::Unknown));
        let this = ("Self".to_owned(), this.cloned().unwrap_or_default());
        let scope: Scope = self.parameters.iter().cloned().zip(given).chain([this]).collect();
        Reader { declared, file: &self.file, scope: &scope, aliases }
            .ty(&ty.split(' ').collect::<Vec<&str>>())
    }
}

fn here(scope: &[(String, Type)], question: impl FnOnce(&Reader) -> Option<Type>) -> Type {
    let ask = |declared: &Declared, file: &Path| {
        question(&Reader { declared, file, scope, aliases: 0 }).unwrap_or_default()
    };
    match super::file() {
        Some(file) => of_crate(|declared| ask(declared, &file)),
        None => ask(&Declared::default(), Path::new("")),
    }
}

impl Type {
    pub fn written(ty: &impl quote::ToTokens, scope: &[(String, Type)]) -> Self {
        let text: String = ty.to_token_stream().to_string();
        here(scope, |reader| Some(reader.ty(&words(&text))))
    }

    /// That of the constant at `path`, or of the result of the function there.
    pub fn of_value(path: &[String], scope: &[(String, Type)]) -> Self {
        let path: Vec<&str> = path.iter().map(String::as_str).collect();
        let (name, owner) = (*path.last().unwrap_or(&""), &path[..path.len().saturating_sub(1)]);
        here(scope, |reader| {
            let imports = reader.declared.imports.get(reader.file).into_iter().flatten();
            let is_of_std: bool = match owner {
                [] => imports.clone().any(|it| it.0 == name && ["std", "core"].contains(&&*it.1)),
                [.., module] => *module == "consts" || vocabulary::is_float_type(module),
            };
            let candidates: Option<&Vec<Rc<Item>>> = reader.declared.items.values.get(name);
            match (reader.named(owner, Rc::new([])), candidates) {
                (Some(this @ Self::Struct(..)), _) => this.associated(reader.declared, name),
                (_, None) => (is_of_std && vocabulary::is_float_constant(name))
                    .then_some(Self::Float(Float::Primitive)),
                (_, Some(candidates)) => {
                    let item: &Rc<Item> = reader.only(&path, candidates)?;
                    // Without an import, it may be a glob's.
                    let is_near: bool = !owner.is_empty()
                        || item.file == reader.file
                        || name.starts_with(char::is_uppercase)
                        || imports.clone().any(|it| it.0 == name);
                    Some(item.read(
                        reader.declared,
                        item.ty.as_ref().filter(|_| is_near)?,
                        &[],
                        0,
                        None,
                    ))
                }
            }
        })
    }

    fn associated(&self, declared: &Declared, name: &str) -> Option<Self> {
        let Self::Struct(owner, arguments) = self else { return None };
        let [item] = &declared.items.values.get(&format!("{}::{name}", owner.name))?[..] else {
            return None;
        };
        let is_its_own: bool = declared.items.types.get(&owner.name)?.len() == 1;
        let arguments: &[Type] = &arguments[..item.inherited.min(arguments.len())];
        Some(item.read(
            declared,
            item.ty.as_ref().filter(|_| is_its_own)?,
            arguments,
            0,
            Some(self),
        ))
    }

    /// The result of a method, unless a trait of the crate has one of that name.
    pub fn method(&self, name: &str) -> Self {
        let result = |declared: &Declared| match (self.core(), name) {
            _ if declared.has(Declaration::TraitFunction, name) => None,
            (Self::Sequence(_), "len") => Some(Self::Integer),
            (Self::Sequence(it), "iter" | "iter_mut") => {
                Some(Self::Iterator(Self::Reference(it.clone()).into()))
            }
            (Self::Sequence(_), "to_vec")
            | (Self::Iterator(_), "rev" | "skip" | "take" | "step_by") => Some(self.core().clone()),
            (this, _) => this.associated(declared, name),
        };
        match self.core() {
            Self::Unknown => Self::Unknown,
            _ => here(&[], |reader| result(reader.declared)),
        }
    }

    pub fn field(&self, name: &str) -> Self {
        match self.core() {
            Self::Tuple(parts) => {
                name.parse().ok().and_then(|at: usize| parts.get(at)).cloned().unwrap_or_default()
            }
            this @ Self::Struct(item, arguments) => here(&[], |reader| {
                let (_, ty) = item.fields.iter().find(|it| it.0 == name)?;
                Some(item.read(reader.declared, ty, arguments, 0, Some(this)))
            }),
            _ => Self::Unknown,
        }
    }

    pub fn element(&self) -> Self {
        if let Self::Sequence(element) = self.core() { Self::clone(element) } else { Self::Unknown }
    }

    /// What a `for` loop gets from it.
    pub fn item(&self) -> Self {
        match (self, self.core()) {
            (Self::Iterator(item) | Self::Sequence(item), _) => Self::clone(item),
            (_, Self::Sequence(element)) => Self::Reference(element.clone()),
            _ => Self::Unknown,
        }
    }

    pub fn referent(&self) -> Self {
        if let Self::Reference(referent) = self { Self::clone(referent) } else { Self::Unknown }
    }

    /// What is behind all its references.
    pub fn core(&self) -> &Self {
        if let Self::Reference(referent) = self { referent.core() } else { self }
    }

    pub fn float(&self) -> Option<Float> {
        if let Self::Float(float) = self { Some(*float) } else { None }
    }

    /// The same for an operand. Only the primitives have operators on references.
    pub fn operand(&self) -> Option<Float> {
        self.float().or(self.referent().float().filter(|it| *it == Float::Primitive))
    }
}
