//! What stays the same, or moves evenly, from one iteration of the current loop to the next.

use super::operand::Motion;
use super::recall::Origin;
use super::{Emitter, Operand};
use crate::ir::{Effects, Expr, Kind, Root, Step, Var};
use crate::syntax;
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::collections::HashMap;
use syn::Ident;

pub(super) struct LoopFacts {
    pub effects: Effects,
    /// Whether it makes all the trips that its sources allow.
    pub counted: bool,
    /// By how much some of its own variables change in each iteration.
    pub steps: HashMap<Var, i8>,
    pub origins: HashMap<Var, Origin>,
    /// The plan of the source of each variable that is one of its items.
pub items: HashMap<Var, Ident>,
/// The loop's record of each place that every iteration uses, by its key.
pub hoisted: HashMap<String, Ident>,
pub trace: Ident,
    pub trips: Ident,
    /// Statements that go before the loop.
    pub prologue: TokenStream,
    /// The adjoints that add up over the whole loop, each with the statement that hands it on.
pub sums: Vec<(Ident, TokenStream)>,
/// The flag of each column that could be kept, and whether an operator has asked for it.
    pub columns: Vec<(Ident, bool)>,
}

impl Emitter<'_> {
    pub(super) fn iteration(&self) -> Option<&LoopFacts> {
        self.frames.last()?.iteration.as_ref()
    }

    pub(super) fn runs_in_every_iteration(&mut self) -> bool {
        self.iteration().is_some_and(|facts| facts.counted) && self.frame().reached.is_none()
    }

    /// By how much the value of `expr` changes in each iteration, if that is -1, 0 or 1.
    pub(super) fn step_of(&self, expr: &Expr) -> Option<i8> {
        let facts = self.iteration()?;
        let still = |expr: &Expr| self.step_of(expr).filter(|&step| step == 0);
        match &expr.kind {
            Kind::Constant
                if self.program.has_unsafe && !matches!(expr.source, syn::Expr::Lit(_)) =>
            {
                None
            }
            Kind::Constant => Some(0),
            Kind::Place(place) => {
                let path = place.path()?;
                if facts.effects.declares.contains(&path.root) {
                    return facts.steps.get(&path.root).copied().filter(|_| place.steps.is_empty());
                }
                let unchanged =
                    !facts.effects.changes.iter().any(|changed| changed.overlaps(&path));
                self.motion_of(expr).filter(|&motion| motion == 0 && unchanged)
            }
            Kind::Operator { op: op @ ("Add" | "Sub"), left, right: Some(right), .. } => {
                let (left, right) = (self.step_of(left)?, self.step_of(right)?);
                Some(if *op == "Add" { left + right } else { left - right })
                    .filter(|step| step.abs() <= 1)
            }
            Kind::Operator { left, right, .. } => {
                right.as_deref().map_or(Some(0), still).and(still(left))
            }
            Kind::Cast { value, .. } => still(value),
            _ => None,
        }
    }

    /// By how many elements a place moves in each iteration.
    fn motion_of(&self, expr: &Expr) -> Option<i8> {
        let (facts, place, path) = (self.iteration()?, expr.place()?, expr.path()?);
        let is_stable = !facts.effects.declares.contains(&path.root)
            && !facts.effects.changes.iter().any(|changed| changed.encloses(&path));
        let mut indices = place.steps.iter().filter_map(|step| match step {
            Step::Index(index) => Some(self.step_of(index)),
            _ => None,
        });
        let last = indices.next_back().unwrap_or(Some(0));
        last.filter(|_| is_stable && indices.all(|step| step == Some(0)))
    }

    pub(super) fn note_invariance(&self, expr: &Expr, operand: &mut Operand) {
        let Some(facts) = self.iteration() else { return };
        operand.key = self.key(expr);
let behind_item = expr.path().filter(|path| {
    let is_pinned = self.program.variables[path.root.0].pinned;
    !is_pinned && path.parts.iter().all(Option::is_some)
});
let plan = behind_item.and_then(|path| facts.items.get(&path.root)).cloned();
operand.motion = plan.map(Motion::WithItems).or(self.motion_of(expr).map(Motion::By));
        operand.unchanged = expr.path().is_some_and(|path| {
            !facts.effects.changes.iter().any(|changed| changed.overlaps(&path))
        });
        let only_derefs =
            expr.place().filter(|place| place.steps.iter().all(|step| matches!(step, Step::Deref)));
        if let Some(Root::Variable(var)) = only_derefs.map(|place| &place.root) {
            operand.origin = facts.origins.get(var).cloned().unwrap_or_default();
        }
        if self.step_of(expr) == Some(0) {
            operand.origin = Origin::Invariant;
        }
    }

/// Text that is the same for two reads of one place, or two computations of one index.
pub(super) fn key(&self, expr: &Expr) -> Option<String> {
    Some(match &expr.kind {
        Kind::Constant if matches!(expr.source, syn::Expr::Lit(_)) => expr.source.to_token_stream().to_string(),
        Kind::Place(place) => {
            let step = |step: &Step| match step {
                Step::Field(member) => Some(format!(".{}", syntax::member_name(member))),
                Step::Index(index) => Some(format!("[{}]", self.key(index)?)),
                Step::Deref => Some("*".to_owned()),
            };
            format!("${}{}", place.path()?.root.0, place.steps.iter().map(step).collect::<Option<String>>()?)
        }
        Kind::Operator { op, left, right: Some(right), .. } => format!("({} {op} {})", self.key(left)?, self.key(right)?),
        _ => return None,
    })
}

pub(super) fn forget_reads_changed_by(&mut self, expr: &Expr) {
    if !expr.facts.effects.changes.is_empty() {
        self.reads.clear();
    }
}
}
