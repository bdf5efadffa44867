//! What stays the same, or moves evenly, from one iteration of the current loop to the next.

use super::{Conditions, Program};
use crate::ir::{Course, Key, Motion, Name};
use crate::syntax;
use crate::tree::{
    Binding, BindingMode, Effects, Expr, Id, Kind, Lending, Operator, Pattern, Source, Step, Turn,
    Var,
};
use proc_macro2::Span;
use std::collections::HashMap;
use syn::Ident;

/// It learns of the loop's own variables as their statements are flattened.
pub struct Induction<'a> {
    pub(super) program: &'a Program,
    pub(super) effects: Effects,
    /// How many functions and closures are around the loop.
    depth: usize,
    /// By how much some of its own variables change in each iteration.
    steps: HashMap<Var, i8>,
    /// The proofs that those steps depend on.
    pub(super) proofs: HashMap<Var, Name>,
    /// The plan of the source of each variable that is one of its items.
    items: HashMap<Var, Name>,
    /// The calls of `min` or `max` that are yet to come, each with the position of the old extreme.
    pub(super) awaited: Vec<(Id, usize)>,
}

impl<'a> Induction<'a> {
    /// Each source comes with its plan, and the proof of its step.
    pub fn new<'s>(
        program: &'a Program,
        whole: &Expr,
        body: &Expr,
        depth: usize,
        sources: impl Iterator<Item = (&'s Source, Option<Name>, Option<Name>)>,
    ) -> Self {
        // What the sources were given is out of the body's reach, or is done with.
        let effects =
            Effects { exposes: body.facts.effects.exposes.clone(), ..whole.facts.effects.clone() };
        let (steps, proofs, items, awaited) = Default::default();
        let mut this = Self { program, effects, depth, steps, proofs, items, awaited };
        for (Source { item, step, .. }, plan, proof) in sources {
            this.steps.extend(step.map(|step| (*item, step)));
            this.proofs.extend(proof.map(|proof| (*item, proof)));
            this.items.extend(plan.map(|plan| (*item, plan)));
        }
        this
    }

    pub fn changes(&self, var: Var) -> bool {
        self.effects.changes_variable(var)
    }

    /// The variable of `let name = value` or `let &name = value`, if it never changes.
    fn alias(&self, pattern: &Pattern) -> Option<Var> {
        let [Binding { var, route, mode: BindingMode::Default }] = &pattern.bindings[..] else {
            return None;
        };
        let variable = &self.program.variables[var.0];
        (!variable.assignable
            && !variable.changed
            && route.iter().all(|turn| matches!(turn, Turn::Deref)))
        .then_some(*var)
    }

    /// What must hold for such a variable to have the step of its value.
    pub fn alias_conditions(&self, pattern: &Pattern, value: &Expr, span: Span) -> Conditions {
        let has_step: bool = self.alias(pattern).and(self.step_of(value)).is_some();
        if has_step { self.value_conditions(value, span) } else { Conditions::default() }
    }

    pub fn note_definition(&mut self, pattern: &Pattern, value: &Expr, proof: Option<Name>) {
        if let Some(var) = self.alias(pattern) {
            self.steps.extend(self.step_of(value).map(|step| (var, step)));
            self.proofs.extend(proof.map(|proof| (var, proof)));
        }
        if let [binding] = &pattern.bindings[..]
            && binding.is_whole()
            && !self.program.variables[binding.var.0].assignable
            && let Some(place) = value.place().filter(|place| place.steps.is_empty())
            && let Some(&plan) = place.path().and_then(|path| self.items.get(&path.root))
        {
            self.items.insert(binding.var, plan);
        }
    }

    /// By how much the value of `expr` changes in each iteration, if that is -1, 0 or 1. It holds
    /// only with its [conditions](Self::value_conditions).
    pub fn step_of(&self, expr: &Expr) -> Option<i8> {
        let still = |expr: &Expr| self.step_of(expr).filter(|&step| step == 0);
        let is_redeclared = |name: &Ident| self.program.redeclared.contains(&syntax::name(name));
        match &expr.kind {
            _ if syntax::root_name(&expr.source).is_some_and(is_redeclared) => None,
            Kind::Constant
                if self.program.has_unsafe && !matches!(expr.source, syn::Expr::Lit(_)) =>
            {
                None
            }
            Kind::Constant => Some(0),
            Kind::Place(place) => {
                let path = place.path()?;
                if self.effects.declares.contains(&path.root) {
                    return self.steps.get(&path.root).copied().filter(|_| place.steps.is_empty());
                }
                let variable = &self.program.variables[path.root.0];
                let may_be_changed = (variable.assignable || variable.lending != Lending::No)
                    && self.effects.exposes.iter().any(|exposed| exposed.overlaps(&path));
                // To ask for the types on the way to a field would make a closure capture more of it.
                let is_captured_field =
                    self.is_captured(path.root) && path.parts.iter().any(Option::is_some);
                let unchanged = !may_be_changed
                    && !is_captured_field
                    && !self.effects.changes.iter().any(|changed| changed.overlaps(&path));
                self.motion_of(expr).filter(|&motion| motion == 0 && unchanged)
            }
            Kind::Operator {
                op: op @ (Operator::Add | Operator::Sub),
                left,
                right: Some(right),
                ..
            } => {
                let (left, right) = (self.step_of(left)?, self.step_of(right)?);
                Some(if *op == Operator::Add { left + right } else { left - right })
                    .filter(|step| step.abs() <= 1)
            }
            Kind::Operator { left, right, .. } => {
                right.as_deref().map_or(Some(0), still).and(still(left))
            }
            Kind::Cast { value, .. } => still(value),
            _ => None,
        }
    }

    fn is_captured(&self, var: Var) -> bool {
        self.depth > 1 && self.program.variables[var.0].closure_depth < self.depth
    }

    /// By how many elements a place moves in each iteration.
    fn motion_of(&self, expr: &Expr) -> Option<i8> {
        let (place, path) = (expr.place()?, expr.path()?);
        let is_stable = !self.effects.declares.contains(&path.root)
            && !self.effects.changes.iter().any(|changed| changed.encloses(&path));
        let mut indices = place.indices().into_iter().map(|index| self.step_of(index));
        let last = indices.next_back().unwrap_or(Some(0));
        last.filter(|_| is_stable && indices.all(|step| step == Some(0)))
    }

    fn motion_with_item(&self, expr: &Expr) -> Option<Motion> {
        let root = expr
            .path()
            .map(|path| path.root)
            .filter(|root| !self.program.variables[root.0].pinned)?;
        let plan = *self.items.get(&root)?;
        match expr.place()?.indices()[..] {
            [] => Some(Motion::WithItems(plan)),
            [index] if self.step_of(index) == Some(0) => Some(Motion::InItems(plan)),
            _ => None,
        }
    }

    /// How an active place moves, and what must hold for that.
    pub fn course(&self, expr: &Expr, span: Span) -> (Course, Conditions) {
        let Some(path) = expr.path() else { return Default::default() };
        // Through a `Deref`, two fields may be one. Only the types can rule that out.
        let has_changed_field: bool = self.changes(path.root);
        let is_beyond_proof: bool = has_changed_field && self.is_captured(path.root);
        let unchanged: bool =
            !is_beyond_proof && !self.effects.changes.iter().any(|changed| changed.overlaps(&path));
        let motion: Option<Motion> =
            self.motion_with_item(expr).or(self.motion_of(expr).map(Motion::By));
        let conditions =
            motion.map(|_| self.motion_conditions(expr, unchanged && has_changed_field, span));
        (
            Course { motion, key: key(expr), unchanged, ..Course::default() },
            conditions.unwrap_or_default(),
        )
    }
}

fn key(expr: &Expr) -> Option<Key> {
    let text = |expr: &Expr| key(expr).map(|(text, offset)| format!("{text}+{offset}"));
    match &expr.kind {
        Kind::Constant => Some((String::new(), syntax::integer::<i32>(&expr.source)?.into())),
        Kind::Place(place) => {
            let (mut whole, mut last) = (format!("${}", place.path()?.root.0), 0);
            for step in &place.steps {
                whole += &match step {
                    Step::Field(member) => format!(".{}", syntax::member_name(member)),
                    Step::Deref => "*".to_owned(),
                    Step::Index(index) => {
                        let (index, offset) = number_key(index)?;
                        format!("+{}[{index}]", std::mem::replace(&mut last, offset))
                    }
                };
            }
            Some((whole, last))
        }
        Kind::Operator { op, left, right: Some(right), .. } => match (*op, number_key(right)?) {
            (Operator::Add | Operator::Sub, (rest, number)) if rest.is_empty() => {
                let (text, offset) = number_key(left)?;
                Some((text, if *op == Operator::Add { offset + number } else { offset - number }))
            }
            _ => Some((format!("({} {op:?} {})", text(left)?, text(right)?), 0)),
        },
        _ => None,
    }
}

/// The key of an index. An element that is used as one has no offset: `a[i + 1]` is not `a[i] + 1`.
fn number_key(expr: &Expr) -> Option<Key> {
    let (text, offset) = key(expr)?;
    Some(if expr.place().is_some() { (format!("{text}+{offset}"), 0) } else { (text, offset) })
}
