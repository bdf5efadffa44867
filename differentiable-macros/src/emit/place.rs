//! Walking to a place's shadow, and reading, borrowing and writing there.

use super::operand::{Motion, Step};
use super::recall::Origin;
use super::{Emitter, Operand, Use, code, forward, reverse};
use crate::ir::{self, Expr, Root};
use crate::syntax;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Ident;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Shared,
    Unique,
    /// Rustc decides which, so the value is left to the user's own expression.
    Undecided,
}

/// A place that has been walked to, for a read or a write.
pub(super) struct Access {
    pub place: Ident,
    pub value: TokenStream,
    /// The place's lens, on the way back.
    pub lens: TokenStream,
    pub origin: Origin,
    /// If the place moves evenly: the loop's record of it, and the iteration's.
    pub hoisted: Option<(Ident, TokenStream)>,
}

/// An operand that has been walked to, and whose shadow can be handed on.
pub(super) struct Reached {
    pub operand: Operand,
    pub place: Ident,
    pub value: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn place(&mut self, expr: &Expr, place: &ir::Place, usage: Use) -> Operand {
        let mut operand = match &place.root {
            Root::Variable(var) => {
                self.count_use(*var, isize::from(usage == Use::Value));
                let variable = &self.program.variables[var.0];
                let name = syntax::root_name(&expr.source).unwrap_or(&variable.name);
                Operand {
                    slot: self.slots.get(var).copied(),
                    fixed: !variable.assignable && !variable.changed,
                    ..Operand::constant(name.to_token_stream(), self.span)
                }
            }
            Root::Value(value) => {
                let operand =
                    self.expr(value, if usage == Use::Value { usage } else { Use::Observed });
                if matches!(value.kind, ir::Kind::Constant) { operand } else { self.hold(operand) }
            }
        };
        for step in &place.steps {
            operand.steps.push(match step {
                ir::Step::Field(member) => Step::Field(member.clone()),
                ir::Step::Deref => Step::Deref,
                ir::Step::Index(index) => {
                    let literal = syntax::integer(&index.source);
                    let index = self.index_value(index);
                    let name = self.name("index");
                    self.keep_temporaries(&name, index);
                    Step::Index(name, literal)
                }
            });
        }
        self.note_invariance(expr, &mut operand);
        if let (Root::Variable(var), Some(facts), Use::Value) =
            (&place.root, &mut self.frame().iteration, usage)
        {
            facts.places.push((*var, operand.clone()));
        }
        Operand { span: self.span, fixed: operand.fixed && place.steps.is_empty(), ..operand }
    }

    pub(super) fn reach(&mut self, operand: Operand, reach: Reach) -> Reached {
        let (place, value) =
            self.at(operand.span, |this| this.walk(&operand, reach, code!(this.span => true)));
        Reached { operand, place, value }
    }

    fn walk(
        &mut self,
        operand: &Operand,
        reach: Reach,
        wanted: TokenStream,
    ) -> (Ident, TokenStream) {
        let (place, copy) = (self.name("p"), self.name("s"));
        let Some(slot) = operand.slot else {
            forward!(self, let mut #copy = rt::NIL; let #place = rt::root(&mut #copy, true););
            return (place, operand.value());
        };
        let shadow = self.numbered("s", slot.number);
        if slot.pinned {
            forward!(self, let mut #copy = #shadow; let #place = rt::deref(tape, rt::root(&mut #copy, #wanted)););
        } else {
            forward!(self, let #place = rt::root(&mut #shadow, #wanted););
        }
        let mut value = operand.base.clone();
        for step in &operand.steps {
            value = match step {
                Step::Index(index, literal) => {
                    let (element, literal) =
                        (self.index(&place, &value, index, reach), literal.iter());
                    forward!(self, #(let #place = rt::at_literal::<#literal, _, _>(#place);)*);
                    element
                }
                Step::Field(member) => {
                    self.field(&place, "", &syntax::member_name(member));
                    step.applied_to(&value, self.span)
                }
                Step::Deref => {
                    forward!(self, let #place = rt::deref(tape, #place););
                    step.applied_to(&value, self.span)
                }
            };
        }
        if !operand.steps.is_empty() {
            forward!(self, let #place = rt::scrutinee(#place););
        }
        let has_variable_index = operand.steps.iter().any(|it| matches!(it, Step::Index(_, None)));
        if let (Some(motion @ Motion::By(_)), (Some(trace), _), true) =
            (&operand.motion, self.loop_names(), has_variable_index)
        {
            let course =
                self.before_loop("course", code!(self.span => rt::default::<rt::Course>()));
            let motion = motion.as_value(&operand.proof, self.span);
            forward!(self, #course.confirm(#motion, &#place, #trace.count()););
        }
        (place, value)
    }

    pub(super) fn field(&mut self, place: &Ident, variant: &str, name: &str) {
        let [variant, name] = [variant, name].map(crate::names::key);
        forward!(self, let #place = rt::field::<#variant, #name, _, _, _>(rt::peel(tape, #place)););
    }

    /// A user's `index` runs once: its rule gives the element, and the user's expression is dead.
    fn index(
        &mut self,
        place: &Ident,
        base: &TokenStream,
        index: &Ident,
        reach: Reach,
    ) -> TokenStream {
        let (element, mutability) =
            (self.name("element"), (reach == Reach::Unique).then(|| code!(self.span => mut)));
        let (core, step) = match reach {
            Reach::Unique => {
                (code!(self.span => rt::probe(&*base).core_mut(base)), code!(self.span => unique))
            }
            _ => (code!(self.span => rt::probe(base).core(base)), code!(self.span => shared)),
        };
        let borrow = if reach == Reach::Unique {
            code!(self.span => __unique)
        } else {
            code!(self.span => __shared)
        };
        // The way to the container may run a user's `deref_mut`, so it is taken once.
        forward!(self,
            let container = #base.#borrow();
            let (#place, found) = {
                let base = &#mutability *container;
                let base = #core;
                rt::probe_index(&*base, &#index).indexer().#step(tape, rt::peel(tape, #place), base, &#index)
            };
        );
        if reach == Reach::Undecided {
            return code!(self.span => #base[#index]);
        }
        forward!(self,
            let #element = if found.gate().is_open() { found.gate().enter(); &#mutability (*container)[#index] } else { found.computed() };
        );
        code!(self.span => (*#element))
    }

    /// Walks to a place and records its lens, once for the whole loop if that will do.
    pub(super) fn access(&mut self, operand: &Operand, reach: Reach) -> Access {
        let in_register = operand.steps.is_empty() && operand.slot.is_none_or(|slot| !slot.pinned);
        let mut origin = operand.origin.clone();
        let Some(motion) = operand.motion.clone().filter(|_| !in_register) else {
            let (place, value) = self.walk(operand, reach, code!(self.span => true));
            return Access {
                lens: self.record(code!(self.span => rt::lens(&#place))),
                place,
                value,
                origin,
                hoisted: None,
            };
        };
        // An item is at hand in every iteration. Any other place is walked to only in the first.
        let (hoisted, unseen) = (self.name("hoisted"), code!(self.span => false));
        let flag = (!matches!(motion, Motion::WithItems(_)))
            .then(|| self.before_loop("seen", unseen.clone()));
        let seen = flag.as_ref().map_or(unseen, ToTokens::to_token_stream);
        let step = motion.as_value(&operand.proof, self.span);
        self.frame_at(1).keep(&hoisted, code!(hoisted.span() => rt::Hoisted::EMPTY));
        let (place, value) =
            self.walk(operand, reach, code!(self.span => #hoisted.wanted(#step, tape, #seen)));
        let (trace, trips) = self.loop_names();
        forward!(self, let mut #place = #place;);
        let own =
            self.record(code!(self.span => #hoisted.record(&mut #place, #seen, #trace.count())));
        let is_element = matches!(operand.steps.last(), Some(Step::Index(..)));
        if motion == Motion::By(1)
            && operand.unchanged
            && is_element
            && self.runs_in_every_iteration()
            && !self.is_cheaper_to_record(operand)
        {
            let (column, keep) = (self.empty_record(1), self.optional_column());
            forward!(self, if !#seen { #column = rt::Slot::new(#hoisted.column(tape, #keep, &#place, #trips.most)); });
            origin = Origin::column(code!(self.span => #column.get()), keep);
        }
        let flag = flag.iter();
        forward!(self, #(#flag = true;)*);
        let earlier = self.earlier_use(operand, &hoisted).into_iter();
        let lens = code!(self.span => #hoisted #(.same_as(#earlier))*.lens(#own, k));
        Access { lens, place, value, origin, hoisted: Some((hoisted, own)) }
    }

    /// The loop's record of the same place, if an earlier statement is sure to have filled one.
    fn earlier_use(&mut self, operand: &Operand, hoisted: &Ident) -> Option<Ident> {
        let (key, always) = (operand.key.clone()?, self.frame().reached.is_none());
        let known = &mut self.frame().iteration.as_mut()?.hoisted;
        let earlier = known.get(&key).cloned();
        if always && earlier.is_none() {
            known.insert(key, hoisted.clone());
        }
        earlier
    }

    /// Hands on a shadow by way of `call`, which gives it with its record. Returns its name, and the
    /// code that takes `adjoint` back to the operand.
    pub(super) fn hand_on(
        &mut self,
        from: &Operand,
        call: TokenStream,
        adjoint: impl ToTokens,
    ) -> (Ident, TokenStream) {
        let shadow = self.name("s");
        self.at(from.span, |this| {
            forward!(this, let (mut #shadow, record) = #call;);
            if from.slot.is_none() {
                return (shadow, TokenStream::new());
            }
            let (record, root) = (this.record_of_pass(from), this.root_adjoint(from));
            (shadow, code!(this.span => rt::reflow(#record, &mut #root, #adjoint);))
        })
    }

    /// Keeps `record`, once for the whole loop if it is that of a place which moves evenly.
    fn record_of_pass(&mut self, from: &Operand) -> TokenStream {
        let moves = |motion: &&Motion| **motion != Motion::By(0) && !from.steps.is_empty();
        let Some(motion) = from.motion.as_ref().filter(moves) else {
            return self.record(code!(self.span => record));
        };
        let (hoisted, step, (trace, _)) =
            (self.name("hoisted"), motion.as_value(&from.proof, self.span), self.loop_names());
        self.frame_at(1).keep(&hoisted, code!(hoisted.span() => rt::HoistedPass::EMPTY));
        let own = self.record(code!(self.span => #hoisted.note(#step, record, #trace.count())));
        code!(self.span => #hoisted.record(#own, k))
    }

    /// Coerces an operand's shadow to the type that it will turn out to be wanted as.
    pub(super) fn pass(
        &mut self,
        reached: &Reached,
        adjoint: impl ToTokens,
    ) -> (Ident, TokenStream) {
        let place = respanned(&reached.place, reached.operand.span);
        self.hand_on(
            &reached.operand,
            code!(reached.operand.span => rt::pass(tape, #place)),
            adjoint,
        )
    }

    /// A slot of its own for the shadow that `call` makes from an operand's.
    pub(super) fn derived_slot(&mut self, from: &Operand, call: TokenStream) -> super::Slot {
        let slot = self.slot();
        let adjoint = if from.slot.is_some() {
            self.adjoint(slot).into_token_stream()
        } else {
            TokenStream::new()
        };
        let (shadow, back) = self.hand_on(from, call, adjoint);
        let name = self.numbered("s", slot.number);
        forward!(self, let mut #name = #shadow;);
        reverse!(self, #back);
        slot
    }

    /// The canonical shadow for `value`, which the operand at `from` has been moved into.
    pub(super) fn canonical(&mut self, from: &Reached, value: impl ToTokens) -> super::Slot {
        let place = &from.place;
        self.derived_slot(
            &from.operand,
            code!(self.span => rt::merge(tape, rt::probe(&#value).wanted(), #place)),
        )
    }

    /// Holds an operand with the canonical shadow of its type, even if it is a constant.
    pub(super) fn hold_canonical(&mut self, operand: Operand) -> Operand {
        let held = self.hold(operand);
        let reached = self.reach(held.clone(), Reach::Shared);
        Operand { slot: Some(self.canonical(&reached, &held.base)), ..held }
    }

    pub(super) fn borrow(&mut self, mutable: bool, place: &Expr, usage: Use) -> Operand {
        let mutability = mutable.then(|| code!(self.span => mut));
        let mut operand = self.expr(place, usage);
        if usage != Use::Value {
            let value = operand.value();
            return self.evaluated(code!(self.span => &#mutability #value));
        }
        if place.place().is_none() {
            operand = if mutable { self.hold_canonical(operand) } else { self.hold(operand) };
            self.owners.extend(operand.slot.filter(|_| !mutable && place.may_make_vector()));
        }
        let Reached { operand, place, value } =
            self.reach(operand, if mutable { Reach::Unique } else { Reach::Shared });
        let how = if mutable { code!(self.span => ByMut) } else { code!(self.span => ByRef) };
        let slot =
            self.derived_slot(&operand, code!(self.span => rt::lend(tape, #place, rt::#how)));
        Operand { slot: Some(slot), ..self.evaluated(code!(self.span => &#mutability #value)) }
    }

    /// Writes the shadow of `source` to a place: `dx += d(place); d(place) = 0`.
    pub(super) fn store(&mut self, target: &Operand, access: &Access, source: Operand) {
        let (place, lens, root) = (&access.place, &access.lens, self.root_adjoint(target));
        let source = self.reach(source, Reach::Shared);
        let (shadow, back) = self.pass(&source, code!(self.span => adjoint));
        forward!(self, rt::write(tape, &#place, #shadow););
        reverse!(self, let adjoint = rt::take(#lens, &mut #root); #back);
    }
}

pub(super) fn respanned(name: &Ident, span: proc_macro2::Span) -> Ident {
    let mut name = name.clone();
    name.set_span(crate::names::generated(span));
    name
}
