//! Which of a loop's columns are kept. `x * p` needs `x` only for the adjoint of `p`, so that column
//! is not copied if `p` is a parameter, and the caller says that it has passed a constant.

use super::frame::Frame;
use super::{Emitter, Operand, code};
use crate::ir::{Expr, Place, Step};
use proc_macro2::TokenStream;
use syn::Ident;

/// The parameters whose adjoints a value is needed for, one bit for each position.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Purpose(u32);

impl Purpose {
    /// It is needed whatever the parameters are.
    pub const ANY: Self = Self(u32::MAX);

    fn of_parameter(position: usize) -> Self {
        if position < 32 { Self(1 << position) } else { Self::ANY }
    }

    fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Emitter<'_> {
    /// What the adjoint of `factor` is for. Only a parameter or its field will do: on any other way
    /// back a hook could see it.
    pub(super) fn purpose(&self, factor: &Expr) -> Purpose {
        let in_body = self.frames.iter().skip(1).all(|frame| frame.iteration.is_some());
        let is_indexed = |place: &Place| place.steps.iter().any(|it| matches!(it, Step::Index(_)));
        let position = factor.path().and_then(|path| {
            let variable = &self.program.variables[path.root.0];
            let stays = !variable.assignable && !variable.changed;
            let mut parameters = self.program.function.parameters.iter();
            let position =
                parameters.position(|it| it.bindings.iter().any(|it| it.var == path.root));
            position.filter(|_| in_body && stays && !factor.place().is_some_and(is_indexed))
        });
        position.map_or(Purpose::ANY, Purpose::of_parameter)
    }

    /// A loop that waits for its sum has time to record each element. A copy could not be used again
    /// either, if the loop around it changes the slice.
    pub(super) fn is_cheaper_to_record(&self, element: &Operand) -> bool {
        let [
            ..,
            Frame { iteration: Some(outer), .. },
            Frame { iteration: Some(inner), is_serial, .. },
        ] = &self.frames[..]
        else {
            return false;
        };
        let root =
            inner.places.iter().rfind(|(_, place)| place.key.is_some() && place.key == element.key);
        is_serial.0 && root.is_some_and(|(var, _)| outer.effects.changes_variable(*var))
    }

    /// A variable that will say whether any operator has [asked](Self::ask_for_column) for a column.
    pub(super) fn optional_column(&mut self) -> Ident {
        let keep = self.name("keep");
        if let Some(facts) = &mut self.frame().iteration {
            facts.columns.push((keep.clone(), None));
        }
        keep
    }

    pub(super) fn ask_for_column(&mut self, keep: &Ident, purpose: Purpose) {
        let columns = self.frame().iteration.iter_mut().flat_map(|facts| &mut facts.columns);
        for (_, asked) in columns.filter(|(name, _)| name == keep) {
            *asked = Some(asked.map_or(purpose, |earlier| earlier.and(purpose)));
        }
    }

    pub(super) fn is_asked_for(&self, keep: &Ident) -> bool {
        let mut columns = self.iteration().into_iter().flat_map(|facts| &facts.columns);
        columns.any(|(name, asked)| name == keep && asked.is_some())
    }

    /// The value of the variable of an [optional column](Self::optional_column).
    pub(super) fn keep(&mut self, asked: Option<Purpose>) -> TokenStream {
        match asked {
            None => code!(self.span => rt::Keep::Nothing),
            Some(Purpose::ANY) => code!(self.span => rt::Keep::Values),
            Some(Purpose(parameters)) => {
                self.heeds_constants = true;
                code!(self.span => rt::Keep::for_adjoints(#parameters, constant_arguments))
            }
        }
    }
}
