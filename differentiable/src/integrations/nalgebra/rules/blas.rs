//! The methods that update a matrix or a mutable view in place.

use super::super::argument::Dense;
use super::super::matrices::{Symbols, inverse, mirrored, product, undefined_along};
use super::super::na::constraint::{
    AreMultipliable, DimEq, SameNumberOfColumns, SameNumberOfRows, ShapeConstraint,
};
use super::super::na::{
    DefaultAllocator, Dim, DimMin, DimMinimum, Matrix, SquareMatrix, U1, Vector,
    allocator::Allocator,
};
use super::table::*;

methods! {
    [impl<T: Factorable, R: Dim, C: Dim, S: Writable<T, R, C>> InPlaceRules<T, R, C, S>] for Matrix<T, R, C, S>, Dense, |this|
    scale_mut(&'a mut self, factor: T) -> ();
    unscale_mut(&'a mut self, divisor: T) -> ();
    add_scalar_mut(&'a mut self, term: T) -> ();
    neg_mut(&'a mut self) -> ();
    normalize_mut(&'a mut self) -> T;
    try_normalize_mut(&'a mut self, least: T) -> Option<T> as norm
        = if norm.is_some() { (this.normalize(), Some(this.norm())) } else { (this, None) };
    set_magnitude(&'a mut self, length: T) -> ();
    swap(&'a mut self, first: Index, second: Index) -> ();
    swap_rows(&'a mut self, first: usize, second: usize) -> ();
    swap_columns(&'a mut self, first: usize, second: usize) -> ();
    fill_with_identity(&'a mut self) -> ();
    fill_diagonal(&'a mut self, element: T) -> ();
    fill_row(&'a mut self, row: usize, element: T) -> ();
    fill_column(&'a mut self, column: usize, element: T) -> ();
    fill_lower_triangle(&'a mut self, element: T, shift: usize) -> ();
    fill_upper_triangle(&'a mut self, element: T, shift: usize) -> ();
    set_diagonal[D: Dim, S2: Held<T, D, U1>](&'a mut self, diagonal: &'a Vector<T, D, S2>) -> ()
        where [R: DimMin<C>, ShapeConstraint: DimEq<DimMinimum<R, C>, D>] = { this.set_diagonal(&diagonal.column(0)); this };
    tr_copy_from[R2: Dim, C2: Dim, S2: Held<T, R2, C2>](&'a mut self, other: &'a Matrix<T, R2, C2, S2>) -> ()
        where [ShapeConstraint: DimEq<R, C2> + SameNumberOfColumns<C, R2>] = other.transpose();
    component_mul_assign[R2: Dim, C2: Dim, S2: Held<T, R2, C2>](&'a mut self, other: &'a Matrix<T, R2, C2, S2>) -> ()
        where [ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>];
    component_div_assign[R2: Dim, C2: Dim, S2: Held<T, R2, C2>](&'a mut self, other: &'a Matrix<T, R2, C2, S2>) -> ()
        where [ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>];
    ger[D2: Dim, D3: Dim, S2: Held<T, D2, U1>, S3: Held<T, D3, U1>](
        &'a mut self, alpha: T, x: &'a Vector<T, D2, S2>, y: &'a Vector<T, D3, S3>, beta: T
    ) -> () where [ShapeConstraint: DimEq<R, D2> + DimEq<C, D3>] = blend(x * y.transpose(), alpha, this, beta);
    gemm[R2: Dim, C2: Dim, R3: Dim, C3: Dim, S2: Held<T, R2, C2>, S3: Held<T, R3, C3>](
        &'a mut self, alpha: T, a: &'a Matrix<T, R2, C2, S2>, b: &'a Matrix<T, R3, C3, S3>, beta: T
    ) -> () where [ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C3> + AreMultipliable<R2, C2, R3, C3>]
        = blend(product(&a, &b), alpha, this, beta);
    gemm_tr[R2: Dim, C2: Dim, R3: Dim, C3: Dim, S2: Held<T, R2, C2>, S3: Held<T, R3, C3>](
        &'a mut self, alpha: T, a: &'a Matrix<T, R2, C2, S2>, b: &'a Matrix<T, R3, C3, S3>, beta: T
    ) -> () where [ShapeConstraint: SameNumberOfRows<R, C2> + SameNumberOfColumns<C, C3> + AreMultipliable<C2, R2, R3, C3>]
        = blend(product(&a.transpose(), &b), alpha, this, beta);
}

/// `alpha new + beta old`
fn blend(new: Symbols, alpha: Sym, old: Symbols, beta: Sym) -> Symbols {
    new * alpha + old * beta
}

methods! {
    [impl<T: Factorable, D: Dim, S: Writable<T, D, U1>> VectorInPlaceRules<T, D, S>] for Vector<T, D, S>, Dense, |this|
    axpy[D2: Dim, S2: Held<T, D2, U1>](&'a mut self, alpha: T, x: &'a Vector<T, D2, S2>, beta: T) -> ()
        where [ShapeConstraint: DimEq<D, D2>] = blend(x, alpha, this, beta);
    gemv[R2: Dim, C2: Dim, D3: Dim, S2: Held<T, R2, C2>, S3: Held<T, D3, U1>](
        &'a mut self, alpha: T, a: &'a Matrix<T, R2, C2, S2>, x: &'a Vector<T, D3, S3>, beta: T
    ) -> () where [ShapeConstraint: DimEq<D, R2> + AreMultipliable<R2, C2, D3, U1>] = blend(product(&a, &x), alpha, this, beta);
    gemv_tr[R2: Dim, C2: Dim, D3: Dim, S2: Held<T, R2, C2>, S3: Held<T, D3, U1>](
        &'a mut self, alpha: T, a: &'a Matrix<T, R2, C2, S2>, x: &'a Vector<T, D3, S3>, beta: T
    ) -> () where [ShapeConstraint: DimEq<D, C2> + AreMultipliable<C2, R2, D3, U1>] = blend(product(&a.transpose(), &x), alpha, this, beta);
}

methods! {
    [impl<T: Factorable, D: Dim, S: Writable<T, D, D>> SquareInPlaceRules<T, D, S>] for SquareMatrix<T, D, S>, Dense, |this|
    transpose_mut(&'a mut self) -> ();
    fill_upper_triangle_with_lower_triangle(&'a mut self) -> () = mirrored(&this);
    fill_lower_triangle_with_upper_triangle(&'a mut self) -> () = mirrored(&this.transpose());
    try_inverse_mut(&'a mut self) -> bool as is_done where [DefaultAllocator: Allocator<D, D>]
        // Up to 3×3, a failure writes nothing.
        = if *is_done { inverse(&this) } else if this.nrows() <= 3 { this } else { undefined_along(&this, this.shape()) };
    quadform[D2: Dim, S2: Held<T, D2, D2>, R3: Dim, C3: Dim, S3: Held<T, R3, C3>](
        &'a mut self, alpha: T, middle: &'a SquareMatrix<T, D2, S2>, b: &'a Matrix<T, R3, C3, S3>, beta: T
    ) -> () where [ShapeConstraint: DimEq<D2, R3> + DimEq<D, C3> + AreMultipliable<C3, R3, D2, U1>, DefaultAllocator: Allocator<D2>]
        = blend(product(&b.transpose(), &product(&middle, &b)), alpha, this, beta);
    quadform_tr[R3: Dim, C3: Dim, S3: Held<T, R3, C3>, D2: Dim, S2: Held<T, D2, D2>](
        &'a mut self, alpha: T, b: &'a Matrix<T, R3, C3, S3>, middle: &'a SquareMatrix<T, D2, S2>, beta: T
    ) -> () where [ShapeConstraint: DimEq<D, D> + DimEq<D, R3> + DimEq<C3, D2>, DefaultAllocator: Allocator<D>]
        = blend(product(&product(&b, &middle), &b.transpose()), alpha, this, beta);
}
