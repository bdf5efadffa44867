//! The inherent methods that have no rule. Each would hide a namesake in a trait of the user's.

use super::na::{allocator::Allocator, *};

crate::engine::lack_rules! {
    [T, R, C, S] Matrix<T, R, C, S>, [] =>
        "ad_mul_to/3" "ad_solve_lower_triangular/2" "ad_solve_lower_triangular_mut/2"
        "ad_solve_lower_triangular_unchecked/2" "ad_solve_lower_triangular_unchecked_mut/2"
        "ad_solve_upper_triangular/2" "ad_solve_upper_triangular_mut/2" "ad_solve_upper_triangular_unchecked/2"
        "ad_solve_upper_triangular_unchecked_mut/2" "add_to/3" "adjoint_mut/1" "adjoint_to/2" "apply/2" "apply_into/2"
        "apply_metric_distance/3" "apply_norm/2" "argmax/1" "argmin/1" "as_mut_ptr/1" "as_ptr/1" "as_scalar/1"
        "as_scalar_mut/1" "as_view/1" "as_view_mut/1" "axcpy/5" "bidiagonalize/1" "camax/1" "camin/1" "cdpy/5"
        "clone_owned_sum/1" "cmpy/5" "col_piv_qr/1" "column_part/3" "column_part_mut/3" "columns_generic/3"
        "columns_generic_mut/3" "columns_generic_with_step/4" "columns_generic_with_step_mut/4" "columns_range/2"
        "columns_range_mut/2" "columns_range_pair/3" "columns_range_pair_mut/3" "columns_with_step_mut/4"
        "complex_eigenvalues/1" "component_div_mut/2" "component_mul_mut/2" "compress_columns/3" "compress_rows/2"
        "compress_rows_tr/2" "conjugate/1" "conjugate_mut/1" "conjugate_transform_mut/1" "conjugate_transpose/1"
        "conjugate_transpose_to/2" "convolve_full/2" "convolve_same/2" "convolve_valid/2" "copy_from_slice/2" "dotc/2"
        "eigenvalues/1" "eq/2" "fill_with/2" "fixed_columns_with_step_mut/3" "fixed_rows_with_step_mut/3"
        "fixed_slice/3" "fixed_slice_mut/3" "fixed_slice_with_steps/3" "fixed_slice_with_steps_mut/3"
        "fixed_view_with_steps_mut/3" "fold/3" "fold_with/3" "gemm_ad/5" "gemv_ad/5" "generic_slice/3"
        "generic_slice_mut/3" "generic_slice_with_steps/4" "generic_slice_with_steps_mut/4" "generic_view/3"
        "generic_view_mut/3" "generic_view_with_steps/4" "generic_view_with_steps_mut/4" "ger_symm/5" "gerc/5" "get/2"
        "get_mut/2" "hegemv/5" "hegerc/5" "hessenberg/1" "iamax/1" "iamax_full/1" "iamin/1" "icamax/1" "icamax_full/1"
        "imax/1" "imin/1" "index/2" "index_mut/2" "inf_sup/2" "into_owned_sum/1" "into_scalar/1" "is_empty/1"
        "is_identity/2" "is_invertible/1" "is_orthogonal/2" "is_special_orthogonal/2" "is_square/1" "lblt/1" "len/1"
        "map_diagonal/2" "map_with_location/2" "ncols/1" "nrows/1" "one_norm/1" "polar/1" "pow_mut/2"
        "quadform_tr_with_workspace/6" "quadform_with_workspace/6" "rank/2" "relative_eq/4" "remove_columns_at/2"
        "remove_columns_generic/3" "remove_rows_at/2" "remove_rows_generic/3" "resize_generic/4"
        "resize_horizontally_mut/3" "resize_mut/4" "resize_vertically_mut/3" "row_part/3" "row_part_mut/3"
        "row_product_tr/1" "rows_generic/3" "rows_generic_mut/3" "rows_generic_with_step/4"
        "rows_generic_with_step_mut/4" "rows_range/2" "rows_range_mut/2" "rows_range_pair/3" "rows_range_pair_mut/3"
        "rows_with_step_mut/4" "schur/1" "set_partial_diagonal/2" "shape/1" "shape_generic/1" "simd_cap_magnitude/2"
        "simd_try_normalize/2" "simd_try_normalize_mut/2" "slice/3" "slice_mut/3" "slice_range/3" "slice_range_mut/3"
        "slice_with_steps/4" "slice_with_steps_mut/4" "solve_lower_triangular_unchecked/2"
        "solve_lower_triangular_unchecked_mut/2" "solve_lower_triangular_with_diag_mut/3"
        "solve_lower_triangular_with_diag_unchecked_mut/3" "solve_upper_triangular_unchecked/2"
        "solve_upper_triangular_unchecked_mut/2" "strides/1" "sub_to/3" "sygemv/5" "syger/5"
        "symmetric_tridiagonalize/1" "to_scalar/1" "tr_solve_lower_triangular_unchecked/2"
        "tr_solve_lower_triangular_unchecked_mut/2" "tr_solve_upper_triangular_unchecked/2"
        "tr_solve_upper_triangular_unchecked_mut/2" "try_cast/1" "try_polar/3" "try_schur/3" "try_set_magnitude/3"
        "try_svd_unordered/5" "udu/1" "vector_to_matrix_index/2" "view_range/3" "view_range_mut/3"
        "view_with_steps_mut/4" "zip_apply/3" "zip_fold/4" "zip_zip_apply/4" "zip_zip_map/4";
    [T: Scalar, const D: usize] Point<T, D>, [] =>
        "apply/2" "inf_sup/2" "is_empty/1" "iter/1" "iter_mut/1" "len/1" "map/2" "stride/1" "xx/1" "xxx/1" "xxy/1"
        "xxz/1" "xyx/1" "xyy/1" "xyz/1" "xzx/1" "xzy/1" "xzz/1" "yx/1" "yxx/1" "yxy/1" "yxz/1" "yy/1" "yyx/1" "yyy/1"
        "yyz/1" "yzx/1" "yzy/1" "yzz/1" "zx/1" "zxx/1" "zxy/1" "zxz/1" "zy/1" "zyx/1" "zyy/1" "zyz/1" "zz/1" "zzx/1"
        "zzy/1" "zzz/1";
    [T, const D: usize] Translation<T, D>, [] =>
        "cast/1";
    [T, const D: usize] Scale<T, D>, [] =>
        "cast/1" "pseudo_inverse/1" "try_inverse_mut/1";
    [T] Quaternion<T>, [] =>
        "acos/1" "acosh/1" "as_vector_mut/1" "asin/1" "asinh/1" "atan/1" "atanh/1" "cast/1" "clone_owned/1" "cos/1"
        "cosh/1" "exp_eps/2" "into_owned/1" "is_pure/1" "polar_decomposition/1" "simd_try_inverse/1" "sin/1" "sinh/1"
        "tan/1" "tanh/1" "try_inverse_mut/1" "vector_mut/1";
    [T] Unit<T>, [] =>
        "as_mut_unchecked/1" "complex/1" "dual_quaternion/1" "isometry_to/2" "rotation/1" "sclerp/3"
        "to_euler_angles/1" "to_isometry/1" "translation/1" "try_sclerp/4" "unwrap/1";
    [T, const D: usize] Rotation<T, D>, [] =>
        "cast/1" "euler_angles_ordered/3" "matrix_mut_unchecked/1" "to_euler_angles/1" "unwrap/1";
    [T, R, const D: usize] Isometry<T, R, D>, [] =>
        "cast/1" "try_lerp_slerp/4";
    [T, R, const D: usize] Similarity<T, R, D>, [] =>
        "cast/1";
    [T] Perspective3<T>, [] =>
        "as_projective/1" "aspect/1" "fovy/1" "to_projective/1" "unwrap/1" "zfar/1" "znear/1";
    [T] Orthographic3<T>, [] =>
        "as_projective/1" "bottom/1" "left/1" "right/1" "to_projective/1" "top/1" "unwrap/1" "zfar/1" "znear/1";
    [T: RealField, K: TCategory, const D: usize] Transform<T, K, D>,
    [Const<D>: DimNameAdd<U1>, DefaultAllocator: Allocator<DimNameSum<Const<D>, U1>, DimNameSum<Const<D>, U1>>] =>
        "clone_owned/1" "inverse_mut/1" "inverse_transform_point/2" "inverse_transform_vector/2" "matrix_mut/1"
        "matrix_mut_unchecked/1" "set_category/1" "try_inverse_mut/1" "unwrap/1";
    [T: ComplexField, R: DimMin<C>, C: Dim] LU<T, R, C>, [DefaultAllocator: Allocator<R, C> + Allocator<DimMinimum<R, C>>] =>
        "is_invertible/1" "l_unpack/1";
    [T: ComplexField, R: DimMin<C>, C: Dim] FullPivLU<T, R, C>, [DefaultAllocator: Allocator<R, C> + Allocator<DimMinimum<R, C>>] =>
        "is_invertible/1" "unpack/1";
    [T: ComplexField, R: DimMin<C>, C: Dim] QR<T, R, C>, [DefaultAllocator: Allocator<R, C> + Allocator<DimMinimum<R, C>>] =>
        "is_invertible/1";
    [T: ComplexField, R: DimMin<C>, C: Dim] SVD<T, R, C>,
    [DefaultAllocator: Allocator<DimMinimum<R, C>, C> + Allocator<DimMinimum<R, C>> + Allocator<R, DimMinimum<R, C>>] =>
        "rank/2" "sort_by_singular_values/1" "to_polar/1";
}
