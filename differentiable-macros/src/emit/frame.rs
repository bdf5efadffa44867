//! The records and the reverse of a function's body, or of one iteration of a loop.
//!
//! Both are flat. A statement that may be skipped runs under a flag that the way forward sets, so
//! the way back needs no mirror image of branches or jumps.

use super::invariance::LoopFacts;
use super::{Emitter, Slot, code, forward};
use proc_macro2::{Span, TokenStream};
use std::collections::{BTreeSet, HashMap};
use syn::Ident;

#[derive(Default)]
pub(super) struct Frame {
    declarations: TokenStream,
    pub records: Vec<Ident>,
    adjoints: BTreeSet<usize>,
    steps: Vec<(Option<Ident>, TokenStream)>,
    /// The flag that says whether the current statement is reached, unless it always is.
    pub reached: Option<Ident>,
    pub iteration: Option<LoopFacts>,
/// For each slot whose value is in a record: the flag that it was filled under, and its reader.
pub recorded: HashMap<usize, (Option<Ident>, TokenStream)>,
}

impl Frame {
    pub fn reverse(&mut self, statements: TokenStream) {
        self.steps.push((self.reached.clone(), statements));
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Removes the steps from number `first` on, and returns them in the order of the way back.
    pub fn take_steps(&mut self, first: usize) -> TokenStream {
        self.steps.drain(first..).rev().map(|(_, statements)| statements).collect()
    }

    /// Adds a variable that the way back can read.
    pub fn keep(&mut self, name: &Ident, initial: TokenStream) {
        self.declarations.extend(code!(name.span() => let mut #name = #initial;));
        self.records.push(name.clone());
    }

    pub fn declarations(&self) -> TokenStream {
        self.declarations.clone()
    }

    pub fn adjoints(&self) -> TokenStream {
        let names = self.adjoints.iter().map(|&number| crate::names::local("d", number));
        code!(Span::call_site() => #(let mut #names = rt::zero();)*)
    }

    pub fn backward(&self) -> TokenStream {
        let runs = self.steps.chunk_by(|a, b| a.0 == b.0).rev().map(|run| {
            let statements = run.iter().rev().map(|(_, statements)| statements);
            match &run[0].0 {
                Some(flag) => code!(Span::call_site() => if #flag { #(#statements)* }),
                None => code!(Span::call_site() => #(#statements)*),
            }
        });
        runs.collect()
    }
}

impl Emitter<'_> {
    pub(super) fn frame(&mut self) -> &mut Frame {
        self.frame_at(0)
    }

    /// The frame that is `outward` loops further out.
    pub(super) fn frame_at(&mut self, outward: usize) -> &mut Frame {
        let index = self.frames.len() - 1 - outward;
        &mut self.frames[index]
    }

    /// A slot that the current iteration fills, or with `outward` 1, that all of them share.
    pub(super) fn empty_record(&mut self, outward: usize) -> Ident {
        let record = self.name("r");
        self.frame_at(outward).keep(&record, code!(record.span() => rt::Slot::empty()));
        record
    }

    /// Keeps `value` for the way back, and returns the code that reads it there.
    pub(super) fn record(&mut self, value: impl quote::ToTokens) -> TokenStream {
        self.record_at(0, value)
    }

    pub(super) fn record_at(&mut self, outward: usize, value: impl quote::ToTokens) -> TokenStream {
        let record = self.empty_record(outward);
        forward!(self, #record = rt::Slot::new(#value););
        code!(self.span => #record.get())
    }

    /// Starts a stretch of code that may or may not be reached.
    pub(super) fn mark_reached(&mut self) {
        let flag = self.name("reached");
        self.frame().keep(&flag, code!(flag.span() => false));
        forward!(self, #flag = true;);
        self.frame().reached = Some(flag);
    }

    pub(super) fn adjoint(&mut self, slot: Slot) -> Ident {
        self.frames[slot.frame].adjoints.insert(slot.number);
        self.numbered("d", slot.number)
    }
}
