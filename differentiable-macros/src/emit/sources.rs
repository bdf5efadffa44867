//! The iterators that a loop draws its items from.

use super::branch::Target;
use super::proof::Proof;
use super::recall::Origin;
use super::{Emitter, Operand, Slot, Use, code, forward, reverse};
use crate::ir::{Expr, Kind, LoopOrigin, Source, Statement};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Ident;

/// A source of a loop while it runs.
pub(super) struct Drawing {
    pub iterator: Ident,
    /// For an active source: its feed, the record of its plan, and the flag that keeps its values.
    pub feed: Option<(Ident, Ident, Ident)>,
    pub operand: Operand,
    /// That it counts by the source's step.
    pub proof: Proof,
}

impl Emitter<'_> {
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
            let drawings = self.open_sources(sources);
            self.opened.insert(*label, drawings);
        }
    }

    pub(super) fn open_sources(&mut self, sources: &[Source]) -> Vec<Drawing> {
        let drawings: Vec<_> = sources.iter().map(|source| self.open_source(source)).collect();
        // A `zip` drops its first iterator first.
        for Drawing { iterator, .. } in drawings.iter().rev().skip(1) {
            forward!(self, let mut #iterator = #iterator;);
        }
        drawings
    }

    fn open_source(&mut self, source: &Source) -> Drawing {
        // Drawing an item that is of no concern may still run a closure that changes a variable.
        let activity = &self.program.activity;
        let matters =
            activity.is_active(source.item) || activity.any_active(&source.iterable.facts.lends);
        let usage = if matters { Use::Value } else { Use::Observed };
        self.temporaries.note_source(&source.iterable.source);
        let operand = self.expr(&source.iterable, usage);
        let (operand, iterator) = (self.hold(operand), self.name("iterator"));
        let value = operand.value();
        self.at(source.iterable.span, |this| {
            if let Some(method) = &source.method {
                this.confirm_fusion(&value, method);
            }
            forward!(this, let mut #iterator = ::core::iter::IntoIterator::into_iter(#value););
            let descends = (source.step == Some(-1))
                .then(|| code!(this.span => rt::probe(&#iterator).counts_down()));
            let proof = this.proof(descends.into_iter().collect());
            let feed = operand.slot.filter(|_| usage == Use::Value).map(|slot| {
                let (feed, shadow) = (this.name("feed"), this.numbered("s", slot.number));
                forward!(this, let mut #feed = rt::Feeds::feed(#shadow, tape, &#iterator););
                (feed, this.empty_record(0), this.name("keep"))
            });
            Drawing { iterator, feed, operand, proof }
        })
    }

    /// An iterator may have an inherent method of that name. Few give what `Iterator`'s does for any
    /// arguments at all.
    fn confirm_fusion(&mut self, iterator: &TokenStream, method: &Ident) {
        let arguments = match &*crate::syntax::name(method) {
            "enumerate" | "copied" => code!(self.span => ()),
            "zip" => code!(self.span => ([(); 0])),
            "map" | "flat_map" => code!(self.span => (|_| [(); 0])),
            "filter" => code!(self.span => (|_| true)),
            "fold" => code!(self.span => (rt::Consumed, |total, _| total)),
            "for_each" => code!(self.span => (|_| ())),
            _ => code!(self.span => ::<rt::Consumed>()),
        };
        forward!(self, if false {
            rt::SHUT.enter();
            rt::has_iterator_methods(&#iterator);
            let iterator = rt::probe(&#iterator).iterator();
            rt::is_made_by_iterator(rt::type_of(&iterator), iterator.#method #arguments);
        });
    }

    /// Draws each item, or leaves the loop. Returns each item's slot and step, and the reverse of the
    /// draws that the last, unfinished iteration made.
    pub(super) fn draw(
        &mut self,
        sources: &[Source],
        drawings: &[Drawing],
        run: &Ident,
        target: &Target,
        refresh: &TokenStream,
    ) -> (Vec<(Slot, Ident)>, TokenStream) {
        let ((trace, _), exit) = (self.loop_names(), &target.label);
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
                    forward!(self, let (drawn, #step) = rt::draw(tape, &mut #feed, &mut #iterator););
                    unused.extend(code!(self.span => #last = rt::Slot::new(::core::option::Option::Some(#step));));
                    abandoned =
                        code!(self.span => rt::abandon(#plan.get(), #last.get()); #abandoned);
                    (code!(self.span => drawn), code!(self.span => (#item, mut #shadow)))
                }
                None => (
                    code!(self.span => ::core::iter::Iterator::next(&mut #iterator)),
                    item.to_token_stream(),
                ),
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

    pub(super) fn take_item(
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
}
