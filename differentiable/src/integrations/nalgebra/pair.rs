//! The shadow of a struct of several parts: an isometry, a similarity or a spectral decomposition.

use crate::engine::{Collector, Either, Field, Live, No, ReadOnly, Shadow, Terminal, Yes, key};
use crate::rules::Varying;
use core::mem::offset_of;

/// Unlike a tuple's, its floats are in order.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair<A, B>(pub A, pub B);

impl<A: Shadow, B: Shadow> Shadow for Pair<A, B> {
    type Small = Yes;
    type Floats = <(A, B) as Shadow>::Floats;
    type Real = No;
    const POINTERS: bool = A::POINTERS || B::POINTERS;
    fn relocate(self, collector: &mut Collector) -> Self {
        Self(self.0.relocate(collector), self.1.relocate(collector))
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self(A::zero(), B::zero())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate(&mut self, other: Self) {
        self.0.accumulate(other.0);
        self.1.accumulate(other.1);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn without_floats(self) -> Self {
        Self(self.0.without_floats(), self.1.without_floats())
    }
    fn duplicate(self, tape: &Either) -> Self {
        Self(self.0.duplicate(tape), self.1.duplicate(tape))
    }
}
impl<A: Shadow, B: Shadow> Live for Pair<A, B> {}
impl<A: Shadow, B: Shadow> Terminal for Pair<A, B> {}
impl<A: Shadow, B: Shadow> ReadOnly for Pair<A, B> {}
impl<A: Shadow, B: Shadow> Varying for Pair<A, B> {}

/// Rustc has checked that the value has the field.
macro_rules! fields {
    ($($generics:tt $pair:ty { $($name:ident: $part:ty = $path:tt),* })*) => {$($(
        fields!(@one $generics $pair, $name, $part, $path);
    )*)*};
    (@one [$($generics:tt)*] $pair:ty, $name:ident, $part:ty, [$($path:tt)*]) => {
        impl<$($generics)*, const VARIANT: u64> Field<VARIANT, { key(stringify!($name)) }, $part> for $pair {
            const OFFSET: usize = offset_of!(Self, $($path)*);
        }
    };
}
fields! {
    [A, B] Pair<A, B> {
        rotation: A = [0], translation: B = [1], isometry: A = [0],
        eigenvectors: A = [0], eigenvalues: B = [1], singular_values: B = [1]
    }
    [U, V, Hidden, B] Pair<Pair<Pair<U, V>, Hidden>, B> { u: U = [0.0.0], v_t: V = [0.0.1] }
}
