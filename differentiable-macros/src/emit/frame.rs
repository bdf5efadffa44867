//! The records and the reverse of a function's body, or of one iteration of a loop.
//!
//! Both are flat. A statement that may be skipped runs under a flag that the way forward sets, so
//! the way back needs no mirror image of branches or jumps.
//!
//! Rustc revisits every variable of unknown type at each call that it checks. To keep its time
//! linear, records and adjoints are declared near their first use.

use super::invariance::LoopFacts;
use super::{Emitter, Slot, code, forward};
use crate::names;
use proc_macro2::{Span, TokenStream, TokenTree};
use std::collections::{HashMap, HashSet};
use syn::Ident;

/// How many steps of the way back share one place for declarations.
const STEPS_IN_A_RUN: usize = 16;

#[derive(Default)]
pub(super) struct Frame {
    flags: Vec<Ident>,
    /// The records with their first values: the frame's own, or those of the innermost open pack.
    records: Vec<(Ident, TokenStream)>,
    unpacking: Vec<TokenStream>,
    /// Declarations of variables that outlast the statement that sets them.
    pub locals: TokenStream,
    adjoints: HashMap<String, Ident>,
    steps: Vec<(Option<Ident>, TokenStream)>,
    /// The flag that says whether the current statement is reached, unless it always is.
    pub reached: Option<Ident>,
    pub iteration: Option<LoopFacts>,
    /// Whether it is unlikely to be vectorised, forward and back.
    pub is_serial: (bool, bool),
    /// For each slot whose value is in a record: the flag that it was filled under, and its reader.
    pub recorded: HashMap<usize, (Option<Ident>, TokenStream)>,
}

impl Frame {
    pub fn reverse(&mut self, statements: TokenStream) {
        self.steps.push((self.reached.clone(), statements));
    }

    /// Adds a variable that starts as false. It is recorded only if the way back tests it.
    pub fn add_flag(&mut self, flag: &Ident) {
        self.flags.push(flag.clone());
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn replace_step(&mut self, step: usize, statements: TokenStream) {
        self.steps[step].1 = statements;
    }

    /// Removes the steps from number `first` on, and returns them in the order of the way back.
    pub fn take_steps(&mut self, first: usize) -> TokenStream {
        self.steps.drain(first..).rev().map(|(_, statements)| statements).collect()
    }

    /// Adds a variable that the way back can read. Any bytes must be valid for its type, unless it has
    /// no `initial` value because every path fills it.
    pub fn keep(&mut self, name: &Ident, initial: TokenStream) {
        self.records.push((name.clone(), initial));
    }

    pub fn has_record(&self, name: &Ident) -> bool {
        self.records.iter().any(|(record, _)| record == name)
    }

    /// Adds the name of the latest record to a list of the current loop's.
    pub fn list_latest_record(&mut self, list: impl FnOnce(&mut LoopFacts) -> &mut Vec<Ident>) {
        if let (Some(facts), Some((name, _))) = (&mut self.iteration, self.records.last()) {
            list(facts).push(name.clone());
        }
    }

    /// This frame's adjoints that `steps` use.
    pub fn adjoints_in(&self, steps: &TokenStream) -> Vec<Ident> {
        let mut used = Vec::new();
        take_mentioned(steps.clone(), &mut self.adjoints.clone(), &mut used);
        used
    }

    /// Everything that the way back reads, as a tuple or its pattern.
    pub fn tuple(&self) -> TokenStream {
        self.tuple_without(&[])
    }

    pub fn tuple_without(&self, left_out: &[Ident]) -> TokenStream {
        let tested: HashSet<_> = self.steps.iter().filter_map(|(flag, _)| flag.as_ref()).collect();
        let flags = self.flags.iter().filter(|flag| tested.contains(flag));
        let records =
            self.records.iter().map(|(name, _)| name).filter(|name| !left_out.contains(name));
        code!(Span::call_site() => (#(#flags,)* #(#records,)*))
    }

    pub fn declarations(&self) -> TokenStream {
        let (flags, records, locals) = (&self.flags, declarations(&self.records), &self.locals);
        code!(Span::call_site() => #(let mut #flags = false;)* #records #locals)
    }

    /// The way back, between `first` and `last`, which may use its adjoints.
    pub fn backward(&self, first: TokenStream, last: TokenStream) -> TokenStream {
        let runs =
            self.steps.chunk_by(|a, b| a.0 == b.0).flat_map(|run| run.chunks(STEPS_IN_A_RUN));
        let runs = runs.rev().map(|run| {
            let statements = run.iter().rev().map(|(_, statements)| statements);
            match &run[0].0 {
                Some(flag) => code!(Span::call_site() => if #flag { #(#statements)* }),
                None => code!(Span::call_site() => #(#statements)*),
            }
        });
        let mut undeclared = self.adjoints.clone();
        let runs = [first].into_iter().chain(runs).chain([last]).map(|run| {
            let mut adjoints = Vec::new();
            take_mentioned(run.clone(), &mut undeclared, &mut adjoints);
            code!(Span::call_site() => #(let mut #adjoints = rt::zero();)* #run)
        });
        self.unpacking.iter().rev().cloned().chain(runs).collect()
    }
}

fn declarations(records: &[(Ident, TokenStream)]) -> TokenStream {
    let declaration = |(name, initial): &(Ident, TokenStream)| match initial.is_empty() {
        true => code!(name.span() => let #name;),
        false => code!(name.span() => let mut #name = #initial;),
    };
    records.iter().map(declaration).collect()
}

fn take_mentioned(tokens: TokenStream, names: &mut HashMap<String, Ident>, taken: &mut Vec<Ident>) {
    for token in tokens {
        match token {
            TokenTree::Ident(name) => taken.extend(names.remove(&name.to_string())),
            TokenTree::Group(group) => take_mentioned(group.stream(), names, taken),
            _ => {}
        }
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
        if self.frame().reached.is_some() {
            return self.record_at(0, value);
        }
        // One that is always filled needs no slot.
        let record = self.name("r");
        self.frame().keep(&record, TokenStream::new());
        forward!(self, #record = #value;);
        quote::ToTokens::into_token_stream(record)
    }

    pub(super) fn record_at(&mut self, outward: usize, value: impl quote::ToTokens) -> TokenStream {
        let record = self.empty_record(outward);
        forward!(self, #record = rt::Slot::new(#value););
        code!(self.span => #record.get())
    }

    /// Declares the records of `work` just before it, and then makes one record of them. It must
    /// not jump past its own end.
    pub(super) fn packed(&mut self, work: impl FnOnce(&mut Self)) {
        let (outer, before) =
            (std::mem::take(&mut self.frame().records), std::mem::take(&mut self.code));
        work(self);
        let own = std::mem::replace(&mut self.frame().records, outer);
        let (statements, declarations) =
            (std::mem::replace(&mut self.code, before), declarations(&own));
        forward!(self, #declarations #statements);
        if !own.is_empty() {
            let names = own.iter().map(|(name, _)| name);
            let tuple = code!(self.span => (#(#names,)*));
            let pack = self.empty_record(0);
            forward!(self, #pack = rt::Slot::new(#tuple););
            let unpack = code!(self.span => let #tuple = #pack.unpack(););
            self.frame().unpacking.push(unpack);
        }
    }

    /// Starts a stretch of code that may or may not be reached.
    pub(super) fn mark_reached(&mut self) {
        let flag = self.name("reached");
        self.frame().add_flag(&flag);
        forward!(self, #flag = true;);
        self.frame().reached = Some(flag);
    }

    pub(super) fn adjoint(&mut self, slot: Slot) -> Ident {
        let name = names::local("d", slot.number);
        self.frames[slot.frame].adjoints.insert(name.to_string(), name);
        self.numbered("d", slot.number)
    }
}
