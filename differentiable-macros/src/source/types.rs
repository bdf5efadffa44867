//! The types that the crate's text gives to fields, constants and the results of functions.
//!
//! Rustc takes half the time for arithmetic on known floats. Each answer is given only where one item can
//! be meant, and rustc still refuses a value that is taken for a float and is none.

use super::words::{at_depth, attributes, group, header, is_annotated, list, starts_item, words};
use super::{Declaration, Declared, of_crate};
use crate::vocabulary;
use std::collections::{HashMap, HashSet};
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
    /// Whether it is in no inner module of that.
    is_outermost: bool,
    /// Without lifetimes. Those of a function start with the arguments of its impl's type.
    parameters: Vec<String>,
    /// How many of them are those.
    inherited: usize,
    fields: Vec<(String, String)>,
    /// Those of its `parameters` that only constant fields name.
    constants: Vec<String>,
    /// Whether it is a struct with a lifetime.
    borrows: bool,
    /// That of anything but a struct.
    ty: Option<String>,
    /// That of a function with the attribute, unless it has type parameters of its own.
    arity: Option<usize>,
    /// Whether it is a function with a type parameter that only its result settles.
    is_open: bool,
}

/// By name. That of an inherent function or constant is `Owner::name`.
#[derive(Default)]
pub(super) struct Items {
    types: HashMap<String, Vec<Rc<Item>>>,
    values: HashMap<String, Vec<Rc<Item>>>,
    /// The names that also stand for something else somewhere.
    doubtful: HashSet<String>,
    /// Those that a macro is given, and may declare.
    of_macros: HashSet<String>,
}

/// An open brace.
enum Block {
    Module,
    Members(Owner),
    Other,
}

/// The impl or the trait that an item is in.
#[derive(Clone, Default)]
struct Owner {
    /// `None` unless it is an inherent impl for all arguments.
    name: Option<String>,
    arguments: Vec<String>,
    parameters: Vec<String>,
    is_annotated: bool,
}

impl Owner {
    /// `rest` starts with `impl`.
    fn of(before: &[&str], rest: &[&str]) -> Self {
        let header: &[&str] = header(&rest[1..]);
        let outer: Vec<usize> =
            at_depth(header, 0).take_while(|&at| header[at] != "where").collect();
        let [at] = outer[..] else { return Self::default() };
        let arguments: Vec<String> =
            generics(&header[at + 1..]).iter().map(|it| it.join(" ")).collect();
        let parameters: Vec<String> = parameters(header);
        // For other arguments, the name may mean another function.
        let name: Option<String> =
            arguments.iter().all(|it| parameters.contains(it)).then(|| header[at].to_owned());
        Self { name, arguments, parameters, is_annotated: is_annotated(before) }
    }
}

impl Items {
    pub fn scan_file(&mut self, file: &Path, words: &[&str]) {
        let (mut blocks, mut next): (Vec<Block>, Block) = (Vec::new(), Block::Other);
        let mut is_import: bool = false;
        for at in 0..words.len() {
            let (before, rest) = words.split_at(at);
            let is_in_module: bool = blocks.iter().all(|it| matches!(it, Block::Module));
            match *rest {
                ["{", ..] => blocks.push(std::mem::replace(&mut next, Block::Other)),
                ["}", ..] => drop(blocks.pop()),
                ["use" | ";", ..] => is_import = rest[0] == "use",
                ["mod", _, "{", ..] => next = Block::Module,
                ["impl", ..] if starts_item(before) => {
                    next = Block::Members(Owner::of(before, rest))
                }
                ["trait", ..] => next = Block::Members(Owner::default()),
                ["as", name, ..] if is_import => self.doubtful.extend([name.to_owned()]),
                ["const", ..] if matches!(before, [.., "<" | "," | "*"]) => {}
                // Its variants may be imported by a glob.
                ["enum", name, ..] => {
                    let body: &[&str] = &rest[header(rest).len()..];
                    let variants = list(body)
                        .0
                        .into_iter()
                        .filter_map(|it| it.iter().find(|it| it.starts_with(char::is_uppercase)));
                    self.doubtful.extend(
                        variants
                            .filter(|it| !it.contains(char::is_lowercase))
                            .chain([&name])
                            .map(|it| (*it).to_owned()),
                    );
                }
                ["struct", name, ";", ..] | ["union", name, ..] => {
                    self.doubtful.extend([name.to_owned()])
                }
                ["struct" | "type" | "fn" | "const" | "static", name, ..] => {
                    match blocks.split_last() {
                        Some((Block::Members(owner), _)) => {
                            self.add(file, before, rest, Some(owner), false)
                        }
                        _ if is_in_module && !attributes(before).contains(&"cfg") => {
                            self.add(file, before, rest, None, blocks.is_empty())
                        }
                        _ => self.doubtful.extend([name.to_owned()]),
                    }
                }
                [name, "!", "(" | "{" | "[", ..]
                    if is_in_module && name != "macro_rules" && starts_item(before) =>
                {
                    self.of_macros
                        .extend(rest[2..][..group(&rest[2..])].iter().map(|it| (*it).to_owned()));
                }
                _ => {}
            }
        }
    }

    /// Notes the item that `rest` may start with.
    fn add(
        &mut self,
        file: &Path,
        before: &[&str],
        rest: &[&str],
        owner: Option<&Owner>,
        is_outermost: bool,
    ) {
        let [keyword, name, after @ ..] = rest else { return };
        let mut item = Item {
            name: (*name).to_owned(),
            file: file.to_owned(),
            is_outermost,
            parameters: parameters(after),
            ..Item::default()
        };
        let header: &[&str] = header(after);
        let header: &[&str] = &header[at_depth(header, 0).next().unwrap_or(header.len())..];
        let joined =
            |ty: &[&str]| Some(ty.split(|it| ["=", "where"].contains(it)).next()?.join(" "));
        match (*keyword, header) {
            ("struct", _) => {
                item.fields = fields(&after[at_depth(after, 0).next().unwrap_or(0)..]);
                item.borrows = after.starts_with(&["<", "'"]);
                item.constants = constant_parameters(&item.parameters, after);
            }
            ("type", ["=", ty @ ..]) | ("const" | "static", [":", ty @ ..]) => item.ty = joined(ty),
            ("const" | "static", _) => return,
            ("fn", ["(", ..]) => {
                let (inputs, end) = list(header);
                let is_marked: bool = attributes(before).contains(&"no_derivative");
                let has_rule: bool =
                    is_annotated(before) || owner.is_some_and(|it| it.is_annotated);
                let is_generic: bool = !item.parameters.is_empty() || header.contains(&"impl");
                item.arity = (has_rule && !is_marked && !is_generic).then_some(inputs.len());
                item.ty = header[end..].strip_prefix(&["-", ">"]).and_then(joined);
                let result: Vec<&str> = item.ty.iter().flat_map(|it| it.split(' ')).collect();
                // The type of a closure or an iterator is another in a copy of the call.
                let is_nameable: bool = !self::header(after)
                    .iter()
                    .any(|it| *it == "impl" || it.starts_with("Fn") || it.ends_with("Iterator"));
                item.is_open = is_nameable
                    && item
                        .parameters
                        .iter()
                        .any(|name| result.contains(&&**name) && !header[..end].contains(&&**name));
            }
            _ => {}
        }
        let key: String = match owner {
            None => item.name.clone(),
            Some(Owner { name: Some(owner), arguments, parameters, .. }) => {
                item.inherited = arguments.len();
                item.parameters = [&arguments[..], parameters, &item.parameters].concat();
                format!("{owner}::{name}")
            }
            Some(_) => return,
        };
        let items =
            if ["struct", "type"].contains(keyword) { &mut self.types } else { &mut self.values };
        items.entry(key).or_default().push(Rc::new(item));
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

/// `after` follows the name of a struct.
fn constant_parameters(parameters: &[String], after: &[&str]) -> Vec<String> {
    let start: usize = at_depth(after, 0).next().unwrap_or(0);
    let body: &[&str] =
        &after[if after.get(start) == Some(&"(") { start } else { header(after).len() }..];
    let parts: Vec<&[&str]> =
        if matches!(body, ["{" | "(", ..]) { list(body).0 } else { Vec::new() };
    let is_constant = |name: &&String| {
        let mut users = parts.iter().filter(|it| it.contains(&name.as_str())).peekable();
        users.peek().is_some() && users.all(|it| is_constant_field(it))
    };
    parameters.iter().filter(is_constant).cloned().collect()
}

fn is_constant_field(field: &[&str]) -> bool {
    let head: Option<&&str> = field.split(|it| *it == "<").next().and_then(<[&str]>::last);
    field.contains(&"no_derivative") || head == Some(&"PhantomData")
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
                (["Vec"], [element])
                    if !self.is_foreign(path) && !self.declared.items.doubtful.contains(name) =>
                {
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

    /// The one that `path` can mean: its file's own, or else the only one in the crate.
    fn only<'i>(&self, path: &[&str], candidates: &'i [Rc<Item>]) -> Option<&'i Rc<Item>> {
        let (name, items): (&str, &Items) = (path.last()?, &self.declared.items);
        let near: Vec<&Rc<Item>> =
            candidates.iter().filter(|it| path.len() == 1 && it.file == self.file).collect();
        match (&near[..], candidates) {
            _ if self.is_foreign(path) || items.doubtful.contains(name) => None,
            ([item], _) if item.is_outermost && !self.imports().any(|it| it.0 == name) => {
                Some(item)
            }
            (_, [item]) => {
                let is_named: bool = path.len() > 1 || self.imports().any(|it| it.0 == name);
                let is_reexported: bool = self
                    .declared
                    .imports
                    .values()
                    .flatten()
                    .any(|it| it.0 == name && !self.is_module(&it.1));
                let may_be_globbed: bool = self
                    .imports()
                    .any(|it| it.0 == "*" && !self.is_module(&it.1) && it.1 != "differentiable");
                (!items.of_macros.contains(name) && !is_reexported && (is_named || !may_be_globbed))
                    .then_some(item)
            }
            _ => None,
        }
    }

    /// Each name in the file's imports, with the first name there.
    fn imports(&self) -> impl Iterator<Item = &(String, String)> {
        self.declared.imports.get(self.file).into_iter().flatten()
    }

    fn is_module(&self, name: &str) -> bool {
        ["crate", "self", "super"].contains(&name) || self.declared.has(Declaration::Module, name)
    }

    /// Whether the path, or an import in the file, may lead to another crate or into a type.
    fn is_foreign(&self, path: &[&str]) -> bool {
        match path {
            [name] => self.imports().any(|it| it.0 == *name && !self.is_module(&it.1)),
            _ => !path[..path.len() - 1].iter().all(|it| *it == "::" || self.is_module(it)),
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

/// Whether the crate has a struct of this name with type parameters.
pub fn is_generic_type(name: &str) -> bool {
    of_crate(|it| {
        it.items
            .types
            .get(name)
            .into_iter()
            .flatten()
            .any(|it| it.ty.is_none() && !it.parameters.is_empty())
    })
}

/// Whether the crate's only struct of this name needs no shadow for its argument at `position`, not counting lifetimes.
pub fn is_constant_argument(name: &str, position: usize) -> bool {
    of_crate(|it| match it.items.types.get(name).map(Vec::as_slice) {
        Some([item]) if !it.items.doubtful.contains(name) => {
            item.parameters.get(position).is_some_and(|it| item.constants.contains(it))
        }
        _ => false,
    })
}

/// Whether the crate has a struct of this name with a lifetime and type parameters, which must outlive it.
pub fn is_generic_view(name: &str) -> bool {
    let is_view = |item: &Rc<Item>| item.borrows && !item.parameters.is_empty();
    of_crate(|it| it.items.types.get(name).into_iter().flatten().any(is_view))
}

/// The current file's only one, or else the crate's.
fn nearest(items: &[Rc<Item>]) -> Option<&Item> {
    let near: Vec<&Rc<Item>> =
        items.iter().filter(|it| Some(&it.file) == super::file().as_ref()).collect();
    match (&near[..], items) {
        (&[item], _) | (_, [item]) => Some(item),
        _ => None,
    }
}

/// How many parameters `owner::name` has, if that is an annotated inherent function without type parameters of its own.
pub fn annotated_arity(owner: &str, name: &str) -> Option<usize> {
    of_crate(|it| nearest(it.items.values.get(&format!("{owner}::{name}"))?)?.arity)
}

/// Whether a free function of this name has a type parameter that only its result names.
pub fn has_open_result(name: &str) -> bool {
    of_crate(|it| it.items.values.get(name).into_iter().flatten().any(|it| it.is_open))
}

/// The type of a field of the struct of this name, with the names of the struct's parameters.
pub fn field_type(owner: &str, field: &str) -> Option<(String, Vec<String>)> {
    of_crate(|it| {
        let item: &Item = nearest(it.items.types.get(owner)?)?;
        let (_, ty) = item.fields.iter().find(|it| it.0 == field)?;
        Some((ty.replace("' ", "'"), item.parameters.clone()))
    })
}

/// What the alias `name` stands for, if that is like `Vector<f32>`.
pub fn alias_with_numbers(name: &str) -> Option<String> {
    let is_number =
        |word: &str| vocabulary::is_float_type(word) || vocabulary::is_integer_type(word);
    of_crate(|it| match it.items.types.get(name).map(Vec::as_slice) {
        Some([item])
            if item.parameters.is_empty() && Some(&item.file) == super::file().as_ref() =>
        {
            item.ty
                .clone()
                .filter(|ty| ty.contains(' ') && !ty.contains('\'') && ty.split(' ').any(is_number))
        }
        _ => None,
    })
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
            let is_of_std: bool = owner.iter().any(|it| vocabulary::is_float_type(it))
                || reader
                    .imports()
                    .any(|it| Some(&&*it.0) == path.first() && ["std", "core"].contains(&&*it.1));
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
                        || reader.imports().any(|it| it.0 == name);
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
