//! Expands the templates of the [grammar](super::grammar), which explains their notation.

use super::grammar::{self, Rule, Table};
use super::scope::{Access, Scope, root, words};
use crate::program::{MAY_BE_REFUSED, MAY_PANIC};
use fastrand::Rng;
use std::collections::{HashMap, HashSet};

/// After this many expansions, a program gets only leaves.
const FUEL: usize = 120;
const JUMPS: [&str; 4] = ["Jump", "NearJump", "Exit", "Try"];

pub struct Expander {
    pub random: Rng,
    /// Whether the program may have a rule that the library may refuse.
    pub allows_refusal: bool,
    /// Each seed favours a few rules and neglects others, so that rare ones meet.
    pub tastes: HashMap<&'static str, u32>,
    pub used: HashSet<&'static str>,
    scope: Scope,
    /// The tables that are being expanded.
    stack: Vec<&'static str>,
    items: Vec<Item>,
    /// What `fresh` has given.
    taken: HashSet<String>,
    names: usize,
    fuel: usize,
}

/// Text that goes before the program's function.
#[derive(PartialEq)]
enum Item {
    /// A line of the file's documentation, which tells the judge what to expect.
    Remark(&'static str),
    Function(String),
    Other(String),
}

pub struct Source {
    pub text: String,
    /// The words of the functions, which take nearly all the time to compile.
    pub size: usize,
}

/// One template while it is being expanded.
#[derive(Default)]
struct Expansion {
    text: String,
    bindings: HashMap<char, String>,
    /// The scope at the start, and at each `begin` that has not ended.
    scopes: Vec<Scope>,
    /// Where in `text` an item of its own starts, and whether that is a `function`.
    item: Option<(usize, bool)>,
}

impl Expansion {
    /// Appends `piece`, and leaves to auto-deref what `following` allows.
    fn append(&mut self, piece: &str, following: &str) {
        let derefs = following.starts_with(['.', '[']) && !following.starts_with("..");
        let borrowed = piece.strip_prefix("(&").and_then(|rest| rest.strip_suffix(')'));
        let slice = borrowed.filter(|place| place.ends_with(']') && place.contains(".."));
        let slice = slice.map(|place| place.trim_start_matches("mut ").trim_end_matches("[..]"));
        self.text += slice.or(piece.strip_prefix('*')).filter(|_| derefs).unwrap_or(piece);
    }
}

impl Expander {
    pub fn new(seed: u64) -> Expander {
        Expander {
            random: Rng::with_seed(seed),
            allows_refusal: true,
            tastes: HashMap::new(),
            used: HashSet::new(),
            scope: Scope::default(),
            stack: Vec::new(),
            items: Vec::new(),
            taken: HashSet::new(),
            names: 0,
            fuel: 0,
        }
    }

    /// The expansion of a table, after the items that it uses.
    pub fn source(&mut self, table: &str) -> Option<Source> {
        (self.items, self.taken, self.names, self.fuel) = (Vec::new(), HashSet::new(), 0, FUEL);
        let program: String = self.expand(table, Access::Read)?;
        let (mut remarks, mut items, mut size) = (String::new(), String::new(), 0);
        self.items.push(Item::Function(program));
        for item in &self.items {
            match item {
                Item::Remark(remark) => remarks += &format!("//!{remark}\n"),
                Item::Other(text) => items += text,
                Item::Function(text) => {
                    items += text;
                    size += words(text).count();
                }
            }
        }
        Some(Source { text: remarks + &items, size })
    }

    /// Expands a table, or picks a variable if there is no table of that name.
    fn expand(&mut self, name: &str, access: Access) -> Option<String> {
        let Some(table) = grammar::tables().find(|table| table.name == name) else {
            return self.variable(name, access);
        };
        let depth = self.stack.iter().filter(|other| **other == name).count();
        let chance = table.branching.get(depth).copied().unwrap_or(0);
        let branches = self.fuel > 0 && self.random.u8(0..100) < chance;
        self.fuel = self.fuel.saturating_sub(1);
        self.stack.push(table.name);
        let text = if branches { self.any_rule(table, table.branches, access) } else { None };
        let text = text.or_else(|| self.any_rule(table, table.leaves, access));
        self.stack.pop();
        text
    }

    /// Tries the rules in a random order, by weight, until one finds all that it needs in scope.
    fn any_rule(&mut self, table: &Table, rules: &[Rule], access: Access) -> Option<String> {
        let mut order = Vec::new();
        for &(weight, template) in rules {
            let taste = || [1, 4, 4, 4, 4, 16][self.random.usize(0..6)];
            let weight = weight * *self.tastes.entry(template).or_insert_with(taste);
            order.push((self.random.f64().powf(1.0 / f64::from(weight)), template));
        }
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        order.into_iter().find_map(|(_, template)| {
            let (scope, items, fuel) = (self.scope.clone(), self.items.len(), self.fuel);
            let text = self.template(template, access);
            if text.is_some() {
                self.used.insert(template);
            } else {
                self.items.truncate(items);
                self.fuel = fuel;
            }
            if text.is_none() || !table.is_open {
                self.scope = scope;
            }
            text
        })
    }

    /// Prefers what was declared last.
    fn variable(&mut self, ty: &str, access: Access) -> Option<String> {
        let candidates = self.scope.candidates(ty, access);
        let skipped = if self.random.bool() { candidates.len().saturating_sub(2) } else { 0 };
        self.random.choice(&candidates[skipped..]).map(|text| text.to_string())
    }

    fn template(&mut self, template: &str, access: Access) -> Option<String> {
        let mut rule = Expansion { scopes: vec![self.scope.clone()], ..Expansion::default() };
        let mut pieces = template.split('`').peekable();
        while let Some(literal) = pieces.next() {
            let literal = self.substitute(literal, &mut rule);
            rule.text += &literal;
            let Some(hole) = pieces.next() else { break };
            let (binding, hole) = match hole.as_bytes() {
                [name, b' ', b'=', b' ', ..] => (Some(char::from(*name)), &hole[4..]),
                _ => (None, hole),
            };
            let hole = self.substitute(hole, &mut rule);
            let filling = self.fill(&hole, access, &mut rule)?;
            match binding {
                Some(name) => drop(rule.bindings.insert(name, filling)),
                None => rule.append(&filling, pieces.peek().unwrap_or(&"")),
            }
        }
        Some(rule.text)
    }

    /// Replaces each `$a` by what it is bound to, or else by a new name.
    fn substitute(&mut self, text: &str, rule: &mut Expansion) -> String {
        let mut pieces = text.split('$');
        let mut result = Expansion {
            text: pieces.next().unwrap_or_default().to_owned(),
            ..Expansion::default()
        };
        while let Some(piece) = pieces.next() {
            if piece.is_empty() {
                result.text += &format!("${}", pieces.next().unwrap_or_default());
                continue;
            }
            let (name, following) = (char::from(piece.as_bytes()[0]), &piece[1..]);
            let bound = rule.bindings.entry(name).or_insert_with(|| {
                self.names += 1;
                format!("{name}_{}", self.names)
            });
            result.append(bound, following);
            result.text += following;
        }
        result.text
    }

    fn fill(&mut self, hole: &str, access: Access, rule: &mut Expansion) -> Option<String> {
        let (command, argument) = hole.split_once(' ').unwrap_or((hole, ""));
        match command {
            "variable" => self.variable(argument, access),
            "any" => {
                let choices: Vec<&str> = argument.split_whitespace().collect();
                self.random.choice(choices).map(str::to_owned)
            }
            "fresh" => {
                self.expand(argument, Access::Read).filter(|text| self.taken.insert(text.clone()))
            }
            "refusable" => {
                (self.allows_refusal && self.add(Item::Remark(MAY_BE_REFUSED))).then(String::new)
            }
            "panics" => self.add(Item::Remark(MAY_PANIC)).then(String::new),
            "of" => self.expand(argument, access),
            "read" => self.expand(argument, Access::Read),
            "write" => self.expand(argument, Access::Write),
            "resize" => self.expand(argument, Access::Resize),
            "share" => self.lend(argument, Access::Read, Access::Read),
            "borrow" => self.lend(argument, Access::Write, Access::None),
            "own" => self.lend(argument, Access::Resize, Access::None),
            "total" => Some(self.total(rule).unwrap_or("0.5".to_owned())),
            "absorb" => Some(self.absorb(rule).unwrap_or_default()),
            _ if self.change_scope(command, argument, rule) => Some(String::new()),
            _ => self.expand(hole, Access::Read),
        }
    }

    /// Returns whether the item is new.
    fn add(&mut self, item: Item) -> bool {
        let is_new: bool = !self.items.contains(&item);
        if is_new {
            self.items.push(item);
        }
        is_new
    }

    /// Picks a place that allows `needed`, and leaves only `remaining` of its variable to others.
    fn lend(&mut self, ty: &str, needed: Access, remaining: Access) -> Option<String> {
        let place = self.expand(ty, needed)?;
        words(&place).for_each(|word| self.scope.restrict(word, Access::Read));
        self.scope.restrict(root(&place), remaining);
        Some(place)
    }

    /// Returns whether `command` is one that only changes the scope.
    fn change_scope(&mut self, command: &str, argument: &str, rule: &mut Expansion) -> bool {
        let (ty, text) = argument.split_once(' ').unwrap_or_default();
        let scope = &mut self.scope;
        match command {
            "let" => text.split(", ").for_each(|text| scope.declare(ty, text, Access::Read)),
            "var" => text.split(", ").for_each(|text| scope.declare(ty, text, Access::Resize)),
            "action" => scope.declare("Action", argument, Access::Write),
            "alias" => scope.declare(ty, text, scope.access_to(text)),
            "pin" => scope.restrict(root(argument), Access::Write),
            "freeze" => words(argument).for_each(|word| scope.restrict(word, Access::Read)),
            "pure" => scope.restrict_where(Access::Read, |_| true),
            "forget" => scope.restrict_where(Access::None, |place| place.ty == argument),
            "seal" => scope.restrict_where(Access::None, |place| JUMPS.contains(&&*place.ty)),
            "begin" => rule.scopes.push(scope.clone()),
            "isolate" => {
                rule.scopes.push(scope.clone());
                scope.restrict_where(Access::None, |_| true);
            }
            "function" | "item" => {
                self.change_scope("isolate", "", rule);
                rule.item = Some((rule.text.len(), command == "function"));
            }
            "end" => {
                *scope = rule.scopes.pop().expect("`end` follows `begin`");
                if let Some((start, is_function)) = rule.item.take() {
                    let text: String = rule.text.split_off(start);
                    self.add(if is_function {
                        Item::Function(format!("#[differentiable] {text}"))
                    } else {
                        Item::Other(text)
                    });
                }
            }
            _ => return false,
        }
        true
    }

    /// A float that depends on most of the variables declared since the rule or `begin` started.
    fn total(&mut self, rule: &Expansion) -> Option<String> {
        let mut total = String::new();
        for place in &self.scope.places[rule.scopes.last()?.places.len()..] {
            let mentions = words(&rule.text).filter(|word| *word == root(&place.text)).count();
            let is_needed = match place.access {
                Access::None => false,
                Access::Read => mentions <= 1,
                _ => mentions <= 1 || self.random.u8(0..10) > 0,
            };
            if let Some(term) = grammar::digest(&place.ty, &place.text).filter(|_| is_needed) {
                if !total.is_empty() {
                    total += [" + ", " - ", " * "][self.random.usize(0..3)];
                }
                total += &term;
            }
        }
        (!total.is_empty()).then_some(total)
    }

    /// Adds the total to an older variable, so that a block's own variables matter.
    fn absorb(&mut self, rule: &Expansion) -> Option<String> {
        let total = self.total(rule)?;
        let inner = std::mem::replace(&mut self.scope, rule.scopes.last()?.clone());
        let sink = self.expand("Float", Access::Write);
        self.scope = inner;
        Some(format!("{} += {total};", sink?))
    }
}
