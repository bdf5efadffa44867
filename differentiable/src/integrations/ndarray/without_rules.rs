//! The inherent methods that have no rule. Each would hide a namesake in a trait of the user's.

use ndarray::{ArrayBase, ArrayRef, RawData};

crate::engine::lack_rules! {
    [S: RawData<Elem = T>, D, T] ArrayBase<S, D, T>, [] =>
        "as_layout_ref/1" "as_layout_ref_mut/1" "as_mut_ptr/1" "as_ptr/1" "as_raw_ref/1" "as_raw_ref_mut/1" "axes/1"
        "cast/1" "get_mut_ptr/2" "get_ptr/2" "into_axis_chunks_iter/3" "into_axis_chunks_iter_mut/3"
        "into_axis_iter/2" "into_axis_iter_mut/2" "into_cell_view/1" "into_indexed_iter/1" "into_indexed_iter_mut/1"
        "into_outer_iter/1" "into_outer_iter_mut/1" "into_shape_clone/2" "into_shared/1" "is_owned/1" "is_square/1"
        "is_standard_layout/1" "is_unique/1" "is_view/1" "mapv_into_any/2" "max_stride_axis/1" "merge_axes/3"
        "move_into/2" "move_into_uninit/2" "raw_view/1" "raw_view_mut/1" "reshape/2" "split_complex/1" "to_shared/1"
        "try_into_owned_nocopy/1";
    [T, D] ArrayRef<T, D>, [] =>
        "abs_sub/2" "assign_to/2" "cell_view/1" "is_all_infinite/1" "is_all_nan/1" "is_any_infinite/1" "is_any_nan/1"
        "is_infinite/1" "is_nan/1" "partition/3" "remove_index/3";
}
