//! Isometries and similarities.

use super::super::geometric::Turn;
use super::super::na::{
    Isometry, Matrix3, Matrix4, Point, Point3, Rotation2, Rotation3, SVector, Similarity,
    Translation, Unit, UnitComplex, UnitQuaternion, Vector3,
};
use super::super::rotations::{
    from_scaled_axis, matrix_from_scaled_axis, matrix_slerp, quaternion_slerp,
};
use super::table::*;

/// What does not depend on the kind of rotation.
macro_rules! poses {
    ($($rules:ident $type:ident { $($own:tt)* })*) => {$(
        methods! {
            [impl<T: Factorable, R: Turn<T, D>, const D: usize> $rules<T, R, D>] for $type<T, R, D>, Typed, |this|
            inverse(&'a self) -> $type<T, R, D>;
            inverse_mut(&'a mut self) -> ();
            append_translation_mut(&'a mut self, translation: &'a Translation<T, D>) -> ();
            transform_point(&'a self, point: &'a Point<T, D>) -> Point<T, D>;
            transform_vector(&'a self, vector: &'a SVector<T, D>) -> SVector<T, D>;
            inverse_transform_point(&'a self, point: &'a Point<T, D>) -> Point<T, D>;
            inverse_transform_vector(&'a self, vector: &'a SVector<T, D>) -> SVector<T, D>;
            $($own)*
        }
    )*};
}
poses! {
    IsometryRules Isometry {
        inv_mul(&'a self, other: &'a Isometry<T, R, D>) -> Isometry<T, R, D>;
        inverse_transform_unit_vector(&'a self, vector: &'a Unit<SVector<T, D>>) -> Unit<SVector<T, D>>;
    }
    SimilarityRules Similarity {
        scaling(&'a self) -> T;
        set_scaling(&'a mut self, scaling: T) -> ();
        prepend_scaling(&'a self, scaling: T) -> Similarity<T, R, D>;
        append_scaling(&'a self, scaling: T) -> Similarity<T, R, D>;
        prepend_scaling_mut(&'a mut self, scaling: T) -> ();
        append_scaling_mut(&'a mut self, scaling: T) -> ();
    }
}

functions! {
    [impl<T: Factorable, R: Turn<T, D>, const D: usize>] for Similarity<T, R, D>, Typed,
    from_isometry(isometry: Isometry<T, R, D>, scaling: T) -> Similarity<T, R, D>;
    from_scaling(scaling: T) -> Similarity<T, R, D>;
}

/// For each kind of rotation: its dimension, its homogeneous matrix, and how it is made and interpolated.
macro_rules! of_each_rotation {
    ($($isometry:ident $similarity:ident $rotation:ident $size:literal $matrix:ident, $angle:ty => $new:path, $slerp:path;)*) => {$(
        functions! {
            [impl<T: Factorable>] for Isometry<T, $rotation<T>, $size>, Typed,
            new(shift: SVector<T, $size>, angle: $angle) -> Isometry<T, $rotation<T>, $size> = ($new(angle), shift);
            rotation(angle: $angle) -> Isometry<T, $rotation<T>, $size> = ($new(angle), SVector::<Sym, $size>::zeros());
            from_parts(shift: Translation<T, $size>, rotation: $rotation<T>) -> Isometry<T, $rotation<T>, $size>;
            rotation_wrt_point(rotation: $rotation<T>, center: Point<T, $size>) -> Isometry<T, $rotation<T>, $size>;
        }

        functions! {
            [impl<T: Factorable>] for Similarity<T, $rotation<T>, $size>, Typed,
            new(shift: SVector<T, $size>, angle: $angle, scaling: T) -> Similarity<T, $rotation<T>, $size> = ($new(angle), shift, scaling);
            from_parts(shift: Translation<T, $size>, rotation: $rotation<T>, scaling: T) -> Similarity<T, $rotation<T>, $size>;
            rotation_wrt_point(rotation: $rotation<T>, center: Point<T, $size>, scaling: T) -> Similarity<T, $rotation<T>, $size>;
        }

        of_each_rotation!(@methods $isometry Isometry $rotation $size $matrix, |this|
            to_matrix(&'a self) -> $matrix<T>;
            lerp_slerp(&'a self, end: &'a Isometry<T, $rotation<T>, $size>, t: T) -> Isometry<T, $rotation<T>, $size>
                = ($slerp(&this.rotation, &end.rotation, t), this.translation.vector * (constant(1.0) - t) + end.translation.vector * t);
        );
        of_each_rotation!(@methods $similarity Similarity $rotation $size $matrix, |this|);
    )*};
    (@methods $rules:ident $type:ident $rotation:ident $size:literal $matrix:ident, |$this:ident| $($own:tt)*) => {
        methods! {
            [impl<T: Factorable> $rules<T>] for $type<T, $rotation<T>, $size>, Typed, |$this|
            to_homogeneous(&'a self) -> $matrix<T>;
            append_rotation_mut(&'a mut self, rotation: &'a $rotation<T>) -> ();
            append_rotation_wrt_center_mut(&'a mut self, rotation: &'a $rotation<T>) -> ();
            append_rotation_wrt_point_mut(&'a mut self, rotation: &'a $rotation<T>, center: &'a Point<T, $size>) -> ();
            $($own)*
        }
    };
}
of_each_rotation! {
    Isometry2Rules Similarity2Rules UnitComplex 2 Matrix3, T => UnitComplex::new, UnitComplex::slerp;
    IsometryMatrix2Rules SimilarityMatrix2Rules Rotation2 2 Matrix3, T => Rotation2::new, Rotation2::slerp;
    Isometry3Rules Similarity3Rules UnitQuaternion 3 Matrix4, Vector3<T> => from_scaled_axis, quaternion_slerp;
    IsometryMatrix3Rules SimilarityMatrix3Rules Rotation3 3 Matrix4, Vector3<T> => matrix_from_scaled_axis, matrix_slerp;
}

macro_rules! in_the_plane_and_in_space {
    ($($planar:ident $spatial:ident),*) => {$(
        functions! {
            [impl<T: Factorable>] for Isometry<T, $planar<T>, 2>, Typed,
            translation(x: T, y: T) -> Isometry<T, $planar<T>, 2>;
        }

        functions! {
            [impl<T: Factorable>] for Isometry<T, $spatial<T>, 3>, Typed,
            translation(x: T, y: T, z: T) -> Isometry<T, $spatial<T>, 3>;
            face_towards(eye: &'a Point3<T>, target: &'a Point3<T>, up: &'a Vector3<T>) -> Isometry<T, $spatial<T>, 3>;
            look_at_rh(eye: &'a Point3<T>, target: &'a Point3<T>, up: &'a Vector3<T>) -> Isometry<T, $spatial<T>, 3>;
            look_at_lh(eye: &'a Point3<T>, target: &'a Point3<T>, up: &'a Vector3<T>) -> Isometry<T, $spatial<T>, 3>;
        }
    )*};
}
in_the_plane_and_in_space!(UnitComplex UnitQuaternion, Rotation2 Rotation3);
