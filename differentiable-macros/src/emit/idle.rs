//! An iteration that has changed nothing outside itself has no way back, and so leaves no record.
//!
//! That is asked where it is likely: if all the changes are under one condition, as with a cut-off,
//! or are like `least = least.min(x)`.

use super::frame::Frame;
use super::{Emitter, code, forward};
use crate::ir::{Call, Callee, Expr, Kind, Lending, Path, Statement, Var};
use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use syn::Ident;

/// When an iteration changes something outside itself.
#[derive(Default)]
pub(super) struct Occasions {
    always: bool,
    /// The flags of the branches that do.
    branches: Vec<Ident>,
    /// Flags that say that `min` or `max` has found a new extreme.
    extremes: Vec<Ident>,
    /// Such calls that are yet to be emitted, with the position of the old extreme among their operands.
    awaited: Vec<(*const Call, usize)>,
    /// The records of the draws.
    pub steps: Vec<Ident>,
}

impl Occasions {
    pub fn note_always(&mut self) {
        self.always = true;
    }
}

/// Generated code for a loop that leaves out idle iterations.
pub(super) struct Idling {
    /// Code for the start of an iteration, and the `if` that ends an idle one.
    pub begin: TokenStream,
    pub if_idle: TokenStream,
    /// Whether it has a call or a loop. Their records keep the room of its own from being given back.
    pub has_inner_records: bool,
    /// The record of the number of one that is kept.
    pub number: Ident,
}

impl Emitter<'_> {
    pub(super) fn occasions(&mut self) -> Option<&mut Occasions> {
        self.frame().iteration.as_mut().map(|facts| &mut facts.occasions)
    }

    pub(super) fn note_call(&mut self, callee: &Callee) {
        let is_of_float = |name: &str| vocabulary::float_arity(name).is_some() || name == "powi";
        let is_light =
            matches!(callee, Callee::Method { name, .. } if is_of_float(&syntax::name(name)));
        self.heavy_steps += usize::from(!is_light);
    }

    /// Comes after the body of the loop that has this `trace`.
    pub(super) fn idling(&mut self, trace: &Ident, has_inner_records: bool) -> Option<Idling> {
        let Occasions { always, branches, extremes, awaited, steps } =
            std::mem::take(self.occasions()?);
        if always || !awaited.is_empty() || branches.len() > 1 {
            return None;
        }
        let is_idle = code!(self.span => #trace.is_idle(tape, (#(#steps,)*), false #(|| #branches)* #(|| #extremes)*));
        let (number, count) = (self.name("number"), code!(self.span => #trace.count()));
        self.frame().keep(&number, count);
        Some(Idling {
            begin: code!(self.span => let attempt = (#has_inner_records).then(|| tape.attempt());),
            if_idle: code!(self.span => if #is_idle { #trace.skip_iteration(tape, attempt); }),
            has_inner_records,
            number,
        })
    }

    /// Comes before `expr` is emitted. The parts of a block or a branch speak for themselves.
    pub(super) fn note_occasion(&mut self, expr: &Expr) {
        if matches!(expr.kind, Kind::Block { .. } | Kind::If { .. } | Kind::Match { .. })
            || !self.changes_outside(expr)
        {
            return;
        }
        let Frame { iteration: Some(facts), reached, .. } = self.frame() else { return };
        let occasions = &mut facts.occasions;
        match (extreme(expr), reached) {
            (Some((call, position)), _) => occasions.awaited.push((call, position)),
            (None, Some(flag)) if occasions.branches.contains(flag) => {}
            (None, Some(flag)) => occasions.branches.push(flag.clone()),
            (None, None) => occasions.note_always(),
        }
    }

    fn changes_outside(&self, expr: &Expr) -> bool {
        let Some(facts) = self.iteration() else { return false };
        let is_own = |var: Var| {
            let variable = &self.program.variables[var.0];
            facts.effects.declares.contains(&var)
                && variable.assignable
                && !variable.reference
                && variable.lending == Lending::No
        };
        let (effects, activity) = (&expr.facts.effects, &self.program.activity);
        effects.changes.iter().any(|path| activity.is_active(path.root) && !is_own(path.root))
            || activity.any_active(&effects.escapes)
            || matches!(&expr.kind, Kind::Call(Call { callee: Callee::Value, .. }))
    }

    /// Comes after a call, whose result is in `value` and whose way back is in `pullback`.
    pub(super) fn note_extreme(&mut self, call: &Call, value: &Ident) {
        let is_this = |(awaited, _): &mut (*const Call, usize)| std::ptr::eq(*awaited, call);
        let Some((_, old)) = self.occasions().and_then(|it| it.awaited.pop_if(is_this)) else {
            return;
        };
        let flag = self.name("is_new");
        self.frame().add_flag(&flag);
        self.occasions().into_iter().for_each(|it| it.extremes.push(flag.clone()));
        let previous = &call.operands[old].source;
        forward!(self,
            #flag = rt::Pullback::sole_source(pullback) != ::core::option::Option::Some(#old);
            let gate = if false { rt::SHUT.enter(); rt::probe(&#previous).if_float() } else { rt::default() };
            if gate.is_open() { gate.enter(); rt::expect_same(&mut #value, &#previous); }
        );
    }
}

/// The call in `m = m.min(x)` or `m = x.max(m)`, and the position of `m`. A `fold` renames `m` first.
fn extreme(expr: &Expr) -> Option<(*const Call, usize)> {
    let Kind::Assign { place, op: None, value } = &expr.kind else { return None };
    let variable =
        |expr: &Expr| expr.path().filter(|it| *it == Path::whole(it.root)).map(|it| it.root);
    let (mut names, mut value) = (vec![variable(place)?], &**value);
    if value
        .facts
        .effects
        .changes
        .iter()
        .any(|path| !value.facts.effects.declares.contains(&path.root))
    {
        return None;
    }
    while let Kind::Block { label: None, statements, tail: Some(tail), .. } = &value.kind {
        for statement in statements {
            if let Statement::Let { pattern, value: Some(old), .. } = statement
                && let ([binding], Some(old)) = (&pattern.bindings[..], variable(old))
                && binding.route.is_empty()
                && names.contains(&old)
                && !value.facts.effects.changes_variable(binding.var)
            {
                names.push(binding.var);
            }
        }
        value = tail;
    }
    let Kind::Call(call @ Call { callee: Callee::Method { name, .. }, operands, .. }) = &value.kind
    else {
        return None;
    };
    let is_old = |operand: &Expr| variable(operand).is_some_and(|var| names.contains(&var));
    let old = operands.iter().position(is_old)?;
    matches!(&*syntax::name(name), "min" | "max").then_some((call, old))
}
