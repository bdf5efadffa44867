//! What lets another crate's method such as anyhow's `context` run without seeing the value.

use super::shadow::{Optional, Wrapped, open, unwrap, wrap};
use crate::engine::{Any, Mode, NIL, Nil, erased};
use crate::rules::cells::Outcome;
use differentiable_macros::rules;

/// Stands for the value. Only generic code can be given one, and that can do nothing but pass it on.
pub struct Withheld(());

/// An `Option` or a `Result`, which can be taken apart into its value and the rest.
pub trait Outline: Sized {
    type Item;
    type Rest;
    fn into_outline(self) -> (Option<Self::Item>, Self::Rest);
}

impl<T> Outline for Option<T> {
    type Item = T;
    type Rest = Option<Withheld>;
    fn into_outline(self) -> (Option<T>, Self::Rest) {
        let rest: Self::Rest = self.as_ref().map(|_| Withheld(()));
        (self, rest)
    }
}

impl<T, E> Outline for Result<T, E> {
    type Item = T;
    type Rest = Result<Withheld, E>;
    fn into_outline(self) -> (Option<T>, Self::Rest) {
        match self {
            Ok(value) => (Some(value), Ok(Withheld(()))),
            Err(error) => (None, Err(error)),
        }
    }
}

#[rules(supertraits = Outline)]
impl<V: Outline> OutlineRules for V {
    fn into_outline<M: Mode, O: Optional>(
        self,
        tape: &M,
        (this,): (Any<O>,),
    ) -> Outcome<(Option<Self::Item>, Self::Rest), (Wrapped<O::Item>, Nil), (Any<O>,)> {
        let (item, opened) = open(tape, this);
        let back = move |(seed, _)| (opened.close(unwrap::<O::Item>(seed)),);
        (self.into_outline(), (wrap(item), NIL), erased(tape, back))
    }
}
