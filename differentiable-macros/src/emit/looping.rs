//! Loops. Each iteration pushes its frame's records, and the way back runs through them in reverse.

use super::branch::Target;
use super::carry::Carries;
use super::frame::Frame;
use super::invariance::LoopFacts;
use super::order::Ascent;
use super::recall::Origin;
use super::{Emitter, Operand, Slot, Use, code, forward, reverse};
use crate::ir::{Expr, Kind, Label, Path, Source, Statement, Variable};
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::collections::HashMap;
use syn::{Ident, visit::Visit};

/// A source of a loop while it runs.
pub(super) struct Drawing {
    iterator: Ident,
    /// For an active source: its feed, the record of its plan, and the flag that keeps its values.
    feed: Option<(Ident, Ident, Ident)>,
    operand: Operand,
}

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

    /// A method's receiver is evaluated before its arguments, also in a fused `fold`.
    pub(super) fn open_fold(&mut self, statements: &[Statement]) {
        if let [
            _,
            Statement::Expr(Expr { kind: Kind::Loop { label, sources, folds: true, .. }, .. }),
        ] = statements
        {
            let drawings = self.open_sources(sources);
            self.opened.insert(*label, drawings);
        }
    }

    fn open_sources(&mut self, sources: &[Source]) -> Vec<Drawing> {
        sources.iter().map(|source| self.open_source(source)).collect()
    }

    fn open_source(&mut self, source: &Source) -> Drawing {
        // Drawing an item that is of no concern may still run a closure that changes a variable.
        let activity = &self.program.activity;
        let matters =
            activity.is_active(source.item) || activity.any_active(&source.iterable.facts.lends);
        let usage = if matters { Use::Value } else { Use::Observed };
        let operand = self.outliving(&source.iterable, usage);
        let (operand, iterator) = (self.hold(operand), self.name("iterator"));
        let value = operand.value();
        self.at(source.iterable.span, |this| {
            forward!(this, let mut #iterator = ::core::iter::IntoIterator::into_iter(#value););
            let feed = operand.slot.filter(|_| usage == Use::Value).map(|slot| {
                let (feed, shadow) = (this.name("feed"), this.numbered("s", slot.number));
                forward!(this, let mut #feed = rt::Feeds::feed(#shadow, tape, &#iterator););
                (feed, this.empty_record(0), this.name("keep"))
            });
            Drawing { iterator, feed, operand }
        })
    }

    /// Evaluates a constant chain of calls link by link, so that its temporaries last.
    pub(super) fn outliving(&mut self, expr: &Expr, usage: Use) -> Operand {
        match (&expr.kind, crate::syntax::ungrouped(&expr.source)) {
            (Kind::Call(call), syn::Expr::MethodCall(link))
                if !self.is_involved(expr, usage) && call.operands[0].place().is_none() =>
            {
                let receiver = self.outliving(&call.operands[0], usage);
                let receiver = syn::Expr::Verbatim(self.hold(receiver).value());
                Operand::constant(
                    syn::ExprMethodCall { receiver: Box::new(receiver), ..link.clone() }
                        .into_token_stream(),
                    expr.span,
                )
            }
            _ => self.expr(expr, usage),
        }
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
        self.note_occasion(expr);
        let candidate = self.candidate(expr, label, body).filter(|_| !sources.is_empty());
        let (trace, trips, run) = (self.name("trace"), self.name("trips"), self.empty_record(0));
        let counted = !sources.is_empty() && body.facts.effects.jumps.is_empty();
        let target = self.labelled(label, target);
        self.has_loop = true;
        let is_simple = counted && is_innermost(body);
        let refresh = if is_simple { self.refresh(expr) } else { TokenStream::new() };

        let changed = is_simple.then(|| self.changed_by(expr, body));
        let facts = LoopFacts {
            effects: expr.facts.effects.clone(),
            counted,
            steps: sources.iter().filter_map(|source| Some((source.item, source.step?))).collect(),
            origins: HashMap::new(),
            items: HashMap::new(),
            hoisted: HashMap::new(),
            reads: Vec::new(),
            occasions: Default::default(),
            places: Vec::new(),
            operands: Vec::new(),
            additions: Vec::new(),
            trace: trace.clone(),
            trips: trips.clone(),
            prologue: TokenStream::new(),
            columns: drawings
                .iter()
                .filter_map(|drawing| Some((drawing.feed.clone()?.2, None)))
                .collect(),
        };
        self.reads.clear();
        self.frames.push(Frame::default());
        self.frame().iteration = Some(facts);
        let is_serial = !is_simple || body.facts.effects.calls;
        // A sum keeps its order, and so cannot be vectorised.
        let sums = !refresh.is_empty() && matches!(expr.kind, Kind::Loop { gathers: None, .. });
        self.frame().is_serial = (is_serial || sums, is_serial);
        let (draws, (items, abandoned)) =
            self.nested(|this| this.draw(sources, &drawings, &run, &target, &refresh));
        let (statements, ()) = self.nested(|this| {
            for ((source, drawing), (slot, step)) in sources.iter().zip(&drawings).zip(items) {
                this.take_item(source, drawing, slot, &step, counted);
            }
            this.statement(body);
        });
        let carries = self.carries(&run);
        let is_needed = self.iteration().and_then(|facts| facts.occasions.condition());
        let number = is_needed.is_some().then(|| self.name("number"));
        if let Some(number) = &number {
            self.frame().keep(number, code!(number.span() => #trace.count()));
        }
        let frame = self.frames.pop().unwrap_or_default();
        let Some(facts) = &frame.iteration else { return statements };

        let iterators = drawings.iter().map(|drawing| &drawing.iterator);
        let bounds = code!(self.span => rt::Trips::ENDLESS #(.along(&#iterators))*);
        let active =
            drawings.iter().filter(|it| it.feed.is_some()).filter_map(|it| it.operand.slot);
        let batched =
            candidate.and_then(|it| self.batched(it, expr, body, active.collect(), &bounds));
        let batches = batched.as_ref().map(|batched| batched.name.clone());
        let (set_up, ()) = self.nested(|this| {
            forward!(this, let #trips = #bounds;);
            this.set_up(expr, facts, &drawings, batches.as_ref());
        });
        let (records, declarations) = (frame.tuple(), frame.declarations());
        let ascent = changed.and_then(|changed| self.ascent(expr, changed, &frame, &run));
        let back = self.way_back(&frame, (&run, number), carries, ascent);
        reverse!(self, #abandoned #back);

        let (exit, next, finish) = (&target.label, target.next(), finisher(&trace));
        let push = code!(self.span => #trace.end_iteration(tape, #records););
        let finish = (!body.facts.effects.jumps.is_empty()).then(|| {
            code!(self.span => macro_rules! #finish { () => { #push #run = rt::Slot::new(#trace.close(tape)); }; })
        });
        let pause = batches.map(|batches| code!(self.span =>
            if #batches.must_end(tape, #trace.count()) { #refresh #run = rt::Slot::new(#trace.close(tape)); break #exit; }
        ));
        let end = is_needed.map_or(push, |is_needed| code!(self.span => if #trace.may_skip(tape, #is_needed) { #trace.skip_iteration(); } else { #trace.end_iteration(tape, #records); }));
        let iteration = code!(self.span => { #pause #draws #trace.make_room(tape); #declarations #finish #next: { #statements } #end });
        let whole = if is_simple {
            // The first iteration finds the hoisted places. Apart, it leaves the others a simple loop.
            let first = (!facts.prologue.is_empty()).then_some(&iteration);
            code!(self.span => #exit: { #first #refresh loop #iteration })
        } else {
            code!(self.span => #exit: loop #iteration)
        };
        if let Some(batched) = batched {
            return self.in_batches(batched, code!(self.span => #set_up #whole));
        }
        forward!(self, #set_up);
        whole
    }

    /// Goes back through the iterations in `run`. If some are left out, each has its `number` in a record.
    fn way_back(
        &self,
        frame: &Frame,
        (run, number): (&Ident, Option<Ident>),
        carries: Carries,
        ascent: Option<Ascent>,
    ) -> TokenStream {
        let Carries { before, descending, ascending } = carries;
        let [each, after] =
            [0, 1].map(|part| match (&ascent, &descending[part], &ascending[part]) {
                (Some(_), down, up) if down.to_string() != up.to_string() => {
                    code!(self.span => if ascends { #up } else { #down })
                }
                (_, down, _) => down.clone(),
            });
        let after =
            (!after.is_empty()).then(|| code!(self.span => if !#run.get().is_empty() { #after }));
        let order = if ascent.is_some() {
            code!(self.span => in_order(ascends))
        } else {
            code!(self.span => backwards())
        };
        let Ascent { before: choose, each: seek, after: rewind } = ascent.unwrap_or_default();
        let (records, backward) = (frame.tuple(), frame.backward(seek, each));
        let number = number.into_iter();
        code!(self.span => #choose #before for (k, #records) in #run.get().#order { #(let k = #number;)* #backward } #after #rewind)
    }

    /// Makes room for a loop's records and results, and plans its sources' way back.
    fn set_up(
        &mut self,
        expr: &Expr,
        facts: &LoopFacts,
        drawings: &[Drawing],
        batches: Option<&Ident>,
    ) {
        let LoopFacts { trace, trips, prologue, columns, counted, .. } = facts;
        let (flags, asked): (Vec<_>, Vec<_>) =
            columns.iter().map(|(keep, asked)| (keep, self.keep(*asked))).unzip();
        let recorded = match (counted, batches) {
            (false, _) => code!(self.span => #trips.or_fewer()),
            (true, Some(batches)) => code!(self.span => #batches.of(#trips)),
            (true, None) => trips.to_token_stream(),
        };
        forward!(self, #(let #flags = #asked;)* let mut #trace = rt::Trace::of_loop(tape, #recorded); #prologue);
        if let (Kind::Loop { gathers: Some(var), .. }, true) = (&expr.kind, counted) {
            let name = &self.program.variables[var.0].name;
            let shadow =
                self.slots.get(var).map(|slot| self.numbered("s", slot.number)).into_iter();
            forward!(self, #name.expect(#trips); #(rt::Completes::reserve(&mut #shadow, tape, #trips.least);)*);
        }
        for Drawing { iterator, feed, operand } in drawings {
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
        refresh.collect()
    }

    /// Draws each item, or leaves the loop. Returns each item's slot and step, and the reverse of the
    /// draws that the last, unfinished iteration made.
    fn draw(
        &mut self,
        sources: &[Source],
        drawings: &[Drawing],
        run: &Ident,
        target: &Target,
        refresh: &TokenStream,
    ) -> (Vec<(Slot, Ident)>, TokenStream) {
        let ((trace, trips), exit) = (self.loop_names(), &target.label);
        let outlook = code!(self.span => #trips.after(#trace.count()));
        let (mut items, mut unused, mut abandoned) =
            (Vec::new(), TokenStream::new(), TokenStream::new());
        for (source, Drawing { iterator, feed, .. }) in sources.iter().zip(drawings) {
            let (item, slot, step) =
                (&self.program.variables[source.item.0].name, self.slot(), self.name("step"));
            let (drawn, pattern) = match feed {
                Some((feed, plan, _)) => {
                    let (last, shadow) = (self.name("last"), self.numbered("s", slot.number));
                    self.frame_at(1)
                        .keep(&last, code!(last.span() => rt::Slot::new(rt::last_step())));
                    forward!(self, let (drawn, #step) = rt::draw(tape, &mut #feed, &mut #iterator, #outlook););
                    unused.extend(code!(self.span => #last = rt::Slot::new(::core::option::Option::Some(#step));));
                    abandoned =
                        code!(self.span => rt::abandon(#plan.get(), #last.get()); #abandoned);
                    (code!(self.span => drawn), code!(self.span => (#item, mut #shadow)))
                }
                None => (code!(self.span => #outlook.next(&mut #iterator)), item.to_token_stream()),
            };
            forward!(self,
                let ::core::option::Option::Some(#pattern) = #drawn else {
                    #refresh
                    #unused
                    #run = rt::Slot::new(#trace.close(tape));
                    break #exit;
                };
            );
            items.push((slot, step));
        }
        (items, abandoned)
    }

    fn take_item(
        &mut self,
        source: &Source,
        drawing: &Drawing,
        slot: Slot,
        step: &Ident,
        counted: bool,
    ) {
        let Some((_, plan, keep)) = &drawing.feed else { return };
        self.occasions().into_iter().for_each(|it| it.steps.push(step.clone()));
        let (step, adjoint) = (self.record(step), self.adjoint(slot));
        reverse!(self, rt::Plan::give_back(#plan.get(), #step, k, #adjoint););
        self.define(source.item, slot);
        let column = code!(self.span => rt::Plan::column(#plan.get()));
        let Some(facts) = &mut self.frame().iteration else { return };
        facts.items.insert(source.item, plan.clone());
        if counted {
            facts.origins.insert(source.item, Origin::column(column, keep.clone()));
        }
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
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_expr(&mut self, expr: &syn::Expr) {
            use syn::Expr::{Closure, ForLoop, Loop, Macro, While};
            self.0 |= matches!(expr, Closure(_) | ForLoop(_) | Loop(_) | While(_) | Macro(_));
            syn::visit::visit_expr(self, expr);
        }
    }
    let mut search = Search(false);
    search.visit_expr(&body.source);
    !search.0
}
