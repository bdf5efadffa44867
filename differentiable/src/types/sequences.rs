//! Slices, vectors and arrays.

use crate::engine::differentiable::Backing;
use crate::engine::{Buffer, Flag, Shadow, Slice, Tape};
use crate::{Differentiable, Tangent};
use alloc::vec::Vec;
use core::iter::zip;

#[inline]
pub(super) fn shadow_each<'a, T: Differentiable + 'a>(
    elements: impl ExactSizeIterator<Item = &'a T>,
    tape: &Tape,
    frozen: bool,
) -> Slice<T::Shadow> {
    let (start, len) = (tape.cells(elements.len()), elements.len());
    if T::Shadow::POINTERS {
        for (index, element) in elements.enumerate() {
            start.at(index).set(T::new_shadow(element, tape, frozen));
        }
    }
    Slice::new(start, len, frozen)
}

#[inline]
pub(super) fn clear_each<'a, T: Differentiable + 'a>(
    elements: impl ExactSizeIterator<Item = &'a T>,
    tangents: &mut Vec<T::TangentVector>,
) {
    tangents.resize_with(elements.len(), Tangent::default_tangent);
    zip(elements, tangents).for_each(|(element, tangent)| T::clear_tangent(element, tangent));
}

#[inline]
fn seed_each<T: Differentiable>(shadows: &mut [T::Shadow], tangents: &[T::TangentVector]) {
    zip(shadows, tangents).for_each(|(shadow, tangent)| T::seed_shadow(shadow, tangent));
}

#[inline]
fn read_each<T: Differentiable>(shadows: &[T::Shadow], tangents: &mut [T::TangentVector]) {
    zip(shadows, tangents).for_each(|(shadow, tangent)| T::read_shadow(shadow, tangent));
}

impl<T: Differentiable> Differentiable for [T] {
    type TangentVector = Vec<T::TangentVector>;
    #[inline]
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
        this.iter().map(T::tangent_like::<ZERO>).collect()
    }
    #[inline]
    fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
        clear_each(this.iter(), tangent);
    }
    #[inline]
    fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
        shadow_each(self.iter(), tape, frozen)
    }
    #[inline]
    fn shadow_over(
        &self,
        backing: Backing<Self::TangentVector>,
        tape: &Tape,
    ) -> Option<Self::Shadow> {
        // A float is its own tangent, and its shadow is a transparent wrapper.
        let fits = <T::Shadow as Shadow>::Real::SET
            && size_of::<T::TangentVector>() == size_of::<T::Shadow>();
        (fits && backing.tangent().len() == self.len()).then(|| {
            Slice::new(
                backing.first(tape, self.len(), Vec::as_ptr, Vec::as_mut_ptr),
                self.len(),
                true,
            )
        })
    }
    #[inline]
    fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
        let cells = shadow.current();
        cells.start().with_run(cells.count(), |shadows| seed_each::<T>(shadows, tangent));
    }
    #[inline]
    fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
        let cells = shadow.current();
        read_each::<T>(cells.start().slice(cells.count()), tangent);
    }
}

impl<T: Differentiable> Differentiable for Vec<T> {
    type TangentVector = Vec<T::TangentVector>;
    #[inline]
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
        <[T]>::tangent_like::<ZERO>(this)
    }
    #[inline]
    fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
        clear_each(this.iter(), tangent);
    }
    #[inline]
    fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
        Buffer::new(<[T]>::new_shadow(self, tape, frozen))
    }
    #[inline]
    fn shadow_over(
        &self,
        backing: Backing<Self::TangentVector>,
        tape: &Tape,
    ) -> Option<Self::Shadow> {
        <[T]>::shadow_over(self, backing, tape).map(Buffer::new)
    }
    #[inline]
    fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
        <[T]>::seed_shadow(&mut shadow.elements(), tangent);
    }
    #[inline]
    fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
        <[T]>::read_shadow(&shadow.elements(), tangent);
    }
}

impl<T: Differentiable, const N: usize> Differentiable for [T; N] {
    type TangentVector = [T::TangentVector; N];
    #[inline]
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
        core::array::from_fn(|index| T::tangent_like::<ZERO>(&this[index]))
    }
    #[inline]
    fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
        zip(this, tangent).for_each(|(element, part)| T::clear_tangent(element, part));
    }
    #[inline]
    fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
        if !T::Shadow::POINTERS {
            return Shadow::zero();
        }
        core::array::from_fn(|index| T::new_shadow(&self[index], tape, frozen))
    }
    #[inline]
    fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
        seed_each::<T>(shadow, tangent);
    }
    #[inline]
    fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
        read_each::<T>(shadow, tangent);
    }
}
