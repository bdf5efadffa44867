//! Keeps the order in which Rust evaluates operands.

use super::{Flattener, Operand, Use, confirm, plain};
use crate::check::{Blame, Fault};
use crate::ir::{Code, Name, Op};
use crate::names::code;
use crate::tree::{Expr, Facts, Kind, Lending, Place, Root, Step, Var, Vars};
use quote::ToTokens;

const CHANGED_CAPTURE: &str = "cannot differentiate a `move` closure that copies what a later argument \
                               changes: bind it with `let` first";

impl Flattener<'_> {
    /// Flattens an operand that comes before the `later` ones. A place stays a place, so that rustc still
    /// borrows or copies it as it likes, but which one it is must be settled before they have effects.
    pub(super) fn before(&mut self, expr: &Expr, usage: Use, later: &[Expr]) -> Operand {
        let has_effects = |Expr { facts: Facts { effects, .. }, .. }: &Expr| {
            effects.calls || !effects.changes.is_empty() || !effects.jumps.is_empty()
        };
        let is_computed = |place: &&Place| {
            matches!(&place.root, Root::Value(root) if !matches!(root.kind, Kind::Constant))
                || place.steps.iter().any(|step| matches!(step, Step::Index(_)))
        };
        let Some(place) =
            expr.place().filter(|it| is_computed(it) && later.iter().any(has_effects))
        else {
            return self.expr(expr, usage);
        };
        if self.needs_shadow(expr, usage) {
            return self.expr(expr, usage);
        }
        let found = self.at(expr.span, |this| this.place(expr, place, Use::Observed));
        let (value, span) = (found.value(), expr.span);
        if !expr.path().is_some_and(|path| self.is_read_only(path.root)) {
            return Operand::constant(value, span);
        }
        let reference = self.evaluated(code!(span => &#value)).value();
        Operand::constant(code!(span => (*#reference)), span)
    }

    /// Rustc confirms that a call only reads what it is given, but just where that has a derivative.
    pub(super) fn may_change(&self, expr: &Expr, var: Var) -> bool {
        let effects = &expr.facts.effects;
        effects.changes_variable(var)
            || (!self.program.activity.is_active(var)
                && !self.is_read_only(var)
                && effects.exposes.iter().any(|path| path.root == var))
    }

    /// A closure literal is made after the `later` operands. If it copies a variable that they change,
    /// the borrow checker objects to these borrows, which last until [`Self::end_watch`].
    pub(super) fn watch_captures(&mut self, expr: &Expr, later: &[Expr]) -> Vec<Name> {
        let Kind::Closure(closure) = &expr.kind else { return Vec::new() };
        let mut witnesses = Vec::new();
        for &var in closure.captures.iter().filter(|_| closure.syntax.capture.is_some()) {
            if later.iter().any(|it| it.facts.effects.changes_variable(var)) {
                self.at(expr.span, |this| this.refuse(CHANGED_CAPTURE));
            } else if later.iter().any(|it| self.may_change(it, var)) {
                let (witness, name) = (self.name("witness"), &self.program.variables[var.0].name);
                plain!(self, let #witness = &#name;);
                witnesses.push(witness);
            }
        }
        witnesses
    }

    /// A call may copy its receiver before its arguments. A borrow that never runs shows that they leave it alone.
    pub(super) fn watch_receiver(&mut self, receiver: &Operand) -> Name {
        let (witness, value): (Name, Code) = (self.name("witness"), receiver.value());
        plain!(self, let #witness = if false { rt::as_long_as(&#value) } else { &() };);
        witness
    }

    pub(super) fn end_watch(&mut self, witnesses: &[Name]) {
        confirm!(self, #(rt::probe(#witnesses);)*);
    }

    /// Rust evaluates the right side of `a[i] += b` first if both are numbers, and the left side
    /// otherwise. Where the order could show, each plain index is written in both positions.
    pub(super) fn early_indices(&mut self, place: &Expr, value: &Expr) -> Option<Name> {
        let indices = place.place().map(Place::indices).unwrap_or_default();
        let (shows, is_plain) = (
            indices.iter().any(|index| self.interfere(index, value) || both_call(index, value)),
            indices.iter().all(|index| !self.is_involved(index, Use::Observed)),
        );
        if !shows || !is_plain || place.path().is_none() {
            return None;
        }
        let is_overloaded = self.name("is_overloaded");
        self.push(Op::Witness { witness: is_overloaded });
        for index in indices {
            let (early, source) = (self.name("early"), self.verbatim(index).value());
            let some = code!(self.span => ::core::option::Option::Some(#source));
            self.keep_temporaries(
                early.into_token_stream(),
                code!(self.span => if rt::is_set(#is_overloaded) { #some } else { ::core::option::Option::None }),
            );
            self.early.insert(index.id, early);
        }
        Some(is_overloaded)
    }

    /// The value of an index, which may have been evaluated [early](Self::early_indices).
    pub(super) fn index_value(&mut self, index: &Expr) -> Code {
        let value = self.expr(index, Use::Observed).value();
        let Some(early) = self.early.remove(&index.id) else { return value };
        code!(self.span => match #early {
            ::core::option::Option::Some(index) => index,
            ::core::option::Option::None => #value,
        })
    }

    fn interfere(&self, a: &Expr, b: &Expr) -> bool {
        let mut shared = a.facts.effects.mentions.intersection(&b.facts.effects.mentions);
        shared.any(|&var| self.may_change(a, var) || self.may_change(b, var))
    }

    fn is_read_only(&self, var: Var) -> bool {
        let variable = &self.program.variables[var.0];
        !variable.assignable && !variable.changed && variable.lending == Lending::No
    }

    /// Settles the order of the sides of `place += value`, whose values are `left` and `right`. Without
    /// `early` indices the right side has come first, so overloads are refused where that would show.
    pub(super) fn require_same_order(
        &mut self,
        (place, left): (&Expr, &Code),
        (value, right): (&Expr, &Code),
        early: Option<Name>,
    ) {
        let overloaded = code!(self.span => rt::probe(&#left).is_overloaded().or_flag(rt::probe(&#right).is_overloaded()));
        if let Some(is_overloaded) = early {
            return confirm!(self, if false { rt::UNTAKEN.enter(); rt::same(#is_overloaded, #overloaded); });
        }
        let indices = place.place().map(Place::indices).unwrap_or_default();
        let computed = place.path().is_none().then_some(place);
        let (mut is_changed, mut shared) = (false, Vars::new());
        for part in indices.into_iter().chain(computed) {
            is_changed |= self.interfere(part, value);
            if both_call(part, value) {
                shared.extend(
                    part.facts.effects.mentions.intersection(&value.facts.effects.mentions),
                );
            }
        }
        if !is_changed && shared.is_empty() {
            return;
        }
        let cells = shared.iter().map(|var| &self.program.variables[var.0].name);
        let shows = match is_changed {
            true => code!(self.span => rt::unknown::<rt::Yes>()),
            false => code!(self.span =>
                rt::unknown::<rt::No>() #(.or_flag(rt::probe(rt::probe(&#cells).core(&#cells)).has_cell()))*
            ),
        };
        let fault = Fault {
            wanted: "Ordered",
            message: "cannot differentiate this assignment, as one side changes what the other uses",
            label: "is evaluated first, for these types",
            advice: "compute the index or the reference in a `let` before it",
            blame: Blame::of(&place.source),
        };
        let check = self
            .checker()
            .check(&fault, &[code!(self.span => rt::question((#overloaded, #shows)).judgement())]);
        self.confirm(check);
    }
}

fn both_call(a: &Expr, b: &Expr) -> bool {
    a.facts.effects.calls && b.facts.effects.calls
}
