//! The shadow of a mutable view, which points into the cells of the matrix that it shows.

use super::jacobian::{Jacobian, differentiate};
use super::shadow::{Carrier, Dynamic, Run};
use crate::Scalar;
use crate::engine::{Cell, Live, Mode, Mut, No, Pullback, Real, Shadow, Tape, Terminal, Yes};

#[derive(Clone, Copy)]
pub struct Window<T> {
    start: Cell<Real<T>>,
    /// The distance from one column to the next.
    stride: usize,
}

impl<T: Scalar> Shadow for Window<T> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const MAY_BE_CONSTANT: bool = false;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self { start: Cell::NULL, stride: 0 }
    }
}
impl<T: Scalar> Live for Window<T> {}
impl<T: Scalar> Terminal for Window<T> {}

impl<T: Scalar> Window<T> {
    /// All of a matrix of this shape.
    pub fn onto<V: Run<T>>(tape: &Tape, matrix: Mut<V>, (rows, columns): (usize, usize)) -> Self {
        Self { start: V::writable(matrix.cell(tape), rows * columns, tape).start(), stride: rows }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cell(self, (row, column): (usize, usize)) -> Cell<Real<T>> {
        self.start.at(row + column * self.stride)
    }

    /// The part that starts at `corner`.
    pub fn at(self, corner: (usize, usize)) -> Self {
        Self { start: self.cell(corner), ..self }
    }

    /// Overwrites a block of this shape with a function of `source`. The way back gives the adjoint
    /// of `source`.
    pub fn overwrite<A: Carrier<T>>(
        self,
        tape: &impl Mode,
        (rows, columns): (usize, usize),
        source: A,
        jacobian: impl Jacobian<T>,
    ) -> impl Fn() -> A + Copy {
        let cells =
            move || (0..columns).flat_map(move |j| (0..rows).map(move |i| self.cell((i, j))));
        let (new, pullback): (Dynamic<T>, _) =
            differentiate(tape, rows * columns, (source,), (jacobian,));
        cells().zip(new.floats()).for_each(|(cell, tangent)| cell.store(tape, Real(*tangent)));
        move || {
            cells().zip({ new }.floats_mut()).for_each(|(cell, seed)| *seed = cell.take().0);
            pullback.run(new).0
        }
    }
}
