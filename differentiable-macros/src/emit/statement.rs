//! Statements, and the variables that they and patterns bind.

use super::place::{Reach, Reached};
use super::{Emitter, Operand, Slot, Use, code, forward, reverse};
use crate::ir::{Binding, BindingMode, Expr, Kind, Lending, Pattern, Statement, Turn, Var};
use proc_macro2::TokenStream;
use quote::ToTokens;

pub(super) const STATEMENTS_IN_A_PACK: usize = 8;

impl Emitter<'_> {
    /// Many statements are [packed](Self::packed) in parts, as a tree.
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        if statements.len() <= STATEMENTS_IN_A_PACK {
            return statements.iter().for_each(|statement| self.block_statement(statement));
        }
        let size = statements.len().div_ceil(STATEMENTS_IN_A_PACK).max(STATEMENTS_IN_A_PACK / 2);
        for part in statements.chunks(size) {
            if part.iter().any(Statement::may_jump) {
                self.statements(part);
            } else {
                self.packed(|this| this.statements(part));
            }
        }
    }

    /// Ends a scope that began with slot number `first`: its vectors' cells can be used again.
    pub(super) fn release_owners(&mut self, first: usize) {
        let (owners, outer) = std::mem::take(&mut self.owners)
            .into_iter()
            .partition::<Vec<_>, _>(|slot| slot.number > first);
        self.owners = outer;
        for slot in owners {
            let (shadow, get) =
                (self.numbered("s", slot.number), slot.pinned.then(|| code!(self.span => .get())));
            let released = self
                .record(code!(self.span => rt::probe(&#shadow #get).release(tape, #shadow #get)));
            reverse!(self, #released.clear(););
        }
    }

    fn block_statement(&mut self, statement: &Statement) {
        let reached = self.frame().reached.clone();
        match statement {
            Statement::Item(item) => forward!(self, #item),
            Statement::Expr(expr) => self.statement(expr),
            Statement::Let { pattern, value: None, source, .. } => {
                forward!(self, #source);
                for Binding { var, .. } in self.active_bindings(pattern) {
                    let (slot, shadow) = self.slot_with_name();
                    forward!(self, let mut #shadow = rt::zero(););
                    self.pin_and_define(*var, slot);
                }
            }
            Statement::Let { pattern, ty, value: Some(value), otherwise, .. } => {
                let outer = self.temporaries.may_last(false);
                self.temporaries.end_with_let(pattern, value);
                self.at(value.span, |this| {
                    this.local(pattern, ty.as_ref(), value, otherwise.as_ref())
                });
                self.temporaries.may_last(outer);
            }
        }
        // After a bare jump nothing runs, not even the end of the scope, so nothing may run back.
        if statement.may_jump() && self.frame().reached == reached {
            self.mark_reached();
        }
    }

    /// The statement's temporaries end with it.
    pub(super) fn statement(&mut self, expr: &Expr) {
        let begun = self.temporaries.begin();
        let (statements, value) = self.nested(|this| {
            let outer = this.temporaries.may_last(true);
            let (first, operand) = (this.count, this.expr(expr, Use::Discarded));
            this.temporaries.may_last(outer);
            if expr.facts.effects.jumps.is_empty() {
                this.release_owners(first);
            }
            operand.value()
        });
        let statement = match statements.is_empty() {
            true => code!(self.span => #value;),
            false => code!(self.span => { #statements #value; };),
        };
        let statement = self.temporaries.kept_in(statement, begun);
        forward!(self, #statement);
    }

    pub(super) fn slot_with_name(&mut self) -> (Slot, syn::Ident) {
        let slot = self.slot();
        (slot, self.numbered("s", slot.number))
    }

    fn active_bindings<'p>(&self, pattern: &'p Pattern) -> Vec<&'p Binding> {
        pattern
            .bindings
            .iter()
            .filter(|binding| self.program.activity.is_active(binding.var))
            .collect()
    }

    fn local(
        &mut self,
        pattern: &Pattern,
        ty: Option<&syn::Type>,
        value: &Expr,
        otherwise: Option<&Expr>,
    ) {
        let usage =
            if self.active_bindings(pattern).is_empty() { Use::Observed } else { Use::Value };
        let (syntax, annotation) = (&pattern.syntax, ty.map(|ty| code!(self.span => : #ty)));
        let first = self.count;
        let mut operand = self.typed_expr(value, usage, ty);
        // The temporaries of a call end with the statement.
        if matches!(value.kind, Kind::Call(_))
            && operand.temporary
            && value.facts.effects.jumps.is_empty()
        {
            self.release_owners(first);
        }
        let whole = pattern
            .bindings
            .first()
            .filter(|binding| binding.route.is_empty() && binding.mode == BindingMode::Default);
        let coerces = ty.is_some_and(crate::signature::may_coerce);
        if operand.slot.is_some() && (coerces || (whole.is_some() && operand.is_indexed())) {
            operand = if coerces {
                self.coerced(operand, annotation.as_ref())
            } else {
                self.hold(operand)
            };
        }
        self.note_definition(pattern, value, &operand);
        let scrutinee = self.matched(value, operand, usage, [pattern]);
        let otherwise = otherwise.map(|otherwise| {
            let (statements, ()) = self.nested(|this| {
                this.mark_reached();
                this.statement(otherwise);
            });
            code!(self.span => else { #statements ::core::unreachable!() })
        });
        // What the pattern leaves of a value is dropped with the statement.
        let (primal, moved) = (&scrutinee.value, &scrutinee.operand);
        let has_parts = pattern
            .bindings
            .iter()
            .all(|it| !it.route.is_empty() && it.mode == BindingMode::Default);
        let is_value = moved.temporary && moved.steps.is_empty() && value.place().is_none();
        let primal =
            if has_parts && is_value { code!(self.span => { #primal }) } else { primal.clone() };
        match &otherwise {
            Some(_) => forward!(self, let #syntax #annotation = (#primal) #otherwise;),
            None => forward!(self, let #syntax #annotation = #primal;),
        }
        if otherwise.is_some() {
            self.mark_reached();
        }
        self.bind_as(pattern, &scrutinee, otherwise.is_some());
        if let Some(Binding { var, .. }) =
            whole.filter(|_| value.may_make_vector() && pattern.bindings.len() == 1)
        {
            let variable = &self.program.variables[var.0];
            self.owners.extend(
                self.slots.get(var).filter(|_| variable.moves == 0 && variable.borrows > 0),
            );
        }
    }

    fn coerced(&mut self, operand: Operand, annotation: Option<&TokenStream>) -> Operand {
        let operand = if operand.is_indexed() { self.hold(operand) } else { operand };
        let (from, name) = (self.reach(operand, Reach::Shared), self.name("v"));
        let value = &from.value;
        forward!(self, let mut #name #annotation = #value;);
        let slot = Some(self.canonical(&from, &name));
        Operand { slot, temporary: true, ..Operand::constant(name.into_token_stream(), self.span) }
    }

    /// Lets the current loop see through `let name = value` and `let &name = value`.
    fn note_definition(&mut self, pattern: &Pattern, value: &Expr, operand: &Operand) {
        let [Binding { var, route, mode: BindingMode::Default }] = &pattern.bindings[..] else {
            return;
        };
        let (step, whole) =
            (self.step_of(value), value.place().filter(|place| place.steps.is_empty()));
        let variable = &self.program.variables[var.0];
        let is_alias = !variable.assignable
            && !variable.changed
            && route.iter().all(|turn| matches!(turn, Turn::Deref));
        let renames = route.is_empty() && !variable.assignable;
        let proof = step.filter(|_| is_alias).and_then(|_| self.proof_of_value(value));
        let Some(facts) = &mut self.frame().iteration else { return };
        if let Some(plan) =
            whole.and_then(|place| facts.items.get(&place.path()?.root)).filter(|_| renames)
        {
            facts.items.insert(*var, plan.clone());
        }
        if is_alias {
            facts.steps.extend(step.map(|step| (*var, step)));
            facts.proofs.insert(*var, proof);
            facts.origins.insert(*var, operand.origin.clone());
        }
    }

    pub(super) fn scrutinee<'p>(
        &mut self,
        value: &Expr,
        patterns: impl IntoIterator<Item = &'p Pattern> + Clone,
    ) -> Reached {
        let binds =
            patterns.clone().into_iter().any(|pattern| !self.active_bindings(pattern).is_empty());
        let usage = if binds { Use::Value } else { Use::Observed };
        let operand = self.expr(value, usage);
        self.matched(value, operand, usage, patterns)
    }

    fn matched<'p>(
        &mut self,
        value: &Expr,
        operand: Operand,
        usage: Use,
        patterns: impl IntoIterator<Item = &'p Pattern>,
    ) -> Reached {
        if usage != Use::Value || operand.slot.is_none() {
            return Reached {
                value: operand.value(),
                place: self.name("p"),
                operand: Operand { slot: None, ..operand },
            };
        }
        let mut modes =
            patterns.into_iter().flat_map(|pattern| &pattern.bindings).map(|binding| binding.mode);
        let reach = if modes.any(|mode| mode == BindingMode::RefMut) {
            Reach::Unique
        } else if value.facts.lending == Lending::No {
            Reach::Shared
        } else {
            Reach::Undecided
        };
        self.reach(operand, reach)
    }

    pub(super) fn parameter(&mut self, position: usize, pattern: &Pattern) -> Slot {
        let (slot, shadow) = self.slot_with_name();
        let (given, value, syntax) =
            (super::shadow(position), super::value(position), &pattern.syntax);
        forward!(self, let mut #shadow = #given;);
        match syntax {
            syn::Pat::Ident(binding) if binding.ident == "self" => {}
            syn::Pat::Ident(binding) if binding.by_ref.is_none() => {
                forward!(self, let #syntax = #value;)
            }
            // What the pattern leaves is dropped in the parameter's turn.
            _ => forward!(self, let mut #value = #value; let #syntax = #value;),
        }
        let operand = Operand {
            slot: Some(slot),
            temporary: true,
            ..Operand::constant(TokenStream::new(), self.span)
        };
        let scrutinee = self.reach(operand, Reach::Shared);
        self.bind_as(pattern, &scrutinee, false);
        slot
    }

    /// Gives shadows to the variables that a refutable pattern has just bound.
    pub(super) fn bind(&mut self, pattern: &Pattern, scrutinee: &Reached) {
        self.bind_as(pattern, scrutinee, true);
    }

    fn bind_as(&mut self, pattern: &Pattern, scrutinee: &Reached, is_refutable: bool) {
        for binding in self.active_bindings(pattern) {
            let span = self.program.variables[binding.var.0].name.span();
            let slot = match scrutinee.operand.slot {
                None => {
                    let (slot, shadow) = self.slot_with_name();
                    forward!(self, let mut #shadow = rt::NIL;);
                    slot
                }
                Some(slot)
                    if scrutinee.operand.temporary
                        && scrutinee.operand.steps.is_empty()
                        && binding.route.is_empty()
                        && binding.mode == BindingMode::Default
                        && pattern.bindings.len() == 1 =>
                {
                    slot
                }
                Some(_) => self.at(span, |this| this.part(binding, scrutinee)),
            };
            self.at(span, |this| {
                let slot =
                    if is_refutable { this.unless_constant(binding.var, slot) } else { slot };
                let slot = this.cleared(binding, slot);
                this.define(binding.var, slot);
            });
        }
    }

    fn part(&mut self, binding: &Binding, scrutinee: &Reached) -> Slot {
        let (place, whole) = (self.name("p"), &scrutinee.place);
        forward!(self, let #place = rt::scrutinee(#whole););
        for turn in &binding.route {
            match turn {
                Turn::Deref => forward!(self, let #place = rt::deref(tape, #place);),
                Turn::Field { variant, name } => self.field(&place, variant, name),
                Turn::Front(i) => {
                    forward!(self, let #place = rt::at_literal::<#i, _, _>(rt::element(tape, rt::peel(tape, #place), rt::End::Front(#i)));)
                }
                Turn::Back(i) => {
                    forward!(self, let #place = rt::element(tape, rt::peel(tape, #place), rt::End::Back(#i));)
                }
                Turn::Rest { front, back } => {
                    forward!(self, let #place = rt::rest(rt::peel(tape, #place), #front, #back);)
                }
                Turn::Unsupported(message) => {
                    self.refuse(message);
                    let (slot, shadow) = self.slot_with_name();
                    forward!(self, let mut #shadow = rt::NIL;);
                    return slot;
                }
            }
        }
        let call = match binding.mode {
            BindingMode::Default => code!(self.span => rt::bind(tape, #place)),
            BindingMode::Ref => code!(self.span => rt::lend(tape, #place, rt::ByRef)),
            BindingMode::RefMut => code!(self.span => rt::lend(tape, #place, rt::ByMut)),
        };
        // The pattern may have taken an index of its own, which does not move.
        self.derived_slot(&Operand { motion: None, ..scrutinee.operand.clone() }, call)
    }

    /// Makes `slot` the shadow of a variable. One that changes needs a shadow that fits all its values.
    pub(super) fn define(&mut self, var: Var, mut slot: Slot) {
        let variable = &self.program.variables[var.0];
        if variable.assignable && variable.changed {
            let operand =
                Operand { slot: Some(slot), ..Operand::constant(TokenStream::new(), self.span) };
            let from = self.reach(operand, Reach::Shared);
            slot = self.canonical(&from, &variable.name);
        }
        self.pin_and_define(var, slot);
    }

    fn pin_and_define(&mut self, var: Var, slot: Slot) {
        let slot = if self.program.variables[var.0].pinned { self.pin(slot) } else { slot };
        self.slots.insert(var, slot);
    }

    pub(super) fn pin(&mut self, slot: Slot) -> Slot {
        let ((pinned, address), shadow) = (self.slot_with_name(), self.numbered("s", slot.number));
        forward!(self, let (#address, record) = rt::pin(tape, #shadow););
        let (record, adjoint) = (self.record(code!(self.span => record)), self.adjoint(slot));
        reverse!(self, rt::accumulate(&mut #adjoint, rt::unpin(#record)););
        Slot { pinned: true, ..pinned }
    }
}
