//! Keeps the order in which Rust evaluates operands.

use super::plain::{Blame, Fault};
use super::{Emitter, Operand, Use, code, forward};
use crate::ir::{Expr, Kind, Lending, Place, Root, Step, Var, Vars};
use proc_macro2::TokenStream;

impl Emitter<'_> {
    /// Emits an operand that comes before the `later` ones. A place stays a place, so that rustc still
    /// borrows or copies it as it likes, but which one it is must be settled before they have effects.
    pub(super) fn before(&mut self, expr: &Expr, usage: Use, later: &[Expr]) -> Operand {
        let has_effects =
            |it: &Expr| it.facts.effects.calls || !it.facts.effects.changes.is_empty();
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

    fn is_read_only(&self, var: Var) -> bool {
        let variable = &self.program.variables[var.0];
        !variable.assignable && !variable.changed && variable.lending == Lending::No
    }

    /// Rust evaluates the right side of `a += b` first if both are numbers, and the left side otherwise.
    /// A derivative always does the first, so any other types are refused where the order would show.
    ///
    /// `left` and `right` are the values of `place` and `value`.
    pub(super) fn require_same_order(
        &mut self,
        (place, left): (&Expr, &TokenStream),
        (value, right): (&Expr, &TokenStream),
    ) {
        let steps = place.place().map_or(&[][..], |place| &place.steps);
        let indices = steps.iter().filter_map(|step| match step {
            Step::Index(index) => Some(&**index),
            _ => None,
        });
        let computed = place.path().is_none().then_some(place);
        let (mut is_changed, mut shared) = (false, Vars::new());
        for part in indices.chain(computed).map(|part| &part.facts.effects) {
            let other = &value.facts.effects;
            for &var in part.mentions.intersection(&other.mentions) {
                is_changed |= part.changes_variable(var) || other.changes_variable(var);
                shared.extend((part.calls && other.calls).then_some(var));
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
        let overloaded = code!(self.span => rt::probe(&#left).is_overloaded().or_flag(rt::probe(&#right).is_overloaded()));
        let fault = Fault {
            wanted: "Ordered",
            message: "cannot differentiate this assignment, as one side changes what the other uses",
            label: "is evaluated first, for these types",
            advice: "compute the index or the reference in a `let` before it",
            blame: Blame::of(&place.source),
        };
        let check = self
            .check(&fault, &[code!(self.span => rt::question((#overloaded, #shows)).verdict())]);
        forward!(self, #check);
    }
}
