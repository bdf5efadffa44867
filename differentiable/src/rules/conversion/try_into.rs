//! `try_into`, from a slice or a vector to an array.

use crate::engine::{Buffer, Maybe, Mirror, Mode, Ref, Shadow, Slice, erased};
use crate::rules::cells::{Outcome, readable};
use crate::rules::sequence::slice::Shared;
use alloc::vec::Vec;
use core::array::TryFromSliceError;
use differentiable_macros::rules;

/// What a slice can try to become: an array, or a reference to one.
pub trait FromSlice<'a, T: Mirror>: TryFrom<&'a [T], Error = TryFromSliceError>
where
    T: 'a,
{
    type Shadow: Shadow;
    /// The slice has the right length.
    fn shadow(tape: &impl Mode, cells: Slice<T::Shadow>) -> Self::Shadow;
    fn back(cells: Slice<T::Shadow>, adjoint: Self::Shadow);
}

impl<'a, T: Mirror + Copy + 'a, const N: usize> FromSlice<'a, T> for [T; N] {
    type Shadow = [T::Shadow; N];
    #[inline]
    fn shadow(tape: &impl Mode, cells: Slice<T::Shadow>) -> Self::Shadow {
        cells.start().part(0).load(tape)
    }
    #[inline]
    fn back(cells: Slice<T::Shadow>, adjoint: Self::Shadow) {
        cells.start().part(0).add(adjoint);
    }
}

impl<'a, T: Mirror, const N: usize> FromSlice<'a, T> for &'a [T; N] {
    type Shadow = Ref<[T::Shadow; N]>;
    #[inline]
    fn shadow(tape: &impl Mode, cells: Slice<T::Shadow>) -> Self::Shadow {
        Ref::to(cells.start().part(0), tape)
    }
    #[inline]
    fn back(_: Slice<T::Shadow>, _: Self::Shadow) {}
}

#[rules]
impl<T: Mirror> SliceIntoRules<T> for [T] {
    fn try_into<'a, B: FromSlice<'a, T>, M: Mode>(
        &'a self,
        tape: &M,
        (this,): (Shared<T>,),
    ) -> Outcome<Result<B, TryFromSliceError>, Maybe<B::Shadow>, (Shared<T>,)> {
        let value = B::try_from(self);
        let cells = (value.is_ok() && !self.is_empty()).then(|| readable(tape, this, self.len()));
        let back = move |Maybe(seed)| {
            if let Some(cells) = cells {
                B::back(cells, seed);
            }
            Shadow::zero()
        };
        (
            value,
            Maybe(cells.map_or_else(Shadow::zero, |cells| B::shadow(tape, cells))),
            erased(tape, back),
        )
    }
}

#[rules]
impl<T: Mirror> VecIntoRules<T> for Vec<T> {
    #[track_caller]
    fn try_into<const N: usize, M: Mode>(
        self,
        tape: &M,
        (this,): (Buffer<T::Shadow>,),
    ) -> Outcome<Result<[T; N], Vec<T>>, Maybe<[T::Shadow; N]>, (Buffer<T::Shadow>,)> {
        let value = <[T; N]>::try_from(self);
        let active = this.len > 0 && !T::Shadow::INERT;
        assert!(
            value.is_ok() || !active,
            "cannot differentiate a failed `try_into` of a `Vec`, as an error is a constant: convert a slice of it"
        );
        let cell = active.then(|| this.start.part::<[T::Shadow; N]>(0));
        let back = move |Maybe(seed)| {
            if let Some(cell) = cell {
                cell.add(seed);
            }
            Shadow::zero()
        };
        (value, Maybe(cell.map_or_else(Shadow::zero, |cell| cell.load(tape))), erased(tape, back))
    }
}
