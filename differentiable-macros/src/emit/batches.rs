//! A loop that only adds to one variable may be pulled back in batches while it runs.
//!
//! Its reverse becomes a closure, which the runtime calls for each full batch, and the way back
//! calls for the last. `runtime/tape/early.rs` says when that is sound.

use super::{Emitter, Slot, code, forward, reverse};
use crate::ir::{Callee, Expr, Kind, Label, Path, Var};
use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use syn::Ident;

/// A loop that may turn out to be a sum, before its body is emitted.
pub(super) struct Candidate {
    sum: Var,
    slot: Slot,
    uses: isize,
    heavy_steps: usize,
    /// The frame's records and steps from before the loop.
    records: usize,
    steps: usize,
}

/// Generated code that cuts a loop into batches.
pub(super) struct Batched {
    candidate: Candidate,
    pub name: Ident,
}

impl Emitter<'_> {
    /// Counts a use of a variable's value. Adding to it takes its uses back.
    pub(super) fn count_use(&mut self, var: Var, count: isize) {
        *self.uses.entry(var).or_default() += count;
    }

    pub(super) fn uses_of(&self, var: Var) -> isize {
        self.uses.get(&var).copied().unwrap_or(0)
    }

    pub(super) fn note_call(&mut self, callee: &Callee) {
        let is_of_float = |name: &str| vocabulary::float_arity(name).is_some() || name == "powi";
        let is_light =
            matches!(callee, Callee::Method { name, .. } if is_of_float(&syntax::name(name)));
        self.heavy_steps += usize::from(!is_light);
    }

    /// Notes `sum += term` and `sum = sum + term`.
    pub(super) fn note_addition(&mut self, place: &Expr, op: Option<&str>, value: &Expr) {
        let whole = |expr: &Expr| expr.path().filter(|path| *path == Path::whole(path.root));
        let Some(sum) = whole(place) else { return };
        match (op, &value.kind) {
            (Some("AddAssign" | "SubAssign"), _) => self.count_use(sum.root, -1),
            (None, Kind::Operator { op: "Add" | "Sub", left, right: Some(right), .. })
                if whole(left).as_ref() == Some(&sum)
                    && !right.facts.effects.changes_variable(sum.root) =>
            {
                self.count_use(sum.root, -2);
            }
            _ => {}
        }
    }

    /// The loop is not inside another, runs to its end, and changes one active variable.
    pub(super) fn candidate(
        &mut self,
        expr: &Expr,
        label: Label,
        body: &Expr,
    ) -> Option<Candidate> {
        let (effects, activity) = (&expr.facts.effects, &self.program.activity);
        let mut changed = (effects.changes.iter())
            .filter(|path| activity.is_active(path.root) && !effects.declares.contains(&path.root));
        let sum = changed.next().filter(|path| **path == Path::whole(path.root))?.root;
        let slot = *self.slots.get(&sum).filter(|slot| !slot.pinned)?;
        let is_fit = changed.next().is_none()
            && self.iteration().is_none()
            && body.facts.effects.jumps.iter().all(|target| *target == label)
            && !has_break(body);
        let uses = self.uses_of(sum);
        let (records, steps) = (self.frame().record_count(), self.frame().step_count());
        is_fit.then_some(Candidate {
            sum,
            slot,
            uses,
            heavy_steps: self.heavy_steps,
            records,
            steps,
        })
    }

    /// Starts the batches, if the body has only added to the sum. `sources` are the loop's own slots.
    pub(super) fn batched(
        &mut self,
        candidate: Candidate,
        expr: &Expr,
        body: &Expr,
        sources: Vec<Slot>,
        trips: &TokenStream,
    ) -> Option<Batched> {
        // Without a loop or a call in it, an iteration records about as much as the data that it reads.
        let records_much = self.heavy_steps > candidate.heavy_steps;
        if !records_much || self.uses_of(candidate.sum) != candidate.uses {
            return None;
        }
        let outer = body.facts.effects.mentions.difference(&expr.facts.effects.declares);
        let read = outer.filter(|var| **var != candidate.sum).filter_map(|var| self.slots.get(var));
        let read = read.chain(&sources).map(|slot| {
            let (shadow, get) =
                (self.numbered("s", slot.number), slot.pinned.then(|| code!(self.span => .get())));
            code!(self.span => rt::Shadow::only_leads_to_inputs(#shadow #get, tape, false))
        });
        let read: Vec<_> = read.collect();
        let (name, sum) = (self.name("batches"), self.numbered("s", candidate.slot.number));
        forward!(self, let mut #name = rt::Batches::new(tape, &#sum, #trips, || true #(&& #read)*););
        Some(Batched { candidate, name })
    }

    /// Repeats `batch`, the loop with its set-up, until its sources are used up.
    pub(super) fn in_batches(
        &mut self,
        Batched { candidate, name }: Batched,
        batch: TokenStream,
    ) -> TokenStream {
        let declarations = self.frame().take_records(candidate.records);
        let steps = self.frame().take_steps(candidate.steps);
        let sum = self.adjoint(candidate.slot);
        let others: Vec<_> =
            self.frame().adjoints_in(&steps).into_iter().filter(|it| *it != sum).collect();
        let zeros = vec![code!(self.span => rt::zero()); others.len()];
        let record = self.empty_record(0);
        reverse!(self,
            let (seed, back) = #record.get();
            rt::TrueSeed::note(seed, #sum);
            (#sum, #(#others,)*) = rt::Pullback::run(back, (#sum, #(#others,)*));
        );
        code!(self.span => loop {
            #declarations
            #batch;
            let back = rt::pullback(#[inline(always)] move |(mut #sum, #(mut #others,)*)| { #steps (#sum, #(#others,)*) });
            if let ::core::option::Option::Some(seed) = #name.finish(tape, move |one| rt::Pullback::run(back, (one, #(#zeros,)*)).0) {
                #record = rt::Slot::new((seed, back));
                break;
            }
        })
    }
}

/// What a body moves or initialises before a `break` would seem to be used again by the next batch.
fn has_break(body: &Expr) -> bool {
    syntax::contains(&body.source, |it| matches!(it, syn::Expr::Break(_)))
}
