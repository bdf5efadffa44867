//! Loops, the iterators that they draw from, and the facts about them that passes use.

use super::branch::Target;
use super::{Flattener, Operand, Use, confirm, plain};
use crate::analysis::{Conditions, Induction};
use crate::ir::{self, Block, Code, Constancy, Course, LoopFacts, Name, Op, Shadow, Site};
use crate::names::code;
use crate::tree::{Expr, Kind, Label, LoopOrigin, Path, Pattern, Source, Statement, Variable};
use crate::{syntax, vocabulary};

/// A source of a loop, once it has become an iterator.
pub(super) struct Opened {
    iterator: Name,
    /// For an active source: its stream, and its shadow.
    stream: Option<(Name, Site)>,
    /// That it counts by the source's step.
    proof: Option<Name>,
}

impl<'a> Flattener<'a> {
    /// A method's receiver is evaluated before its arguments, also in a fused `fold`.
    pub(super) fn open_fold(&mut self, statements: &[Statement]) {
        if let [
            _,
            Statement::Expr(Expr {
                kind: Kind::Loop { label, sources, origin: LoopOrigin::Fold, .. },
                ..
            }),
        ] = statements
        {
            let opened: Vec<Opened> = self.open_sources(sources);
            self.opened.insert(*label, opened);
        }
    }

    fn open_sources(&mut self, sources: &[Source]) -> Vec<Opened> {
        let opened: Vec<Opened> = sources.iter().map(|source| self.open_source(source)).collect();
        // A `zip` drops its first iterator first.
        for Opened { iterator, .. } in opened.iter().rev().skip(1) {
            plain!(self, let mut #iterator = #iterator;);
        }
        opened
    }

    fn open_source(&mut self, source: &Source) -> Opened {
        // Drawing an item that is of no concern may still run a closure that changes a variable.
        let activity = &self.program.activity;
        let matters: bool =
            activity.is_active(source.item) || activity.any_active(&source.iterable.facts.lends);
        self.temporaries.note_source(&source.iterable.source);
        let operand: Operand =
            self.expr(&source.iterable, if matters { Use::Value } else { Use::Observed });
        let (operand, iterator): (Operand, Name) = (self.hold(operand), self.name("iterator"));
        let value: Code = operand.value();
        self.at(source.iterable.span, |this| {
            source.method.iter().for_each(|method| this.confirm_fusion(&value, method));
            let code: Code = code!(this.span => let mut #iterator = ::core::iter::IntoIterator::into_iter(#value););
            this.push(Op::Define { names: vec![iterator], code });
            let descends: bool = source.step == Some(-1) && this.options.analyses_loops;
            let types = descends.then(|| code!(this.span => rt::probe(&#iterator).counts_down()));
            let proof = this.prove(Conditions { earlier: Vec::new(), types: types.into_iter().collect() });
            let stream = operand.shadow.filter(|_| matters).map(|shadow| {
                let (stream, shadow): (Name, Name) = (this.name("stream"), shadow.name.at(this.span));
                this.push(Op::Stream { stream, iterator, shadow });
                (stream, Site::of(shadow, this.span))
            });
            Opened { iterator, stream, proof }
        })
    }

    /// An iterator may have an inherent method of that name. Few give what `Iterator`'s does for any
    /// arguments at all.
    fn confirm_fusion(&mut self, iterator: &Code, method: &syn::Ident) {
        let arguments: Code = match &*syntax::name(method) {
            "enumerate" | "copied" | "cloned" | "flatten" => code!(self.span => ()),
            "zip" => code!(self.span => (rt::NO_ITEMS)),
            "map" | "flat_map" => code!(self.span => (rt::to_no_items)),
            "filter" | "take_while" => code!(self.span => (|_| true)),
            "filter_map" => code!(self.span => (::core::option::Option::Some)),
            "fold" => code!(self.span => (rt::Consumed, |total, _| total)),
            "for_each" => code!(self.span => (::core::mem::drop)),
            _ => code!(self.span => ::<rt::Consumed>()),
        };
        confirm!(self, if false {
            rt::UNTAKEN.enter();
            rt::has_iterator_methods(&#iterator);
            let iterator = rt::probe(&#iterator).iterator();
            rt::is_made_by_iterator(rt::type_of(&iterator), iterator.#method #arguments);
        });
    }

    /// Ends the current block with the loop `expr`.
    pub(super) fn looping(
        &mut self,
        expr: &Expr,
        label: Label,
        sources: &[Source],
        body: &Expr,
        target: Target,
    ) {
        let opened: Vec<Opened> =
            self.opened.remove(&label).unwrap_or_else(|| self.open_sources(sources));
        self.note_effect(expr);
        let (exit, facts): (Name, LoopFacts) =
            (self.labelled(label, target).label, self.facts(expr, sources, body));
        let (mut prologue, plans) = self.nested(|this| this.prologue(expr, &opened, &facts));
        let depth: usize = self.frames.iter().filter(|frame| frame.is_none()).count();
        let proofs = opened.iter().map(|it| it.proof);
        let counted = sources
            .iter()
            .zip(&plans)
            .zip(proofs)
            .map(|((source, plan), proof)| (source, *plan, proof));
        self.frames.push(Some(Induction::new(self.program, expr, body, depth, counted)));

        let (head, items) = self.nested(|this| {
            let draw = |((source, opened), plan): ((&Source, &Opened), &Option<Name>)| {
                let stream: Option<(Name, Name)> = opened.stream.map(|it| it.0).zip(*plan);
                let item: Option<(Name, Name)> =
                    stream.map(|_| (this.name("s"), this.name("step")));
                let variable: syn::Ident = this.program.variables[source.item.0].name.clone();
                this.push(Op::Draw {
                    item,
                    variable,
                    iterator: opened.iterator,
                    stream,
                    ended: Block::new(),
                });
                item.map(|(shadow, _)| (source.item, shadow))
            };
            sources.iter().zip(&opened).zip(&plans).filter_map(draw).collect::<Vec<_>>()
        });
        let roots: Option<Vec<Shadow>> = self.roots(expr, &opened, body);
        let (mut body, ()) = self.nested(|this| {
            if let Some(roots) = roots {
                let young: Name = exit.with_role("young");
                prologue.push(Op::Generation { young }.at(this.span));
                this.push(Op::Collect { young, roots, seen: Vec::new() });
            }
            items.into_iter().for_each(|(var, shadow)| this.define(var, shadow));
            this.statement(body);
        });
        if self.frames.pop().flatten().is_some_and(|it| it.awaits_extreme()) {
            body.insert(0, Op::Effect {}.at(self.span));
        }
        let it = ir::Loop {
            exit,
            next: exit.with_role("next"),
            trips: exit.with_role("trips"),
            trace: exit.with_role("trace"),
            run: exit.with_role("run"),
            iterators: opened.iter().map(|it| it.iterator).collect(),
            prologue,
            head,
            body,
            records: Vec::new(),
            facts,
            counts: false,
            idle: None,
            peeled: None,
        };
        self.push(Op::Loop { it: Box::new(it) });
    }

    /// The shadows that outlast an iteration, if the loop is likely to make cells. An active source would
    /// be one more, and cannot be visited.
    fn roots(&self, expr: &Expr, opened: &[Opened], body: &Expr) -> Option<Vec<Shadow>> {
        let effects = &expr.facts.effects;
        let outer =
            effects.mentions.difference(&effects.declares).filter_map(|var| self.shadows.get(var));
        (opened.iter().all(|it| it.stream.is_none()) && may_make_cells(body))
            .then(|| outer.copied().collect())
    }

    /// Returns the plan of each active source.
    fn prologue(&mut self, expr: &Expr, opened: &[Opened], facts: &LoopFacts) -> Vec<Option<Name>> {
        if let (Kind::Loop { gathers: Some(var), .. }, true) = (&expr.kind, facts.counted) {
            let vector: syn::Ident = self.program.variables[var.0].name.clone();
            self.push(Op::Reserve { vector, shadow: self.shadows.get(var).map(|it| it.name) });
        }
        let plan = |&Opened { iterator, stream, .. }: &Opened| {
            let ((stream, source), plan) = (stream?, self.name("plan"));
            self.push(Op::Plan { plan, stream, iterator, source, keep: false });
            Some(plan)
        };
        opened.iter().map(plan).collect()
    }

    fn facts(&self, expr: &Expr, sources: &[Source], body: &Expr) -> LoopFacts {
        let effects = &expr.facts.effects;
        let outer = body.facts.effects.mentions.difference(&effects.declares);
        let changes = outer
            .filter(|var| effects.changes_variable(**var))
            .filter_map(|var| self.shadows.get(var));
        let accumulator = |path: &Path| {
            let Variable { name, assignable, deferred, .. } = &self.program.variables[path.root.0];
            let is_outer: bool =
                *path == Path::whole(path.root) && !effects.declares.contains(&path.root);
            let shadow: &Shadow = self.shadows.get(&path.root)?;
            // The type of a `sum` may not be known yet, and rustc would take it for a float.
            let is_open: bool = crate::names::is_total(name)
                && self.program.variables[path.root.0].known.ty.float().is_none();
            (is_outer && *assignable && !deferred && !shadow.pinned && !is_open)
                .then(|| (name.clone(), shadow.name))
        };
        let gathers = if let Kind::Loop { gathers, .. } = &expr.kind { *gathers } else { None };
        LoopFacts {
            counted: !sources.is_empty() && body.facts.effects.jumps.is_empty(),
            is_innermost: self.options.analyses_loops && is_innermost(body),
            calls: body.facts.effects.calls,
            changes: changes.copied().collect(),
            accumulators: effects.changes.iter().filter_map(accumulator).collect(),
            gathers: gathers.map(|var| self.shadows.get(&var).copied()),
        }
    }

    /// What is known of the current loop, if a pass will ask.
    fn induction(&self) -> Option<&Induction<'a>> {
        self.frames.last()?.as_ref().filter(|_| self.options.analyses_loops)
    }

    fn prove(&mut self, Conditions { earlier, types }: Conditions) -> Option<Name> {
        if types.is_empty() && earlier.len() < 2 {
            return earlier.first().copied();
        }
        let proof: Name = self.name("proof");
        self.push(Op::Prove { proof, earlier, conditions: types });
        Some(proof)
    }

    pub(super) fn course(&mut self, place: &Expr) -> Course {
        let Some(induction) = self.induction() else { return Course::default() };
        let (course, conditions): (Course, Conditions) = induction.course(place, self.span);
        let outer: Option<&Induction> = self.frames.iter().nth_back(1).and_then(Option::as_ref);
        let changes_outside =
            outer.zip(place.path()).is_some_and(|(outer, path)| outer.changes(path.root));
        Course { proof: self.prove(conditions), changes_outside, ..course }
    }

    pub(super) fn constancy(&mut self, expr: &Expr) -> Constancy {
        match self.induction().filter(|it| it.step_of(expr) == Some(0)) {
            Some(induction) => {
                Constancy::Invariant(self.prove(induction.value_conditions(expr, self.span)))
            }
            None => Constancy::Unknown,
        }
    }

    /// Lets the current loop see through `let name = value` and `let &name = value`.
    pub(super) fn note_definition(&mut self, pattern: &Pattern, value: &Expr) {
        let Some(conditions) =
            self.induction().map(|it| it.alias_conditions(pattern, value, self.span))
        else {
            return;
        };
        let proof: Option<Name> = self.prove(conditions);
        if let Some(Some(induction)) = self.frames.last_mut() {
            induction.note_definition(pattern, value, proof);
        }
    }

    /// Comes before `expr` is flattened. The parts of a block or a branch speak for themselves.
    pub(super) fn note_effect(&mut self, expr: &Expr) {
        let is_compound: bool =
            matches!(expr.kind, Kind::Block { .. } | Kind::If { .. } | Kind::Match { .. });
        let Some(Some(induction)) = self.frames.last_mut().filter(|_| self.options.analyses_loops)
        else {
            return;
        };
        if !is_compound && induction.changes_outside(expr) && !induction.await_extreme(expr) {
            self.push(Op::Effect {});
        }
    }

    /// Comes after the call `expr`, whose reverse is in `record`.
    pub(super) fn note_extreme(&mut self, expr: &Expr, record: Name) {
        let Some(Some(induction)) = self.frames.last_mut() else { return };
        if let (Some(position), Kind::Call(call)) = (induction.take_extreme(expr), &expr.kind) {
            let previous: Code = quote::ToTokens::to_token_stream(&call.operands[position].source);
            self.push(Op::Extreme { record, previous, position });
        }
    }
}

fn may_make_cells(body: &Expr) -> bool {
    syntax::contains(&body.source, |it| match it {
        syn::Expr::MethodCall(call) => !vocabulary::is_float_method(&syntax::name(&call.method)),
        _ => matches!(it, syn::Expr::Call(_) | syn::Expr::Reference(_) | syn::Expr::Macro(_)),
    })
}

/// Whether a body holds no loop, which would be written again too, and no closure, whose copy would be
/// of another type. A fused chain has one or the other.
fn is_innermost(body: &Expr) -> bool {
    use syn::Expr::{Closure, ForLoop, Loop, Macro, While};
    !syntax::contains(&body.source, |it| {
        matches!(it, Closure(_) | ForLoop(_) | Loop(_) | While(_) | Macro(_))
    })
}
