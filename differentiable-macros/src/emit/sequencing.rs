//! Rust evaluates the right side of `a += b` first if both are numbers, and the left side otherwise. A
//! derivative always does the first, so any other types are refused where the order would show.

use super::plain::{Blame, Fault};
use super::{Emitter, code, forward};
use crate::ir::{Expr, Step, Vars};
use proc_macro2::TokenStream;

impl Emitter<'_> {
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
