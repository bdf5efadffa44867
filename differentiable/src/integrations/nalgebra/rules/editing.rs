//! The methods that add, remove and rearrange rows and columns.

use super::super::argument::Dense;
use super::super::direct::Identity;
use super::super::jacobian::derived;
use super::super::na::allocator::{Allocator, Reallocator};
use super::super::na::{
    Const, DMatrix, DefaultAllocator, Dim, DimAdd, DimDiff, DimSub, DimSum, Dyn, Matrix, OMatrix,
    ReshapableStorage, U1,
};
use super::super::shadow::{self, Stored};
use super::Lent;
use super::table::*;
use crate::engine::Nil;
use differentiable_macros::rules;

/// Each has the shape of its result.
macro_rules! editing {
    ($($name:ident $([$($generics:tt)*])? ($($argument:ident: $type:ty),*) -> $rows:ty, $columns:ty $(where [$($bounds:tt)*])?
        $(= |$this:ident| $formula:expr)?;)*) => {
        methods! {
            [impl<T: Factorable, R: Dim, C: Dim, S: Held<T, R, C>> EditingRules<T, R, C, S>] for Matrix<T, R, C, S>, Dense, |this|
            $($name $([$($generics)*])? (self $(, $argument: $type)*) -> OMatrix<T, $rows, $columns>
                where [DefaultAllocator: Reallocator<T, R, C, $rows, $columns>, $($($bounds)*)?]
                $(= { let $this = this; $formula })?;)*
        }
    };
}
editing! {
    insert_row(at: usize, element: T) -> DimSum<R, U1>, C where [R: DimAdd<U1>];
    insert_column(at: usize, element: T) -> R, DimSum<C, U1> where [C: DimAdd<U1>];
    insert_rows(at: usize, count: usize, element: T) -> Dyn, C where [R: DimAdd<Dyn, Output = Dyn>];
    insert_columns(at: usize, count: usize, element: T) -> R, Dyn where [C: DimAdd<Dyn, Output = Dyn>];
    insert_fixed_rows[const N: usize](at: usize, element: T) -> DimSum<R, Const<N>>, C where [R: DimAdd<Const<N>>]
        = |this| this.insert_rows(at, N, element);
    insert_fixed_columns[const N: usize](at: usize, element: T) -> R, DimSum<C, Const<N>> where [C: DimAdd<Const<N>>]
        = |this| this.insert_columns(at, N, element);
    remove_row(at: usize) -> DimDiff<R, U1>, C where [R: DimSub<U1>];
    remove_column(at: usize) -> R, DimDiff<C, U1> where [C: DimSub<U1>];
    remove_rows(at: usize, count: usize) -> Dyn, C where [R: DimSub<Dyn, Output = Dyn>];
    remove_columns(at: usize, count: usize) -> R, Dyn where [C: DimSub<Dyn, Output = Dyn>];
    remove_fixed_rows[const N: usize](at: usize) -> DimDiff<R, Const<N>>, C where [R: DimSub<Const<N>>] = |this| this.remove_rows(at, N);
    remove_fixed_columns[const N: usize](at: usize) -> R, DimDiff<C, Const<N>> where [C: DimSub<Const<N>>] = |this| this.remove_columns(at, N);
    resize_vertically(rows: usize, element: T) -> Dyn, C;
    resize_horizontally(columns: usize, element: T) -> R, Dyn;
    fixed_resize[const H: usize, const W: usize](element: T) -> Const<H>, Const<W> = |this| this.resize(H, W, element);
}

methods! {
    [impl<T: Factorable> ResizingRules<T>] for DMatrix<T>, Dense, |this|
    resize(self, rows: usize, columns: usize, element: T) -> DMatrix<T>;
}

#[rules]
impl<T: Factorable, R: Dim, C: Dim, S: Stored<T, R, C>> SelectionRules<T, R, C, S>
    for Matrix<T, R, C, S>
{
    fn reshape_generic<R2: Dim, C2: Dim, M: Mode>(
        self,
        tape: &M,
        shadows: (S::Run, Nil, Nil),
        rows: R2,
        columns: C2,
    ) -> Derived<Matrix<T, R2, C2, S::Output>, (S::Run, Nil, Nil)>
    where
        S: ReshapableStorage<T, R, C, R2, C2>,
        Matrix<T, R2, C2, S::Output>: shadow::Dense<T>,
    {
        derived(tape, self.reshape_generic(rows, columns), shadows, (Identity(), (), ()))
    }

    fn select_rows<'a, I, M: Mode>(
        &self,
        tape: &M,
        shadows: (Lent<T, R, C, S>, Nil),
        rows: I,
    ) -> Derived<OMatrix<T, Dyn, C>, (Lent<T, R, C, S>, Nil)>
    where
        I: IntoIterator<Item = &'a usize, IntoIter: ExactSizeIterator + Clone>,
        DefaultAllocator: Allocator<Dyn, C>,
        OMatrix<T, Dyn, C>: Returned,
    {
        let (mut call, rows) = (Call::<T>::new(tape), rows.into_iter());
        let this = Argument::<T, Dense>::enter(&self, shadows.0, &mut call);
        call.finish(tape, self.select_rows(rows.clone()), shadows, |_| this.select_rows(rows))
    }

    fn select_columns<'a, I, M: Mode>(
        &self,
        tape: &M,
        shadows: (Lent<T, R, C, S>, Nil),
        columns: I,
    ) -> Derived<OMatrix<T, R, Dyn>, (Lent<T, R, C, S>, Nil)>
    where
        I: IntoIterator<Item = &'a usize, IntoIter: ExactSizeIterator + Clone>,
        DefaultAllocator: Allocator<R, Dyn>,
        OMatrix<T, R, Dyn>: Returned,
    {
        let (mut call, columns) = (Call::<T>::new(tape), columns.into_iter());
        let this = Argument::<T, Dense>::enter(&self, shadows.0, &mut call);
        call.finish(tape, self.select_columns(columns.clone()), shadows, |_| {
            this.select_columns(columns)
        })
    }
}
