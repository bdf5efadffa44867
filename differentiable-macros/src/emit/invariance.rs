//! What stays the same, or moves evenly, from one iteration of the current loop to the next.

use super::carry::SteadyRead;
use super::columns::Purpose;
use super::idle::Occasions;
use super::operand::Motion;
use super::proof::Proof;
use super::recall::Origin;
use super::{Emitter, Operand};
use crate::ir::{Effects, Expr, Kind, Lending, Place, Root, Source, Step, Var};
use crate::syntax;
use proc_macro2::TokenStream;
use std::collections::HashMap;
use syn::Ident;

/// What two reads of one place have in common: its text, but for a number added to its last index.
pub(super) type Key = (String, i64);

pub(super) struct LoopFacts {
    pub effects: Effects,
    /// Whether it makes all the trips that its sources allow.
    pub counted: bool,
    /// By how much some of its own variables change in each iteration.
    pub steps: HashMap<Var, i8>,
    /// The proofs that those steps depend on.
    pub proofs: HashMap<Var, Proof>,
    pub origins: HashMap<Var, Origin>,
    /// The plan of the source of each variable that is one of its items.
    pub items: HashMap<Var, Ident>,
    /// The loop's record of each place that every iteration uses, by its key.
    pub hoisted: HashMap<Key, Ident>,
    pub trace: Ident,
    pub trips: Ident,
    /// Statements that go before the loop.
    pub prologue: TokenStream,
    pub reads: Vec<SteadyRead>,
    pub occasions: Occasions,
    /// The places whose derivatives it uses, with their variables.
    pub places: Vec<(Var, Operand)>,
    /// The variables that it assigns to or into, but for those that are an iteration's own registers.
    /// With each comes the loop's record of the place, if that moves evenly.
    pub writes: Vec<(Option<Var>, Option<Ident>)>,
    /// The records that hold an operand's value, and those of the pullbacks of `+` and `-`.
    pub operands: Vec<Ident>,
    pub additions: Vec<Ident>,
    /// The flag of each column that could be kept, and what for, if an operator has asked for it.
    pub columns: Vec<(Ident, Option<Purpose>)>,
}

impl LoopFacts {
    pub fn new(
        effects: &Effects,
        sources: &[Source],
        counted: bool,
        trace: &Ident,
        trips: &Ident,
    ) -> Self {
        Self {
            effects: effects.clone(),
            counted,
            steps: sources.iter().filter_map(|source| Some((source.item, source.step?))).collect(),
            proofs: HashMap::new(),
            origins: HashMap::new(),
            items: HashMap::new(),
            hoisted: HashMap::new(),
            trace: trace.clone(),
            trips: trips.clone(),
            prologue: TokenStream::new(),
            reads: Vec::new(),
            occasions: Occasions::default(),
            places: Vec::new(),
            writes: Vec::new(),
            operands: Vec::new(),
            additions: Vec::new(),
            columns: Vec::new(),
        }
    }
}

impl Emitter<'_> {
    pub(super) fn iteration(&self) -> Option<&LoopFacts> {
        self.frames.last()?.iteration.as_ref()
    }

    pub(super) fn runs_in_every_iteration(&mut self) -> bool {
        self.iteration().is_some_and(|facts| facts.counted) && self.frame().reached.is_none()
    }

    /// By how much the value of `expr` changes in each iteration, if that is -1, 0 or 1. It holds
    /// only with its [proof](Self::proof_of_value).
    pub(super) fn step_of(&self, expr: &Expr) -> Option<i8> {
        let facts = self.iteration()?;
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
                if facts.effects.declares.contains(&path.root) {
                    return facts.steps.get(&path.root).copied().filter(|_| place.steps.is_empty());
                }
                let variable = &self.program.variables[path.root.0];
                let may_be_changed = (variable.assignable || variable.lending != Lending::No)
                    && facts.effects.exposes.iter().any(|exposed| exposed.overlaps(&path));
                // To ask for the types on the way to a field would make a closure capture more of it.
                let is_captured_field =
                    self.is_captured(path.root) && path.parts.iter().any(Option::is_some);
                let unchanged = !may_be_changed
                    && !is_captured_field
                    && !facts.effects.changes.iter().any(|changed| changed.overlaps(&path));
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

    fn is_captured(&self, var: Var) -> bool {
        let depth = self.frames.iter().filter(|frame| frame.iteration.is_none()).count();
        depth > 1 && self.program.variables[var.0].closure_depth < depth
    }

    /// By how many elements a place moves in each iteration.
    fn motion_of(&self, expr: &Expr) -> Option<i8> {
        let (facts, place, path) = (self.iteration()?, expr.place()?, expr.path()?);
        let is_stable = !facts.effects.declares.contains(&path.root)
            && !facts.effects.changes.iter().any(|changed| changed.encloses(&path));
        let mut indices = indices(place).into_iter().map(|index| self.step_of(index));
        let last = indices.next_back().unwrap_or(Some(0));
        last.filter(|_| is_stable && indices.all(|step| step == Some(0)))
    }

    fn motion_with_item(&self, expr: &Expr) -> Option<Motion> {
        let root = expr
            .path()
            .map(|path| path.root)
            .filter(|root| !self.program.variables[root.0].pinned)?;
        let plan = self.iteration()?.items.get(&root)?.clone();
        match indices(expr.place()?)[..] {
            [] => Some(Motion::WithItems(plan)),
            [index] if self.step_of(index) == Some(0) => Some(Motion::InItems(plan)),
            _ => None,
        }
    }

    pub(super) fn note_invariance(&mut self, expr: &Expr, operand: &mut Operand) {
        operand.motion = self.motion_with_item(expr).or(self.motion_of(expr).map(Motion::By));
        let (Some(facts), Some(path)) = (self.iteration(), expr.path()) else { return };
        let changes = || facts.effects.changes.iter();
        // Through a `Deref`, two fields may be one. Only the types can rule that out.
        let has_changed_field = changes().any(|changed| changed.root == path.root);
        operand.key = key(expr);
        let is_beyond_proof = has_changed_field && self.is_captured(path.root);
        operand.unchanged = !is_beyond_proof && !changes().any(|changed| changed.overlaps(&path));
        if operand.motion.is_some() && operand.slot.is_some() {
            operand.proof = self.proof_of_motion(expr, operand.unchanged && has_changed_field);
        }
        let Some(facts) = self.iteration() else { return };
        let only_derefs =
            expr.place().filter(|place| place.steps.iter().all(|step| matches!(step, Step::Deref)));
        if let Some(Place { root: Root::Variable(var), steps }) = only_derefs {
            // A formula is known only for floats and std's references, but an invariant may have any `Deref`.
            let holds = |origin: &&Origin| steps.is_empty() || matches!(origin, Origin::Formula(_));
            operand.origin = facts.origins.get(var).filter(holds).cloned().unwrap_or_default();
        }
    }

    /// The origin of a value that is the same in each iteration.
    pub(super) fn invariant(&mut self, expr: &Expr) -> Option<Origin> {
        (self.step_of(expr) == Some(0)).then(|| Origin::Invariant(self.proof_of_value(expr)))
    }
}

pub(super) fn indices(place: &Place) -> Vec<&Expr> {
    place
        .steps
        .iter()
        .filter_map(|step| if let Step::Index(index) = step { Some(&**index) } else { None })
        .collect()
}

pub(super) fn key(expr: &Expr) -> Option<Key> {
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
            ("Add" | "Sub", (rest, number)) if rest.is_empty() => {
                let (text, offset) = number_key(left)?;
                Some((text, if *op == "Add" { offset + number } else { offset - number }))
            }
            _ => Some((format!("({} {op} {})", text(left)?, text(right)?), 0)),
        },
        _ => None,
    }
}

/// The key of an index. An element that is used as one has no offset: `a[i + 1]` is not `a[i] + 1`.
fn number_key(expr: &Expr) -> Option<Key> {
    let (text, offset) = key(expr)?;
    Some(if expr.place().is_some() { (format!("{text}+{offset}"), 0) } else { (text, offset) })
}
