//! Rotation matrices, unit complex numbers, and what they share with unit quaternions.

use super::super::na::{
    Matrix2, Matrix3, Matrix4, Point, Rotation, Rotation2, Rotation3, SMatrix, SVector, U1, U2, U3,
    Unit, UnitComplex, UnitQuaternion, Vector, Vector1, Vector2, Vector3,
};
use super::super::rotations::{
    between_directions, between_in_plane, euler_angles, from_scaled_axis, matrix_angle,
    matrix_from_axis_angle, matrix_from_scaled_axis, matrix_scaled_axis, matrix_slerp,
    nearest_in_plane, nearest_in_space,
};
use super::table::*;
use crate::rules::elementary::wide;

macro_rules! rotations {
    ($($rules:ident $type:ident $size:literal),*) => {$(
        methods! {
            [impl<T: Factorable> $rules<T>] for $type<T>, Typed, |this|
            inverse(&'a self) -> $type<T>;
            inverse_mut(&'a mut self) -> ();
            rotation_to(&'a self, other: &'a $type<T>) -> $type<T>;
            transform_point(&'a self, point: &'a Point<T, $size>) -> Point<T, $size>;
            transform_vector(&'a self, vector: &'a SVector<T, $size>) -> SVector<T, $size>;
            inverse_transform_point(&'a self, point: &'a Point<T, $size>) -> Point<T, $size>;
            inverse_transform_vector(&'a self, vector: &'a SVector<T, $size>) -> SVector<T, $size>;
            inverse_transform_unit_vector(&'a self, vector: &'a Unit<SVector<T, $size>>) -> Unit<SVector<T, $size>>;
        }
    )*};
}
rotations!(ComplexActions UnitComplex 2, PlanarActions Rotation2 2, QuaternionActions UnitQuaternion 3, SpatialActions Rotation3 3);

functions! {
    [impl<T: Factorable, const D: usize>] for Rotation<T, D>, Typed,
    from_matrix_unchecked(matrix: SMatrix<T, D, D>) -> Rotation<T, D>;
}

methods! {
    [impl<T: Factorable, const D: usize> RotationMatrixRules<T, D>] for Rotation<T, D>, Typed, |this|
    matrix(&'a self) -> &'a SMatrix<T, D, D> = this;
    into_inner(self) -> SMatrix<T, D, D>;
    transpose(&'a self) -> Rotation<T, D>;
    transpose_mut(&'a mut self) -> ();
}

macro_rules! planar {
    ($($rules:ident $type:ident, |$this:ident| { $($own:tt)* })*) => {$(
        functions! {
            [impl<T: Factorable>] for $type<T>, Typed,
            new(angle: T) -> $type<T>;
            from_scaled_axis(angle: Vector1<T>) -> $type<T>;
            from_matrix(matrix: &'a Matrix2<T>) -> $type<T> as value = faithful("from_matrix", value, $type::from(nearest_in_plane(&matrix)));
            rotation_between[A: Held<T, U2, U1>, B: Held<T, U2, U1>](a: &'a Vector<T, U2, A>, b: &'a Vector<T, U2, B>) -> $type<T> as value
                = faithful("rotation_between", value, $type::new(between_in_plane(&a, &b)));
            scaled_rotation_between(a: &'a Vector2<T>, b: &'a Vector2<T>, share: T) -> $type<T> as value
                = faithful("scaled_rotation_between", value, $type::new(between_in_plane(&a, &b) * share));
        }

        methods! {
            [impl<T: Factorable> $rules<T>] for $type<T>, Typed, |$this|
            angle(&'a self) -> T;
            angle_to(&'a self, other: &'a $type<T>) -> T;
            scaled_axis(&'a self) -> Vector1<T>;
            powf(&'a self, power: T) -> $type<T>;
            slerp(&'a self, end: &'a $type<T>, t: T) -> $type<T>;
            $($own)*
        }
    )*};
}
planar! {
    PlanarRules Rotation2, |this| {
        to_homogeneous(&'a self) -> Matrix3<T>;
        renormalize(&'a mut self) -> () = nearest_in_plane(this.matrix());
    }
    UnitComplexRules UnitComplex, |this| {
        sin_angle(&'a self) -> T;
        cos_angle(&'a self) -> T;
        conjugate(&'a self) -> UnitComplex<T>;
        conjugate_mut(&'a mut self) -> ();
        renormalize(&'a mut self) -> T;
        to_rotation_matrix(self) -> Rotation2<T>;
        to_homogeneous(self) -> Matrix3<T>;
    }
}

functions! {
    [impl<T: Factorable>] for UnitComplex<T>, Typed,
    from_angle(angle: T) -> UnitComplex<T>;
    from_cos_sin_unchecked(cos: T, sin: T) -> UnitComplex<T>;
    from_rotation_matrix(rotation: &'a Rotation2<T>) -> UnitComplex<T>;
    rotation_between_axis(a: &'a Unit<Vector2<T>>, b: &'a Unit<Vector2<T>>) -> UnitComplex<T>;
}

macro_rules! spatial {
    ($($type:ident $from_scaled_axis:ident),*) => {$(
        functions! {
            [impl<T: Factorable>] for $type<T>, Typed,
            new[S: Held<T, U3, U1>](vector: Vector<T, U3, S>) -> $type<T> = $from_scaled_axis(vector);
            from_scaled_axis[S: Held<T, U3, U1>](vector: Vector<T, U3, S>) -> $type<T> = $from_scaled_axis(vector);
            from_euler_angles(roll: T, pitch: T, yaw: T) -> $type<T>;
            from_matrix(matrix: &'a Matrix3<T>) -> $type<T> as value
                = $type::from(nearest_in_space(&matrix, Matrix3::from(*value).map(wide)));
            face_towards(direction: &'a Vector3<T>, up: &'a Vector3<T>) -> $type<T>;
            look_at_rh(direction: &'a Vector3<T>, up: &'a Vector3<T>) -> $type<T>;
            look_at_lh(direction: &'a Vector3<T>, up: &'a Vector3<T>) -> $type<T>;
            rotation_between[A: Held<T, U3, U1>, B: Held<T, U3, U1>](a: &'a Vector<T, U3, A>, b: &'a Vector<T, U3, B>) -> Option<$type<T>> as value
                = value.as_ref().map(|it| faithful("rotation_between", it, $from_scaled_axis(between_directions(&a, &b))));
            scaled_rotation_between(a: &'a Vector3<T>, b: &'a Vector3<T>, share: T) -> Option<$type<T>> as value
                = value.as_ref().map(|it| faithful("scaled_rotation_between", it, $from_scaled_axis(between_directions(&a, &b) * share)));
        }
    )*};
}
spatial!(UnitQuaternion from_scaled_axis, Rotation3 matrix_from_scaled_axis);

functions! {
    [impl<T: Factorable>] for Rotation3<T>, Typed,
    from_axis_angle(axis: &'a Unit<Vector3<T>>, angle: T) -> Rotation3<T> = matrix_from_axis_angle(&axis, angle);
}

methods! {
    [impl<T: Factorable> SpatialRules<T>] for Rotation3<T>, Typed, |this|
    angle(&'a self) -> T = matrix_angle(&this);
    angle_to(&'a self, other: &'a Rotation3<T>) -> T = matrix_angle(&(other / this));
    axis(&'a self) -> Option<Unit<Vector3<T>>>;
    axis_angle(&'a self) -> Option<(Unit<Vector3<T>>, T)> = (this.axis(), matrix_angle(&this));
    scaled_axis(&'a self) -> Vector3<T> as value = faithful("scaled_axis", value, matrix_scaled_axis(&this));
    euler_angles(&'a self) -> (T, T, T) as value = euler_angles(&this, value.1);
    powf(&'a self, power: T) -> Rotation3<T> as value
        = faithful("powf", value, matrix_from_scaled_axis(matrix_scaled_axis(&this) * power));
    slerp(&'a self, end: &'a Rotation3<T>, t: T) -> Rotation3<T> = matrix_slerp(&this, &end, t);
    try_slerp(&'a self, end: &'a Rotation3<T>, t: T, least: T) -> Option<Rotation3<T>> = matrix_slerp(&this, &end, t);
    to_homogeneous(&'a self) -> Matrix4<T>;
    renormalize(&'a mut self) -> () = {
        let mut nearest: Rotation3<f64> = Rotation3::from_matrix_unchecked(this.matrix().map(Sym::value));
        nearest.renormalize();
        nearest_in_space(this.matrix(), nearest.into_inner())
    };
}
