//! `Cell` and `RefCell`, which have the tangent of their contents.
//!
//! A cell that a value leads to in several ways is one variable. Each way gets its whole derivative, and
//! the steps along all of them add up.

use crate::Differentiable;
use crate::engine::differentiable::Advance;
use crate::engine::tangent::Combine;
use crate::engine::{Interior, Tape};
use core::cell::{Cell, RefCell, RefMut};

/// The borrow is unique, so that a walk ends where it comes round to a cell again.
fn visit<T>(cell: &RefCell<T>) -> RefMut<'_, T> {
    cell.try_borrow_mut().expect(
        "a `RefCell` that is borrowed, or that leads back to itself, has no tangent: mark the way back \
         `#[no_derivative]`",
    )
}

macro_rules! cells {
    ($($cell:ident [$($bounds:tt)*], |$this:ident| $contents:expr, |$moved:ident| $store:expr $(, $note:ident)?;)*) => {$(
        impl<T: Differentiable $($bounds)*> Differentiable for $cell<T> {
            type TangentVector = T::TangentVector;
            fn tangent_like<const ZERO: bool>($this: &Self) -> T::TangentVector {
                T::tangent_like::<ZERO>(&$contents)
            }
            fn clear_tangent($this: &Self, tangent: &mut T::TangentVector) {
                T::clear_tangent(&$contents, tangent);
            }
            fn new_shadow(&self, tape: &Tape, _: bool) -> Self::Shadow {
                let $this = self;
                $(tape.sharing().$note(self);)?
                Interior::of_argument(tape, self, || T::new_shadow(&$contents, tape, false))
            }
            fn seed_shadow(shadow: &mut Self::Shadow, tangent: &T::TangentVector) {
                shadow.tracked().inspect(|cell| cell.with(|contents| T::seed_shadow(contents, tangent)));
            }
            fn read_shadow(shadow: &Self::Shadow, tangent: &mut T::TangentVector) {
                shadow.tracked().inspect(|cell| T::read_shadow(&cell.get(), tangent));
            }
        }

        impl<T: Advance<D> $($bounds)*, D> Advance<D> for $cell<T> {
            fn admits($this: &Self, direction: &D) -> bool {
                T::admits(&$contents, direction)
            }
            fn advance(this: &mut Self, direction: &D, how: &mut impl Combine) {
                T::advance(this.get_mut(), direction, how);
            }
            const IS_CELL: bool = true;
            fn advance_cell($this: &Self, direction: &D, how: &mut impl Combine) {
                let mut $moved = $contents;
                T::advance(&mut $moved, direction, how);
                $store;
            }
        }
    )*};
}
cells! {
    Cell [+ Copy], |this| this.get(), |moved| this.set(moved), note_extent;
    RefCell [], |this| visit(this), |moved| drop(moved);
}
