//! Views over slices, and the arithmetic of mutable views.

use super::super::argument::Dense;
use super::super::direct::{Identity, Negation};
use super::super::formulas;
use super::super::jacobian::derived;
use super::super::kept::on_tape;
use super::super::na::constraint::{DimEq, ShapeConstraint};
use super::super::na::iter::{ColumnIterMut, MatrixIterMut, RowIterMut};
use super::super::na::{
    Const, DefaultAllocator, Dim, Dyn, Matrix, MatrixView, MatrixViewMut, OMatrix, U1,
    ViewStorageMut, allocator::Allocator,
};
use super::super::shadow::Stored;
use super::super::tangent::Owning;
use super::super::window::Window;
use super::elementwise::with_scalar;
use super::iteration::cursor;
use super::table::*;
use crate::Scalar;
use crate::engine::{
    Cursor, EachCopy, EachMut, Erased, Mut, No, Operator, Real, Ref, Shadow, Slice, Tape, erased,
    nothing, op,
};
use crate::rules::cells::View;
use differentiable_macros::rules;

/// Each kind of view has the sizes that are not in its type.
macro_rules! over_slices {
    ($([$($generics:tt)*] $rows:ty, $columns:ty, ($($size:ident),*);)*) => {$(
        #[rules]
        impl<'v, T: Scalar, $($generics)*> Associated<MatrixView<'v, T, $rows, $columns>> {
            fn from_slice<'a, M: Mode>(tape: &M, shadows: (Ref<Slice<Real<T>>>, $(constant!($size),)*), floats: &'a [T], $($size: usize),*)
            -> Derived<MatrixView<'a, T, $rows, $columns>, (Ref<Slice<Real<T>>>, $(constant!($size),)*)> {
                derived(tape, MatrixView::<T, $rows, $columns>::from_slice(floats, $($size),*), shadows, (Identity(), $(unit!($size),)*))
            }
        }

        #[rules]
        impl<'v, T: Scalar, $($generics)*> Associated<MatrixViewMut<'v, T, $rows, $columns>> {
            fn from_slice<'a, M: Mode>(tape: &M, shadows: (Mut<Slice<Real<T>>>, $(constant!($size),)*), floats: &'a mut [T], $($size: usize),*)
            -> View<MatrixViewMut<'a, T, $rows, $columns>, Window<T>, (Mut<Slice<Real<T>>>, $(constant!($size),)*)> {
                let cells: Slice<Real<T>> = Slice::fetch(shadows.0.address(tape)).filled(floats.len(), tape);
                let view = MatrixViewMut::<T, $rows, $columns>::from_slice(floats, $($size),*);
                let window: Window<T> = Window::over(cells.start(), view.shape());
                (view, window, nothing())
            }
        }
    )*};
}
over_slices! {
    [const R: usize, const C: usize] Const<R>, Const<C>, ();
    [const R: usize] Const<R>, Dyn, (columns);
    [const C: usize] Dyn, Const<C>, (rows);
    [] Dyn, Dyn, (rows, columns);
}

/// A compound assignment to a mutable view, whose shadow stays the same.
macro_rules! assignments {
    ($([$($generics:tt)*] $op:ident $method:ident($right:ty => $shadow:ty), |$tape:ident, $a:ident, $b:ident| $description:expr;)*) => {$(
        #[allow(refining_impl_trait, unused_variables)]
        #[diagnostic::do_not_recommend]
        impl<'a, 'b, 'v, T: Scalar, R: Dim, C: Dim, A: Dim, B: Dim, $($generics)*> Operator<op::$op, $right> for &'a mut MatrixViewMut<'v, T, R, C, A, B>
        where
            MatrixViewMut<'v, T, R, C, A, B>: core::ops::$op<$right>,
        {
            type Output = ();
            type Shadows = (Window<T>, $shadow);
            type Shadow = Window<T>;
            fn apply<M: Mode>(self, $b: $right, $tape: &M, (window, source): Self::Shadows) -> ((), Window<T>, Erased<Window<T>, Self::Shadows>) {
                let $a = self;
                let description = $description;
                core::ops::$op::$method($a, $b);
                let back = window.update($tape, source, description);
                ((), window, erased($tape, move |_| (Window::zero(), back())))
            }
        }
    )*};
}
assignments! {
    [R2: Dim, C2: Dim, S2: Stored<T, R2, C2>] AddAssign add_assign(Matrix<T, R2, C2, S2> => S2::Run), |tape, a, b| (Identity(), Identity());
    [R2: Dim, C2: Dim, S2: Stored<T, R2, C2>] AddAssign add_assign(&'b Matrix<T, R2, C2, S2> => Ref<S2::Run>), |tape, a, b| (Identity(), Identity());
    [R2: Dim, C2: Dim, S2: Stored<T, R2, C2>] SubAssign sub_assign(Matrix<T, R2, C2, S2> => S2::Run), |tape, a, b| (Identity(), Negation());
    [R2: Dim, C2: Dim, S2: Stored<T, R2, C2>] SubAssign sub_assign(&'b Matrix<T, R2, C2, S2> => Ref<S2::Run>), |tape, a, b| (Identity(), Negation());
    [] MulAssign mul_assign(T => Real<T>), |tape, a, b| with_scalar(op::Mul, on_tape(tape, a), b);
    [] DivAssign div_assign(T => Real<T>), |tape, a, b| with_scalar(op::Div, on_tape(tape, a), b);
}

methods! {
    [impl<'v, T: Factorable, R: Dim, C: Dim, A: Dim, B: Dim> ViewReadingRules<'v, T, R, C, A, B>] for MatrixViewMut<'v, T, R, C, A, B>, Dense, |this|
    sum(&'a self) -> T;
    mean(&'a self) -> T;
    variance(&'a self) -> T;
    norm_squared(&'a self) -> T;
    norm(&'a self) -> T = Sym(formulas::length(&this.iter().map(|symbol| symbol.0).collect::<Vec<_>>()));
    dot[R2: Dim, C2: Dim, S2: Held<T, R2, C2>](&'a self, other: &'a Matrix<T, R2, C2, S2>) -> T where [ShapeConstraint: DimEq<R, R2> + DimEq<C, C2>];
    clone_owned(&'a self) -> OMatrix<T, R, C> where [DefaultAllocator: Allocator<R, C>] = this;
    into_owned(self) -> OMatrix<T, R, C> where [DefaultAllocator: Allocator<R, C>] = this;
    transpose(&'a self) -> OMatrix<T, C, R> where [DefaultAllocator: Allocator<C, R>];
}

type Windows<T> = Cursor<Window<T>, EachCopy, No>;

fn windows<T: Scalar>(
    tape: &Tape,
    count: usize,
    window: impl Fn(usize) -> Window<T>,
) -> Windows<T> {
    let cells = tape.cells::<Window<T>>(count);
    (0..count).for_each(|k| cells.at(k).set(window(k)));
    cursor(tape, Slice::new(cells, count, false), count)
}

#[rules]
impl<T: Scalar, R: Dim, C: Dim, S: Owning<T, R, C>> MutableLineRules<T, R, C, S>
    for Matrix<T, R, C, S>
{
    fn column_iter_mut<'a, M: Mode>(
        &'a mut self,
        tape: &M,
        (this,): (Mut<S::Run>,),
    ) -> View<ColumnIterMut<'a, T, R, C, S>, Windows<T>, (Mut<S::Run>,)> {
        let (whole, (rows, columns)) = (Window::onto(tape, this, self.shape()), self.shape());
        (
            self.column_iter_mut(),
            windows(tape, columns, |j| whole.part((0, j), (rows, 1))),
            nothing(),
        )
    }

    fn row_iter_mut<'a, M: Mode>(
        &'a mut self,
        tape: &M,
        (this,): (Mut<S::Run>,),
    ) -> View<RowIterMut<'a, T, R, C, S>, Windows<T>, (Mut<S::Run>,)> {
        let (whole, (rows, columns)) = (Window::onto(tape, this, self.shape()), self.shape());
        (self.row_iter_mut(), windows(tape, rows, |i| whole.part((i, 0), (1, columns))), nothing())
    }
}

/// Only the cells of a column are adjacent.
#[rules]
impl<'v, T: Scalar, R: Dim, B: Dim> MutableColumnRules<'v, T, R, B>
    for MatrixViewMut<'v, T, R, U1, U1, B>
{
    fn iter_mut<'a, M: Mode>(
        &'a mut self,
        tape: &M,
        (this,): (Mut<Window<T>>,),
    ) -> View<
        MatrixIterMut<'a, T, R, U1, ViewStorageMut<'v, T, R, U1, U1, B>>,
        Cursor<Real<T>, EachMut, No>,
        (Mut<Window<T>>,),
    > {
        let (cells, len) = (this.cell(tape).get().cell((0, 0)), self.len());
        (self.iter_mut(), cursor(tape, Slice::new(cells, len, false), len), nothing())
    }
}
