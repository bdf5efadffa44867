//! The inherent methods that have no rule. Each would hide a namesake in a trait of the user's.

crate::engine::lack_rules! {
    [V: super::Whole] V, [] =>
        "abs_diff_eq/3" "cmpeq/2" "cmpge/2" "cmpgt/2" "cmple/2" "cmplt/2" "cmpne/2" "is_finite/1" "is_finite_mask/1"
        "is_infinite/1" "is_nan/1" "is_nan_mask/1" "is_near_identity/1" "is_negative_mask/1" "is_normal/1"
        "is_normalized/1" "max_position/1" "min_position/1";
}
