//! The rarer functions of a matrix or a vector.

use super::super::argument::Dense;
use super::super::matrices::{exponential, leading_solution, power, product, undefined_along};
use super::super::na::constraint::{
    AreMultipliable, DimEq, SameNumberOfColumns, SameNumberOfRows, ShapeConstraint,
};
use super::super::na::{
    ComplexField, DefaultAllocator, Dim, DimAdd, DimMul, DimProd, DimSum, Matrix, Matrix3, OMatrix,
    OVector, RealField, RowOVector, SVector, SquareMatrix, StorageMut, U1, U3, Vector, Vector2,
    Vector3, Vector4, allocator::Allocator,
};
use super::super::rotations::vector_slerp;
use super::super::simba::SupersetOf;
use super::decompositions::Side;
use super::table::*;

methods! {
    [impl<T: Factorable, R: Dim, C: Dim, S: Held<T, R, C>> FunctionRules<T, R, C, S>] for Matrix<T, R, C, S>, Dense, |this|
    product(&'a self) -> T;
    amin(&'a self) -> T = {
        let least: f64 = this.map(Sym::value).amin();
        let ties = this.iter().filter(|it| it.value().abs() == least || least.is_nan());
        ties.clone().fold(constant(0.0), |sum, it| sum + ComplexField::abs(*it)) / constant(ties.count() as f64)
    };
    row_variance(&'a self) -> RowOVector<T, C> where [DefaultAllocator: Allocator<U1, C>];
    row_variance_tr(&'a self) -> OVector<T, C> where [DefaultAllocator: Allocator<C>];
    column_variance(&'a self) -> OVector<T, R> where [DefaultAllocator: Allocator<R>];
    row_sum_tr(&'a self) -> OVector<T, C> where [DefaultAllocator: Allocator<C>];
    row_mean_tr(&'a self) -> OVector<T, C> where [DefaultAllocator: Allocator<C>];
    row_product(&'a self) -> RowOVector<T, C> where [DefaultAllocator: Allocator<U1, C>];
    column_product(&'a self) -> OVector<T, R> where [DefaultAllocator: Allocator<R>];
    adjoint(&'a self) -> OMatrix<T, C, R> where [DefaultAllocator: Allocator<C, R>] = this.transpose();
    cap_magnitude(&'a self, most: T) -> OMatrix<T, R, C> where [DefaultAllocator: Allocator<R, C>]
        = if this.map(Sym::value).norm() == 0.0 { this } else { &this * RealField::min(most / this.norm(), constant(1.0)) };
    inf(&'a self, other: &'a Matrix<T, R, C, S>) -> OMatrix<T, R, C> where [DefaultAllocator: Allocator<R, C>]
        = this.zip_map(&other, RealField::min);
    sup(&'a self, other: &'a Matrix<T, R, C, S>) -> OMatrix<T, R, C> where [DefaultAllocator: Allocator<R, C>]
        = this.zip_map(&other, RealField::max);
    cast[To: Factorable](self) -> OMatrix<To, R, C>
        where [DefaultAllocator: Allocator<R, C>, OMatrix<To, R, C>: SupersetOf<Matrix<T, R, C, S>>] = this;
    tr_dot[R2: Dim, C2: Dim, S2: Held<T, R2, C2>](&'a self, other: &'a Matrix<T, R2, C2, S2>) -> T
        where [ShapeConstraint: DimEq<C, R2> + DimEq<R, C2>];
    ad_mul[R2: Dim, C2: Dim, S2: Held<T, R2, C2>](&'a self, other: &'a Matrix<T, R2, C2, S2>) -> OMatrix<T, C, C2>
        where [DefaultAllocator: Allocator<C, C2>, ShapeConstraint: SameNumberOfRows<R, R2>] = product(&this.transpose(), &other);
    kronecker[R2: Dim, C2: Dim, S2: Held<T, R2, C2>](&'a self, other: &'a Matrix<T, R2, C2, S2>) -> OMatrix<T, DimProd<R, R2>, DimProd<C, C2>>
        where [R: DimMul<R2>, C: DimMul<C2>, DefaultAllocator: Allocator<DimProd<R, R2>, DimProd<C, C2>>];
    mul_to[R2: Dim, C2: Dim, S2: Held<T, R2, C2>, R3: Dim, C3: Dim, S3: Writable<T, R3, C3>](
        &'a self, other: &'a Matrix<T, R2, C2, S2>, out: &'a mut Matrix<T, R3, C3, S3>
    ) -> () where [ShapeConstraint: SameNumberOfRows<R3, R> + SameNumberOfColumns<C3, C2> + AreMultipliable<R, C, R2, C2>]
        = product(&this, &other);
    tr_mul_to[R2: Dim, C2: Dim, S2: Held<T, R2, C2>, R3: Dim, C3: Dim, S3: Writable<T, R3, C3>](
        &'a self, other: &'a Matrix<T, R2, C2, S2>, out: &'a mut Matrix<T, R3, C3, S3>
    ) -> () where [ShapeConstraint: SameNumberOfRows<R, R2> + DimEq<C, R3> + DimEq<C2, C3>] = product(&this.transpose(), &other);
    transpose_to[R2: Dim, C2: Dim, S2: Writable<T, R2, C2>](&'a self, out: &'a mut Matrix<T, R2, C2, S2>) -> ()
        where [ShapeConstraint: SameNumberOfRows<R, C2> + SameNumberOfColumns<C, R2>] = this.transpose();
}

/// The solves with a triangle: the name, that of the form in place, and the matrix of the system.
macro_rules! square_rules {
    (|$this:ident| $($($name:ident)? / $in_place:ident = $matrix:expr;)*) => {
        methods! {
            [impl<T: Factorable, D: Dim, S: Held<T, D, D>> SquareFunctionRules<T, D, S>] for SquareMatrix<T, D, S>, Dense, |$this|
            symmetric_part(&'a self) -> OMatrix<T, D, D> where [DefaultAllocator: Allocator<D, D>];
            hermitian_part(&'a self) -> OMatrix<T, D, D> where [DefaultAllocator: Allocator<D, D>];
            pow(&'a self, exponent: u32) -> OMatrix<T, D, D>
                where [D: Side, S: StorageMut<T, D, D>, DefaultAllocator: Allocator<D, D> + Allocator<D>] = power(&$this, exponent);
            $($($name[R2: Dim, C2: Dim, S2: Held<T, R2, C2>](&'a self, b: &'a Matrix<T, R2, C2, S2>) -> Option<OMatrix<T, R2, C2>>
                where [DefaultAllocator: Allocator<R2, C2>, ShapeConstraint: SameNumberOfRows<R2, D>] = leading_solution(&$matrix, b);)?
            $in_place[R2: Dim, C2: Dim, S2: Writable<T, R2, C2>](&'a self, b: &'a mut Matrix<T, R2, C2, S2>) -> bool as is_done
                where [ShapeConstraint: SameNumberOfRows<R2, D>]
                = if *is_done { leading_solution(&$matrix, b) } else { undefined_along(&$this, b.shape()) + undefined_along(&b, b.shape()) };)*
        }
    };
}
square_rules! {
    |this|
    / solve_lower_triangular_mut = this.lower_triangle();
    / solve_upper_triangular_mut = this.upper_triangle();
    tr_solve_lower_triangular / tr_solve_lower_triangular_mut = this.lower_triangle().transpose();
    tr_solve_upper_triangular / tr_solve_upper_triangular_mut = this.upper_triangle().transpose();
}

methods! {
    [impl<T: Factorable, D: Side, S: Held<T, D, D>> ExponentialRules<T, D, S>] for SquareMatrix<T, D, S>
    where [DefaultAllocator: Allocator<D, D, Buffer<T> = S> + Allocator<D>], Dense, |this|
    exp(&'a self) -> SquareMatrix<T, D, S> = exponential(&this);
}

methods! {
    [impl<T: Factorable, D: Dim, S: Held<T, D, U1>> VectorFunctionRules<T, D, S>] for Vector<T, D, S>, Dense, |this|
    to_homogeneous(&'a self) -> OVector<T, DimSum<D, U1>> where [D: DimAdd<U1>, DefaultAllocator: Allocator<DimSum<D, U1>>]
        = (this, constant(0.0));
}

methods! {
    [impl<T: Factorable, const D: usize> FixedVectorRules<T, D>] for SVector<T, D>, Typed, |this|
    slerp(&'a self, end: &'a SVector<T, D>, t: T) -> SVector<T, D> = vector_slerp::<T, D>(&this.normalize(), &end.normalize(), t);
}

functions! {
    [impl<T: Factorable>] for Vector2<T>, Dense,
    from_homogeneous(vector: Vector3<T>) -> Option<Vector2<T>> = vector.remove_row(2);
}

functions! {
    [impl<T: Factorable>] for Vector3<T>, Dense,
    from_homogeneous(vector: Vector4<T>) -> Option<Vector3<T>> = vector.remove_row(3);
}

macro_rules! spatial_rules {
    ($($result:ident: $($swizzle:ident)*;)*) => {
        methods! {
            [impl<T: Factorable, S: Held<T, U3, U1>> SpatialVectorRules<T, S>] for Vector<T, U3, S>, Typed, |this|
            cross_matrix(&'a self) -> Matrix3<T>;
            $($($swizzle(&'a self) -> $result<T>;)*)*
        }
    };
}
spatial_rules! {
    Vector2: xx xz yx yy yz zx zy zz;
    Vector3: xxx xxy xxz xyx xyy xzx xzy xzz yxx yxy yxz yyx yyy;
    Vector3: yyz yzx yzy yzz zxx zxy zxz zyx zyy zyz zzx zzy zzz;
}
