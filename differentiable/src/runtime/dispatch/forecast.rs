//! Lets a search compare a candidate before its rule runs, if the types allow it.

use super::{Annotated, Open, Probe, SHUT, Shut};

impl<C: Annotated> Probe<C, 0> {
    #[inline(always)]
    pub fn if_repeatable(&self) -> C::Repeatable {
        C::Repeatable::default()
    }
}

impl<C> Probe<C, 1> {
    #[inline(always)]
    pub fn if_repeatable(&self) -> Shut {
        SHUT
    }
}

impl Open {
    #[inline(always)]
    pub fn and<Gate>(self, other: Gate) -> Gate {
        other
    }
    #[inline(always)]
    pub fn is_below<T: PartialOrd>(self, low: &T, high: &T) -> bool {
        let loses = low < high;
        if !loses {
            // Few candidates win, and the rules that they run would take the search's registers.
            core::hint::cold_path();
        }
        loses
    }
}

impl Shut {
    #[inline(always)]
    pub fn and<Gate>(self, _: Gate) -> Self {
        self
    }
    pub fn is_below<A: ?Sized, B: ?Sized>(self, _: &A, _: &B) -> bool {
        unreachable!()
    }
}
