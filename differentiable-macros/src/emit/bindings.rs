//! The bindings of a pattern that do not simply get the shadow of the part that they match.

use super::{Emitter, Slot, forward, reverse};
use crate::ir::{Binding, Turn, Var};

impl Emitter<'_> {
    /// A capitalised name in a pattern may be a constant's, which gets no derivative from what it
    /// equals. A closure captures only a variable.
    pub(super) fn unless_constant(&mut self, var: Var, from: Slot) -> Slot {
        let name = &self.program.variables[var.0].name;
        if !crate::syntax::is_capitalised(&crate::syntax::name(name)) {
            return from;
        }
        let ((slot, shadow), given) = (self.slot_with_name(), self.numbered("s", from.number));
        let is_bound = self.name("is_bound");
        forward!(self,
            let #is_bound = ::core::mem::size_of_val(&|| { rt::probe(&#name); }) != 0;
            let mut #shadow = if #is_bound { #given } else { rt::zero() };
        );
        let (is_bound, to, adjoint) =
            (self.record(&is_bound), self.adjoint(from), self.adjoint(slot));
        reverse!(self, if #is_bound { rt::accumulate(&mut #to, #adjoint); });
        slot
    }

    /// An error that has no floats is a constant like any other.
    pub(super) fn cleared(&mut self, binding: &Binding, from: Slot) -> Slot {
        let is_error =
            |turn: &Turn| matches!(turn, Turn::Field { variant, .. } if variant == "Err");
        if !binding.route.iter().any(is_error) && !self.error_parameters.contains(&binding.var) {
            return from;
        }
        let ((slot, shadow), given) = (self.slot_with_name(), self.numbered("s", from.number));
        let (name, clearance) =
            (&self.program.variables[binding.var.0].name, self.name("clearance"));
        forward!(self,
            let #clearance = rt::probe_error(&#name, &#given).clearance();
            let mut #shadow = #clearance.shadow(#given);
        );
        let (clearance, to, adjoint) =
            (self.record(&clearance), self.adjoint(from), self.adjoint(slot));
        reverse!(self, rt::accumulate(&mut #to, #clearance.adjoint(#adjoint)););
        slot
    }
}
