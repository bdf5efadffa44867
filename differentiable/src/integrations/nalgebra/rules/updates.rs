//! The methods that overwrite a matrix, or one of its rows or columns.

use super::super::jacobian::{Jacobian, differentiate, gather, identity};
use super::super::shadow::{Carrier, Dynamic, Run, Stored};
use super::super::tangent::Owning;
use super::Lent;
use crate::Scalar;
use crate::rules::cells::Outcome;
use crate::runtime::{Mode, Mut, Nil, Pullback, Real, Shadow, erased};
use differentiable_macros::rules;
use nalgebra::constraint::{SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use nalgebra::{Dim, Matrix, U1};

/// Evenly spaced elements of a matrix that has `total`.
#[derive(Clone, Copy)]
struct Span {
    total: usize,
    first: usize,
    step: usize,
    count: usize,
}

impl Span {
    fn all(total: usize) -> Self {
        Self { total, first: 0, step: 1, count: total }
    }
}

/// Overwrites `span` with a function of `source`. The way back gives the adjoint of `source`.
fn overwrite<T: Scalar, V: Run<T>, A: Carrier<T>>(
    tape: &impl Mode,
    target: Mut<V>,
    span: Span,
    source: A,
    jacobian: impl Jacobian<T>,
) -> impl Fn() -> A + Copy {
    let start = V::writable(target.cell(tape), span.total, tape).start();
    let cell = move |k: usize| start.at(span.first + k * span.step);
    let (new, pullback): (Dynamic<T>, _) = differentiate(tape, span.count, (source,), (jacobian,));
    new.floats().iter().enumerate().for_each(|(k, tangent)| cell(k).store(tape, Real(*tangent)));
    move || {
        { new }.floats_mut().iter_mut().enumerate().for_each(|(k, seed)| *seed = cell(k).take().0);
        pullback.run(new).0
    }
}

type Update<Back> = Outcome<(), (), Back>;

#[rules]
impl<T: Scalar, R: Dim, C: Dim, S: Owning<T, R, C>> UpdateRules<T, R, C, S> for Matrix<T, R, C, S> {
    fn fill<M: Mode>(
        &mut self,
        tape: &M,
        (this, source): (Mut<S::Run>, Real<T>),
        value: T,
    ) -> Update<(Mut<S::Run>, Real<T>)> {
        self.fill(value);
        let back = overwrite(tape, this, Span::all(self.len()), source, gather::<T>(|_| 0));
        ((), (), erased(tape, move |()| (Mut::zero(), back())))
    }

    fn copy_from<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &mut self,
        tape: &M,
        (this, source): (Mut<S::Run>, Lent<T, R2, C2, S2>),
        other: &Matrix<T, R2, C2, S2>,
    ) -> Update<(Mut<S::Run>, Lent<T, R2, C2, S2>)>
    where
        ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
    {
        self.copy_from(other);
        let back = overwrite(tape, this, Span::all(self.len()), source, identity::<T>());
        ((), (), erased(tape, move |()| (Mut::zero(), back())))
    }

    fn set_row<C2: Dim, S2: Stored<T, U1, C2>, M: Mode>(
        &mut self,
        tape: &M,
        (this, _, source): (Mut<S::Run>, Nil, Lent<T, U1, C2, S2>),
        i: usize,
        row: &Matrix<T, U1, C2, S2>,
    ) -> Update<(Mut<S::Run>, Nil, Lent<T, U1, C2, S2>)>
    where
        ShapeConstraint: SameNumberOfColumns<C, C2>,
    {
        self.set_row(i, row);
        let span = Span { total: self.len(), first: i, step: self.nrows(), count: self.ncols() };
        let back = overwrite(tape, this, span, source, identity::<T>());
        ((), (), erased(tape, move |()| (Mut::zero(), Nil::zero(), back())))
    }

    fn set_column<R2: Dim, S2: Stored<T, R2, U1>, M: Mode>(
        &mut self,
        tape: &M,
        (this, _, source): (Mut<S::Run>, Nil, Lent<T, R2, U1, S2>),
        j: usize,
        column: &Matrix<T, R2, U1, S2>,
    ) -> Update<(Mut<S::Run>, Nil, Lent<T, R2, U1, S2>)>
    where
        ShapeConstraint: SameNumberOfRows<R, R2>,
    {
        self.set_column(j, column);
        let span =
            Span { total: self.len(), first: j * self.nrows(), step: 1, count: self.nrows() };
        let back = overwrite(tape, this, span, source, identity::<T>());
        ((), (), erased(tape, move |()| (Mut::zero(), Nil::zero(), back())))
    }
}
