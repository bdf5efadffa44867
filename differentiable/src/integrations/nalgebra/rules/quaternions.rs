//! Quaternions, and the unit quaternions that are rotations.

use super::super::na::{
    Matrix4, MatrixView, Quaternion, Rotation3, U1, U3, U4, Unit, UnitQuaternion, Vector, Vector3,
    Vector4,
};
use super::super::rotations::{
    angle, angle_about_axis, between, euler_angles, exp, from_scaled_axis, length, ln,
    quaternion_slerp, scaled_axis,
};
use super::super::simba::SupersetOf;
use super::table::*;

functions! {
    [impl<T: Factorable>] for Quaternion<T>, Typed,
    new(w: T, i: T, j: T, k: T) -> Quaternion<T>;
    from_vector(vector: Vector4<T>) -> Quaternion<T>;
    from_real(real: T) -> Quaternion<T>;
    from_imag(vector: Vector3<T>) -> Quaternion<T>;
    from_parts[S: Held<T, U3, U1>](real: T, vector: Vector<T, U3, S>) -> Quaternion<T>;
    from_polar_decomposition(scale: T, angle: T, axis: Unit<Vector3<T>>) -> Quaternion<T>;
}

methods! {
    [impl<T: Factorable> QuaternionRules<T>] for Quaternion<T>, Typed, |this|
    scalar(&'a self) -> T;
    imag(&'a self) -> Vector3<T>;
    vector(&'a self) -> MatrixView<'a, T, U3, U1, U1, U4> = this.imag();
    as_vector(&'a self) -> &'a Vector4<T> = this;
    norm(&'a self) -> T = length(&this.coords);
    magnitude(&'a self) -> T = length(&this.coords);
    norm_squared(&'a self) -> T;
    magnitude_squared(&'a self) -> T;
    dot(&'a self, other: &'a Quaternion<T>) -> T;
    normalize(&'a self) -> Quaternion<T>;
    normalize_mut(&'a mut self) -> T;
    conjugate(&'a self) -> Quaternion<T>;
    conjugate_mut(&'a mut self) -> ();
    try_inverse(&'a self) -> Option<Quaternion<T>>;
    lerp(&'a self, end: &'a Quaternion<T>, t: T) -> Quaternion<T>;
    inner(&'a self, other: &'a Quaternion<T>) -> Quaternion<T>;
    outer(&'a self, other: &'a Quaternion<T>) -> Quaternion<T>;
    project(&'a self, other: &'a Quaternion<T>) -> Option<Quaternion<T>>;
    reject(&'a self, other: &'a Quaternion<T>) -> Option<Quaternion<T>>;
    left_div(&'a self, other: &'a Quaternion<T>) -> Option<Quaternion<T>>;
    right_div(&'a self, other: &'a Quaternion<T>) -> Option<Quaternion<T>>;
    squared(&'a self) -> Quaternion<T>;
    half(&'a self) -> Quaternion<T>;
    pure(&'a self) -> Quaternion<T>;
    exp(&'a self) -> Quaternion<T> as value = faithful("exp", value, exp(&this));
    ln(&'a self) -> Quaternion<T> = ln(&this);
    powf(&'a self, power: T) -> Quaternion<T> as value = faithful("powf", value, exp(&(ln(&this) * power)));
    sqrt(&'a self) -> Quaternion<T> as value = faithful("sqrt", value, exp(&ln(&this).half()));
}

functions! {
    [impl<T: Factorable>] for UnitQuaternion<T>, Typed,
    from_quaternion(quaternion: Quaternion<T>) -> UnitQuaternion<T>;
    from_rotation_matrix(rotation: &'a Rotation3<T>) -> UnitQuaternion<T>;
    from_axis_angle(axis: &'a Unit<Vector3<T>>, angle: T) -> UnitQuaternion<T>;
    new_eps(vector: Vector3<T>, least: T) -> UnitQuaternion<T> as value = faithful("new_eps", value, from_scaled_axis(vector));
    from_scaled_axis_eps(vector: Vector3<T>, least: T) -> UnitQuaternion<T> as value
        = faithful("from_scaled_axis_eps", value, from_scaled_axis(vector));
    rotation_between_axis(a: &'a Unit<Vector3<T>>, b: &'a Unit<Vector3<T>>) -> Option<UnitQuaternion<T>> as value
        = value.as_ref().map(|it| faithful("rotation_between_axis", it, from_scaled_axis(between(&a, &b))));
    scaled_rotation_between_axis(a: &'a Unit<Vector3<T>>, b: &'a Unit<Vector3<T>>, share: T) -> Option<UnitQuaternion<T>> as value
        = value.as_ref().map(|it| faithful("scaled_rotation_between_axis", it, from_scaled_axis(between(&a, &b) * share)));
}

// A unit quaternion derefs to a quaternion, whose rules serve the methods that it lacks.
methods! {
    [impl<T: Factorable> UnitQuaternionRules<T>] for UnitQuaternion<T>, Typed, |this|
    quaternion(&'a self) -> &'a Quaternion<T> = this;
    conjugate(&'a self) -> UnitQuaternion<T>;
    conjugate_mut(&'a mut self) -> ();
    lerp(&'a self, end: &'a UnitQuaternion<T>, t: T) -> Quaternion<T>;
    exp(&'a self) -> Quaternion<T> as value = faithful("exp", value, exp(&this));
    ln(&'a self) -> Quaternion<T> = Quaternion::from_imag(scaled_axis(&this));
    powf(&'a self, power: T) -> UnitQuaternion<T> = from_scaled_axis(scaled_axis(&this) * power);
    nlerp(&'a self, end: &'a UnitQuaternion<T>, t: T) -> UnitQuaternion<T>;
    slerp(&'a self, end: &'a UnitQuaternion<T>, t: T) -> UnitQuaternion<T> = quaternion_slerp(&this, &end, t);
    try_slerp(&'a self, end: &'a UnitQuaternion<T>, t: T, least: T) -> Option<UnitQuaternion<T>> = quaternion_slerp(&this, &end, t);
    angle(&'a self) -> T = angle(&this);
    angle_to(&'a self, other: &'a UnitQuaternion<T>) -> T = angle(&(other / this));
    axis(&'a self) -> Option<Unit<Vector3<T>>>;
    axis_angle(&'a self) -> Option<(Unit<Vector3<T>>, T)> = (this.axis(), angle_about_axis(&this));
    scaled_axis(&'a self) -> Vector3<T> = scaled_axis(&this);
    euler_angles(&'a self) -> (T, T, T) as value = euler_angles(&this.to_rotation_matrix(), value.1);
    to_rotation_matrix(self) -> Rotation3<T>;
    to_homogeneous(self) -> Matrix4<T>;
    append_axisangle_linearized(&'a self, vector: &'a Vector3<T>) -> UnitQuaternion<T>;
    cast[To: Factorable + SupersetOf<T>](self) -> UnitQuaternion<To> = this;
}
