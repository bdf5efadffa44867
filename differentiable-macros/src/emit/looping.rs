//! Loops. Each iteration pushes its frame's records, unless it is [idle](super::idle), and the way
//! back runs through them in some [order](super::order).

use super::branch::Target;
use super::frame::Frame;
use super::idle::Idling;
use super::invariance::LoopFacts;
use super::sources::Drawing;
use super::{Emitter, code, forward, reverse};
use crate::ir::{Effects, Expr, Kind, Label, Path, Source, Variable};
use crate::syntax;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Ident;

impl Emitter<'_> {
    /// A variable that is declared before the current loop.
    pub(super) fn before_loop(&mut self, prefix: &str, initial: TokenStream) -> Ident {
        let name = self.name(prefix);
        if let Some(facts) = &mut self.frame().iteration {
            facts.prologue.extend(code!(name.span() => let mut #name = #initial;));
        }
        name
    }

    pub(super) fn loop_names(&self) -> (Option<Ident>, Option<Ident>) {
        self.iteration().map(|facts| (facts.trace.clone(), facts.trips.clone())).unzip()
    }

    /// Returns the loop, as an expression.
    pub(super) fn looping(
        &mut self,
        expr: &Expr,
        label: Label,
        sources: &[Source],
        body: &Expr,
        target: Target,
    ) -> TokenStream {
        let drawings = self.opened.remove(&label).unwrap_or_else(|| self.open_sources(sources));
        self.heavy_steps += 1;
        let heavy_steps = self.heavy_steps;
        self.note_occasion(expr);
        let (trace, trips, run) = (self.name("trace"), self.name("trips"), self.empty_record(0));
        let counted = !sources.is_empty() && body.facts.effects.jumps.is_empty();
        let target = self.labelled(label, target);
        self.has_loop = true;
        let is_simple = counted && is_innermost(body);
        let refresh = if is_simple { self.refresh(expr) } else { TokenStream::new() };

        let changed = is_simple.then(|| self.changed_by(expr, body));
        let columns = drawings.iter().filter_map(|it| Some((it.feed.clone()?.2, None))).collect();
        // What the sources were given is out of the body's reach, or is done with.
        let effects =
            Effects { exposes: body.facts.effects.exposes.clone(), ..expr.facts.effects.clone() };
        let proofs =
            sources.iter().zip(&drawings).map(|(it, drawing)| (it.item, drawing.proof.clone()));
        let facts = LoopFacts {
            columns,
            proofs: proofs.collect(),
            ..LoopFacts::new(&effects, sources, counted, &trace, &trips)
        };
        self.frames.push(Frame::default());
        self.frame().iteration = Some(facts);
        let is_serial = !is_simple || body.facts.effects.calls;
        let sums = !refresh.is_empty() && matches!(expr.kind, Kind::Loop { gathers: None, .. });
        self.frame().is_serial = (is_serial || sums, is_serial);
        if is_innermost(body) {
            self.note_loop(is_serial, sums);
        }
        let (draws, (items, abandoned)) =
            self.nested(|this| this.draw(sources, &drawings, &run, &target, &refresh));
        let (statements, ()) = self.nested(|this| {
            for ((source, drawing), (slot, step)) in sources.iter().zip(&drawings).zip(items) {
                this.take_item(source, drawing, slot, &step, counted);
            }
            this.statement(body);
        });
        let carries = self.carries();
        let idling = self.idling(&trace, self.heavy_steps > heavy_steps);
        let frame = self.frames.pop().unwrap_or_default();
        let Some(facts) = &frame.iteration else { return statements };

        let iterators = drawings.iter().map(|drawing| &drawing.iterator);
        let bounds = code!(self.span => rt::Trips::ENDLESS #(.along(&#iterators))*);
        let grows = !counted || idling.as_ref().is_some_and(|idling| idling.has_inner_records);
        let recorded =
            if grows { code!(self.span => #trips.or_fewer()) } else { trips.to_token_stream() };
        forward!(self, let #trips = #bounds;);
        self.set_up(expr, facts, &drawings, recorded);
        let (records, declarations) = (frame.tuple(), frame.declarations());
        let ascent = changed.and_then(|changed| self.ascent(expr, changed, &frame, &run));
        let back = self.way_back(&frame, &run, carries, ascent, idling.as_ref());
        reverse!(self, #abandoned let #run = #run.get().open(); #back);

        let (exit, next, finish) = (&target.label, target.next(), finisher(&trace));
        // Where most iterations may be idle, only the others ask for room.
        let room = Some(code!(self.span => #trace.make_room(tape);));
        let (room, late_room) = if idling.is_some() { (None, room) } else { (room, None) };
        let push = code!(self.span => #late_room #trace.end_iteration(tape, #records););
        let finish = (!body.facts.effects.jumps.is_empty()).then(|| {
            code!(self.span => macro_rules! #finish { () => { #push #run = rt::Slot::new(#trace.close(tape)); }; })
        });
        let begin = idling.as_ref().map(|idling| &idling.begin);
        let end = match &idling {
            Some(Idling { if_idle, .. }) => code!(self.span => #if_idle else { #push }),
            None => push,
        };
        let iteration = code!(self.span => { #draws #begin #room #declarations #finish #next: { #statements } #end });
        // The first iteration finds the hoisted places. Apart, it leaves the others a simple loop.
        let first = (!facts.prologue.is_empty()).then(|| self.if_optimised(&iteration));
        if is_simple {
            code!(self.span => #exit: { #first #refresh loop #iteration })
        } else {
            code!(self.span => #exit: loop #iteration)
        }
    }

    /// Makes room for the records of the `recorded` trips and for the results, and plans its sources' way back.
    fn set_up(
        &mut self,
        expr: &Expr,
        facts: &LoopFacts,
        drawings: &[Drawing],
        recorded: TokenStream,
    ) {
        let LoopFacts { trace, trips, prologue, columns, counted, .. } = facts;
        let (flags, asked): (Vec<_>, Vec<_>) =
            columns.iter().map(|(keep, asked)| (keep, self.keep(*asked))).unzip();
        forward!(self, #(let #flags = #asked;)* let mut #trace = rt::Trace::of_loop(tape, #recorded); #prologue);
        if let (Kind::Loop { gathers: Some(var), .. }, true) = (&expr.kind, counted) {
            let name = &self.program.variables[var.0].name;
            let shadow =
                self.slots.get(var).map(|slot| self.numbered("s", slot.number)).into_iter();
            forward!(self, #name.expect(#trips); #(rt::Completes::reserve(&mut #shadow, tape, #trips.least);)*);
        }
        for Drawing { iterator, feed, operand, .. } in drawings {
            let Some((feed, plan, keep)) = feed else { continue };
            forward!(self, #plan = rt::Slot::new(rt::Feed::plan(&#feed, tape, &#iterator, #keep, #trips.most)););
            let source = self.root_adjoint(operand);
            reverse!(self, rt::accumulate(&mut #source, rt::Plan::source(#plan.get())););
        }
    }

    /// Keeps the floats that a loop changes in registers.
    fn refresh(&self, expr: &Expr) -> TokenStream {
        let effects = &expr.facts.effects;
        let changed = effects.changes.iter().filter(|path| {
            **path == Path::whole(path.root) && !effects.declares.contains(&path.root)
        });
        let refresh = changed.filter_map(|path| {
            let Variable { name, assignable, deferred, .. } = &self.program.variables[path.root.0];
            let slot = self
                .slots
                .get(&path.root)
                .filter(|slot| *assignable && !deferred && !slot.pinned)?;
            let shadow = self.numbered("s", slot.number);
            Some(code!(self.span =>
                let gate = if false { rt::SHUT.enter(); rt::probe(&#name).if_float() } else { rt::default() };
                if gate.is_open() { gate.enter(); rt::refresh(tape, &mut #name, &mut #shadow); }
            ))
        });
        let refresh: TokenStream = refresh.collect();
        if refresh.is_empty() { refresh } else { self.if_optimised(&refresh) }
    }

    /// Statements that only help the optimiser, and that a debug build need not compile.
    fn if_optimised(&self, statements: &TokenStream) -> TokenStream {
        code!(self.span => #[cfg(not(debug_assertions))] { #statements })
    }

    /// Ends the iterations of the loops from frame number `outermost` inward, before a jump out of them.
    pub(super) fn finish_loops(&mut self, outermost: usize) {
        let facts =
            self.frames.iter().skip(outermost).rev().filter_map(|frame| frame.iteration.as_ref());
        let finishers: Vec<_> = facts.map(|facts| finisher(&facts.trace)).collect();
        forward!(self, #(#finishers!();)*);
    }
}

/// The macro that pushes the current iteration's records. They are not all known yet at a jump.
fn finisher(trace: &Ident) -> Ident {
    quote::format_ident!("finish_{trace}", span = trace.span())
}

/// Whether a body holds no loop, which would be written again too, and no closure, whose copy would
/// be of another type. A fused chain has one or the other.
fn is_innermost(body: &Expr) -> bool {
    use syn::Expr::{Closure, ForLoop, Loop, Macro, While};
    !syntax::contains(&body.source, |it| {
        matches!(it, Closure(_) | ForLoop(_) | Loop(_) | While(_) | Macro(_))
    })
}
