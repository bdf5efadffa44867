//! Patterns, as the list of variables that they bind.

use super::Lowerer;
use crate::syntax;
use crate::tree::{Binding, BindingMode, Effects, Expr, Facts, Pattern, Turn};
use syn::visit_mut::{self, VisitMut};
use syn::{Pat, punctuated::Punctuated, spanned::Spanned, visit::Visit};

impl Lowerer {
    /// Declares the variables of `pattern`, matched against a value with these facts.
    pub(super) fn pattern(&mut self, pattern: &Pat, value: &Facts) -> Pattern {
        let mut bindings = Vec::new();
        self.bindings(pattern, &mut Vec::new(), &mut bindings);
        for binding in &bindings {
            self.assign(binding.var, value);
        }
        Pattern { syntax: pattern.clone(), bindings }
    }

    /// As [`Self::pattern`], where `ref mut` can borrow from the scrutinee.
    pub(super) fn pattern_on(
        &mut self,
        pattern: &Pat,
        scrutinee: &Expr,
        effects: &mut Effects,
    ) -> Pattern {
        let mut value = scrutinee.facts.clone();
        if borrows_mutably(pattern) {
            value.lends = self.lend(scrutinee, effects);
            value.lending = value.lending.borrowed();
        }
        let pattern = self.pattern(pattern, &value);
        self.destructure(&pattern, &scrutinee.known);
        effects.declares.extend(pattern.bindings.iter().map(|binding| binding.var));
        if !pattern.bindings.is_empty() {
            effects.note_stored(scrutinee);
        }
        pattern
    }

    fn bindings(&mut self, pattern: &Pat, route: &mut Vec<Turn>, found: &mut Vec<Binding>) {
        let mut parts: Vec<(Turn, &Pat)> = Vec::new();
        match pattern {
            // Another constant or unit variant is taken for a variable, until it is given its shadow.
            Pat::Ident(binding) if binding.ident != "None" => {
                let mode = match (binding.by_ref, binding.mutability) {
                    (None, _) => BindingMode::Default,
                    (Some(_), None) => BindingMode::Ref,
                    (Some(_), Some(_)) => BindingMode::RefMut,
                };
                let var = self.declare(
                    &binding.ident,
                    binding.by_ref.is_none() && binding.mutability.is_some(),
                );
                found.push(Binding { var, route: route.clone(), mode });
                if let Some((_, inner)) = &binding.subpat {
                    self.bindings(inner, route, found);
                }
            }
            Pat::Paren(syn::PatParen { pat, .. }) | Pat::Type(syn::PatType { pat, .. }) => {
                self.bindings(pat, route, found);
            }
            Pat::Reference(reference) => parts.push((Turn::Deref, &reference.pat)),
            Pat::Tuple(tuple) => parts = positional(String::new(), &tuple.elems),
            Pat::TupleStruct(tuple)
                if syntax::segment(&tuple.path, 1).is_some_and(|it| it == "Cow") =>
            {
                let message = "cannot differentiate a binding inside a `Cow`: use `&*cow`, `to_mut()` or `into_owned()`";
                parts.extend(tuple.elems.iter().map(|part| (Turn::Unsupported(message), part)));
            }
            Pat::TupleStruct(tuple) => {
                parts =
                    positional(syntax::segment(&tuple.path, 0).unwrap_or_default(), &tuple.elems);
            }
            Pat::Struct(record) => parts.extend(record.fields.iter().map(|field| {
                let variant = syntax::segment(&record.path, 0).unwrap_or_default();
                (Turn::Field { variant, name: syntax::member_name(&field.member) }, &*field.pat)
            })),
            Pat::Slice(slice) => {
                let count = slice.elems.len();
                let rest = slice.elems.iter().position(is_rest).unwrap_or(count);
                parts.extend(slice.elems.iter().enumerate().map(
                    |(i, element)| match i.cmp(&rest) {
                        std::cmp::Ordering::Less => (Turn::Front(i), element),
                        std::cmp::Ordering::Equal => {
                            (Turn::Rest { front: i, back: count - 1 - i }, element)
                        }
                        std::cmp::Ordering::Greater => (Turn::Back(count - 1 - i), element),
                    },
                ));
            }
            Pat::Or(choice) => {
                let turn = Turn::Unsupported(
                    "cannot differentiate a binding inside `|` here: match on the value in a statement of its own",
                );
                let first: usize = found.len();
                for case in &choice.cases {
                    self.bindings(case, &mut vec![turn.clone()], found);
                }
                let bound =
                    found[first..].iter().filter(|it| is_variable(&self.variables[it.var.0].name));
                self.obstacles.choices.push((pattern.clone(), bound.map(|it| it.var).collect()));
            }
            Pat::Macro(call) => {
                for name in syntax::identifiers(call.mac.tokens.clone()) {
                    let route =
                        vec![Turn::Unsupported("cannot differentiate a binding made by a macro")];
                    found.push(Binding {
                        var: self.declare(&name, false),
                        route,
                        mode: BindingMode::Default,
                    });
                }
            }
            _ => {}
        }
        for (turn, part) in parts {
            route.push(turn);
            self.bindings(part, route, found);
            route.pop();
        }
    }
}

fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(binding) => binding.subpat.as_ref().is_some_and(|(_, inner)| is_rest(inner)),
        other => matches!(other, Pat::Rest(_)),
    }
}

fn positional(variant: String, elements: &Punctuated<Pat, syn::Token![,]>) -> Vec<(Turn, &Pat)> {
    let rest = elements.iter().position(is_rest).unwrap_or(elements.len());
    let turn = |i: usize| {
        let name = if i < rest { i.to_string() } else { format!("-{}", elements.len() - i) };
        Turn::Field { variant: variant.clone(), name }
    };
    elements.iter().enumerate().map(|(i, element)| (turn(i), element)).collect()
}

fn any_binding(pattern: &Pat, test: fn(&syn::PatIdent) -> bool) -> bool {
    struct Search(fn(&syn::PatIdent) -> bool, bool);
    impl Visit<'_> for Search {
        fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
            self.1 |= self.0(binding);
            syn::visit::visit_pat_ident(self, binding);
        }
    }
    let mut search = Search(test, false);
    search.visit_pat(pattern);
    search.1
}

fn borrows_mutably(pattern: &Pat) -> bool {
    any_binding(pattern, |binding| binding.by_ref.is_some() && binding.mutability.is_some())
}

fn is_variable(name: &syn::Ident) -> bool {
    !syntax::is_capitalised(&syntax::name(name))
}

/// The cases of a pattern, one for each way through the `a | b` in it that bind variables. Each needs an arm of
/// its own. They are in the order in which Rust tries them.
pub(super) fn cases(pattern: &Pat) -> Vec<Pat> {
    /// Puts one of its cases for the first such `a | b`, and counts those.
    struct Choose(usize, Option<usize>);
    impl VisitMut for Choose {
        fn visit_pat_mut(&mut self, pattern: &mut Pat) {
            match pattern {
                _ if self.1.is_some() || !any_binding(pattern, |it| is_variable(&it.ident)) => {}
                Pat::Or(choice) => {
                    (self.1, *pattern) = (Some(choice.cases.len()), choice.cases[self.0].clone())
                }
                _ => visit_mut::visit_pat_mut(self, pattern),
            }
        }
    }
    let choose = |position: usize| {
        let (mut case, mut choice) = (pattern.clone(), Choose(position, None));
        choice.visit_pat_mut(&mut case);
        (case, choice.1)
    };
    match choose(0) {
        (whole, None) => vec![whole],
        (_, Some(count)) => (0..count).flat_map(|position| cases(&choose(position).0)).collect(),
    }
}

/// What a `let` ignores of a tuple is dropped before the temporaries of its parts. A derivative drops
/// those with its value, so this gives `let (b,) = match (x, y) { (_, b) => (b,) };` for `let (_, b) = (x, y);`.
pub(super) fn with_rest_dropped_first(local: &syn::Local) -> syn::Local {
    let (Pat::Tuple(parts), Some(syn::LocalInit { expr, diverge: None, .. })) =
        (&local.pat, &local.init)
    else {
        return local.clone();
    };
    let bindings = parts.elems.iter().filter(|part| !matches!(part, Pat::Wild(_)));
    let names: Option<Vec<_>> = (bindings.clone())
        .map(|part| match part {
            Pat::Ident(it) if it.by_ref.is_none() && it.subpat.is_none() => Some(&it.ident),
            _ => None,
        })
        .collect();
    let borrows = syntax::contains(expr, |it| matches!(it, syn::Expr::Reference(_)));
    let applies =
        matches!(**expr, syn::Expr::Tuple(_)) && syntax::makes_temporaries(expr) && !borrows;
    let Some(names) = names.filter(|names| applies && names.len() < parts.elems.len()) else {
        return local.clone();
    };
    let matched = super::desugar!(expr.span() => let (#(#bindings,)*) = match (#expr) { #parts => (#(#names,)*) };);
    if let syn::Stmt::Local(matched) = matched { matched } else { local.clone() }
}
