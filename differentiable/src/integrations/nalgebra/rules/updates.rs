//! The methods that overwrite a matrix or a part of it, and the mutable views that name a part.

use super::super::direct::Identity;
use super::super::jacobian::gather;
use super::super::na::constraint::{SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use super::super::na::{Const, Dim, Dyn, Matrix, MatrixViewMut, U1};
use super::super::shadow::Stored;
use super::super::{tangent::Owning, window::Window};
use super::Lent;
use crate::Scalar;
use crate::engine::{Mode, Mut, Nil, Real, Shadow, erased, nothing};
use crate::rules::cells::{Outcome, View};
use differentiable_macros::rules;

type Update<Back> = Outcome<(), (), Back>;

/// The rules that a matrix shares with a mutable view, and then its own. `$this` is the receiver's
/// shadow, and `$window` finds its cells.
macro_rules! update_rules {
    ([$($header:tt)*] $this:ty, |$tape:ident, $shadow:ident, $shape:ident| $window:expr; $($others:tt)*) => {
        #[rules]
        $($header)* {
            fn fill<M: Mode>(&mut self, $tape: &M, ($shadow, source): (Mut<$this>, Real<T>), value: T) -> Update<(Mut<$this>, Real<T>)> {
                self.fill(value);
                let $shape = self.shape();
                let window = $window;
                let back = window.overwrite($tape, source, gather(|_| 0));
                ((), (), erased($tape, move |()| (Mut::zero(), back())))
            }

            fn copy_from<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
                &mut self, $tape: &M, ($shadow, source): (Mut<$this>, Lent<T, R2, C2, S2>), other: &Matrix<T, R2, C2, S2>,
            ) -> Update<(Mut<$this>, Lent<T, R2, C2, S2>)>
            where ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2> {
                self.copy_from(other);
                let $shape = self.shape();
                let window = $window;
                let back = window.overwrite($tape, source, Identity());
                ((), (), erased($tape, move |()| (Mut::zero(), back())))
            }

            $($others)*
        }
    };
}

update_rules! {
    [impl<T: Scalar, R: Dim, C: Dim, A: Dim, B: Dim> WindowRules<T, R, C> for MatrixViewMut<'_, T, R, C, A, B>]
    Window<T>, |tape, this, _shape| this.cell(tape).get();
}

update_rules! {
    [impl<T: Scalar, R: Dim, C: Dim, S: Owning<T, R, C>> UpdateRules<T, R, C, S> for Matrix<T, R, C, S>]
    S::Run, |tape, this, shape| Window::onto(tape, this, shape);

    fn set_row<C2: Dim, S2: Stored<T, U1, C2>, M: Mode>(
        &mut self, tape: &M, (this, _, source): (Mut<S::Run>, Nil, Lent<T, U1, C2, S2>), i: usize, row: &Matrix<T, U1, C2, S2>,
    ) -> Update<(Mut<S::Run>, Nil, Lent<T, U1, C2, S2>)>
    where ShapeConstraint: SameNumberOfColumns<C, C2> {
        self.set_row(i, row);
        let window = Window::onto(tape, this, self.shape()).part((i, 0), row.shape());
        let back = window.overwrite(tape, source, Identity());
        ((), (), erased(tape, move |()| (Mut::zero(), Nil::zero(), back())))
    }

    fn set_column<R2: Dim, S2: Stored<T, R2, U1>, M: Mode>(
        &mut self, tape: &M, (this, _, source): (Mut<S::Run>, Nil, Lent<T, R2, U1, S2>), j: usize, column: &Matrix<T, R2, U1, S2>,
    ) -> Update<(Mut<S::Run>, Nil, Lent<T, R2, U1, S2>)>
    where ShapeConstraint: SameNumberOfRows<R, R2> {
        self.set_column(j, column);
        let window = Window::onto(tape, this, self.shape()).part((0, j), column.shape());
        let back = window.overwrite(tape, source, Identity());
        ((), (), erased(tape, move |()| (Mut::zero(), Nil::zero(), back())))
    }
}

/// Each view has its parameters, its shape and the position of its first element.
macro_rules! mutable_views {
    ($($name:ident $(<$($size:ident),*>)? ($($parameter:ident: $type:ty),*) -> $rows:ty, $columns:ty, at $corner:expr;)*) => {
        #[rules]
        impl<T: Scalar, R: Dim, C: Dim, S: Owning<T, R, C>> MutableViewRules<T, R, C, S> for Matrix<T, R, C, S> {
            $(fn $name<'a, $($(const $size: usize,)*)? M: Mode>(
                &'a mut self, tape: &M, shadows: (Mut<S::Run>, $(constant!($parameter)),*), $($parameter: $type),*
            ) -> View<MatrixViewMut<'a, T, $rows, $columns, S::RStride, S::CStride>, Window<T>, (Mut<S::Run>, $(constant!($parameter)),*)> {
                let whole = Window::onto(tape, shadows.0, self.shape());
                let view = self.$name$(::<$($size),*>)?($($parameter),*);
                let window: Window<T> = whole.part($corner, view.shape());
                (view, window, nothing())
            })*
        }
    };
}
mutable_views! {
    row_mut(i: usize) -> U1, C, at (i, 0);
    column_mut(j: usize) -> R, U1, at (0, j);
    rows_mut(i: usize, count: usize) -> Dyn, C, at (i, 0);
    columns_mut(j: usize, count: usize) -> R, Dyn, at (0, j);
    view_mut(start: (usize, usize), shape: (usize, usize)) -> Dyn, Dyn, at start;
    fixed_rows_mut<H>(i: usize) -> Const<H>, C, at (i, 0);
    fixed_columns_mut<W>(j: usize) -> R, Const<W>, at (0, j);
    fixed_view_mut<H, W>(i: usize, j: usize) -> Const<H>, Const<W>, at (i, j);
}
