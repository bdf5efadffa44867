//! The shadow of a type that has [`Coordinates`](crate::Coordinates).

use crate::engine::{Either, Live, No, ReadOnly, Shadow, Terminal};
use crate::rules::Varying;

/// The shadow of the coordinates, which no field or index of the value leads into.
#[derive(Clone, Copy)]
pub struct Sealed<S>(pub S);

impl<S: Shadow> Shadow for Sealed<S> {
    type Small = S::Small;
    type Floats = S::Floats;
    type Real = No;
    const POINTERS: bool = S::POINTERS;
    const OWN_CLONE: bool = true;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self(S::zero())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate(&mut self, other: Self) {
        self.0.accumulate(other.0);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn without_floats(self) -> Self {
        Self(self.0.without_floats())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate(self, tape: &Either) -> Self {
        Self(self.0.duplicate(tape))
    }
}
impl<S: Shadow> Live for Sealed<S> {}
impl<S: Shadow> Terminal for Sealed<S> {}
impl<S: Shadow> Varying for Sealed<S> {}
impl<S: ReadOnly> ReadOnly for Sealed<S> {}
