//! The elements of a matrix as a sequence.

use super::super::shadow::{Dynamic, Fixed, Run, Stored};
use super::super::tangent::Owning;
use super::{Lent, Single};
use crate::Scalar;
use crate::rules::cells::{Outcome, View};
use crate::runtime::{
    Cell, Container, Cursor, EachMut, EachRef, Erased, Feeds, Flag, Mode, Mut, No, Real, Ref,
    Shadow, Slice, Stop, Tape, Walk, erased, nothing,
};
use alloc::vec;
use differentiable_macros::rules;
use nalgebra::iter::{MatrixIter, MatrixIterMut};
use nalgebra::{Dim, Matrix, RawStorage};

type Each<T, How> = Cursor<Real<T>, How, No>;

/// Stops at each of `count` cells. The values need not be adjacent, so the cursor is given none.
fn cursor<T: Scalar, How: Stop<Real<T>>>(
    tape: &Tape,
    cells: Slice<Real<T>>,
    count: usize,
) -> Each<T, How> {
    Cursor::<_, How>::over(tape, cells, &vec![(); count]).adapted(count, 0, 1, count)
}

/// The cells of a borrowed matrix, and the way back from them.
fn borrowed<T: Scalar, V: Run<T>, Seed>(
    tape: &impl Mode,
    this: Ref<V>,
) -> (Slice<Real<T>>, Erased<Seed, (Ref<V>,)>) {
    let cells = this.get().spill(tape);
    let copy: Cell<V> = cells.start().part(0);
    let back = move |_| (if V::Floats::SET { Ref::zero().add(copy.get()) } else { Ref::zero() },);
    (cells, erased(tape, back))
}

#[rules]
impl<T: Scalar, R: Dim, C: Dim, S: Stored<T, R, C>> IterationRules<T, R, C, S>
    for Matrix<T, R, C, S>
{
    fn iter<'a, M: Mode>(
        &'a self,
        tape: &M,
        (this,): Single<T, R, C, S>,
    ) -> Outcome<MatrixIter<'a, T, R, C, S>, Each<T, EachRef>, Single<T, R, C, S>> {
        let (cells, pullback) = borrowed(tape, this);
        (self.iter(), cursor(tape, cells, self.len()), pullback)
    }
}

#[rules]
impl<T: Scalar, R: Dim, C: Dim, S: Owning<T, R, C>> OwnedIterationRules<T, R, C, S>
    for Matrix<T, R, C, S>
{
    fn as_slice<'a, M: Mode>(
        &'a self,
        tape: &M,
        (this,): (Lent<T, R, C, S>,),
    ) -> Outcome<&'a [T], Ref<Slice<Real<T>>>, Single<T, R, C, S>> {
        let (cells, pullback) = borrowed(tape, this);
        (self.as_slice(), cells.shared(), pullback)
    }

    fn as_mut_slice<'a, M: Mode>(
        &'a mut self,
        tape: &M,
        (this,): (Mut<S::Run>,),
    ) -> View<&'a mut [T], Mut<Slice<Real<T>>>, (Mut<S::Run>,)> {
        let cells = Run::writable(this.cell(tape), self.len(), tape);
        (self.as_mut_slice(), cells.unique(), nothing())
    }

    fn iter_mut<'a, M: Mode>(
        &'a mut self,
        tape: &M,
        (this,): (Mut<S::Run>,),
    ) -> View<MatrixIterMut<'a, T, R, C, S>, Each<T, EachMut>, (Mut<S::Run>,)> {
        let each = cursor(tape, Run::writable(this.cell(tape), self.len(), tape), self.len());
        (self.iter_mut(), each, nothing())
    }
}

/// `for x in &matrix`. A reference to a fixed matrix holds the floats that its cursor stops at.
macro_rules! containers {
    ($([$($generics:tt)*] $run:ty),*) => {$(
        impl<T: Scalar, R: Dim, C: Dim, S: RawStorage<T, R, C>, $($generics)*> Container<MatrixIter<'_, T, R, C, S>> for Ref<$run> {
            type Iterator = Each<T, EachRef>;
            fn start(self, tape: &Tape, iterator: &MatrixIter<'_, T, R, C, S>) -> (Self::Iterator, Cell<Self>) {
                let cells = self.get().spill(tape);
                (cursor(tape, cells, iterator.len()), cells.start().part(0))
            }
        }

        impl<T: Scalar, R: Dim, C: Dim, S: RawStorage<T, R, C>, $($generics)*> Feeds<MatrixIter<'_, T, R, C, S>> for Ref<$run> {
            type Feed = Walk<Self, Real<T>, EachRef, No>;
            fn feed(self, tape: &impl Mode, iterator: &MatrixIter<'_, T, R, C, S>) -> Self::Feed {
                Container::start(self, tape, iterator).0.walk(iterator.len())
            }
        }
    )*};
}
containers!([] Dynamic<T>, [const H: usize, const W: usize] Fixed<T, H, W>);
