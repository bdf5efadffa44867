//! The formulas that stand in for nalgebra's own where that branches at the identity, or divides by an angle.
//! Each is a power series in a squared angle near 0, so that derivatives of any order keep their digits.

use super::na::{
    ComplexField, Matrix2, Matrix3, Quaternion, RealField, Rotation2, Rotation3, SVector, Unit,
    UnitQuaternion, Vector2, Vector3,
};
use super::solver::Factorable;
use super::symbol::{Sym, constant, order_of, undefined};
use crate::rules::elementary::wide;
use core::f64::consts::FRAC_PI_2;
use num_traits::{One, Zero};

/// The sum of the terms that start at 1, and grow by `x * ratio(k)` from term `k - 1` to term `k`.
fn series(x: Sym, ratio: impl Fn(f64) -> f64) -> Sym {
    const TERMS: u8 = 10;
    (1..TERMS).rev().fold(Sym::one(), |rest, k| Sym::one() + rest * x * constant(ratio(k.into())))
}

/// `sin θ / θ`, given `θ²`.
fn sinc(square: Sym) -> Sym {
    if square.value() < 0.25 {
        return series(square, |k| -1.0 / (2.0 * k * (2.0 * k + 1.0)));
    }
    let angle: Sym = square.sqrt();
    angle.sin() / angle
}

/// `cos θ`, given `θ²`.
fn cosine(square: Sym) -> Sym {
    if square.value() < 0.25 {
        return series(square, |k| -1.0 / (2.0 * k * (2.0 * k - 1.0)));
    }
    square.sqrt().cos()
}

/// `θ²`, given `cos θ`.
fn squared_angle(cos: Sym) -> Sym {
    let gap: Sym = Sym::one() - cos;
    if gap.value() < 0.01 {
        return constant(2.0) * gap * series(gap, |k| k * k / ((k + 1.0) * (2.0 * k + 1.0)));
    }
    cos.acos().powi(2)
}

/// The length of a vector. At 0 its slope is 0, and it has no second derivative.
pub fn length<const D: usize>(vector: &SVector<Sym, D>) -> Sym {
    Sym(super::formulas::length(&vector.data.0[0].map(|symbol| symbol.0)))
}

pub fn exp(q: &Quaternion<Sym>) -> Quaternion<Sym> {
    let square: Sym = q.imag().norm_squared();
    Quaternion::from_parts(cosine(square), q.imag() * sinc(square)) * q.w.exp()
}

/// The imaginary part of the logarithm.
fn argument(q: &Quaternion<Sym>) -> Vector3<Sym> {
    let square: Sym = q.imag().norm_squared();
    if q.w.value() > 0.0 && square.value() < 0.01 * q.w.value().powi(2) {
        let ratio = |k: f64| (1.0 - 2.0 * k) / (1.0 + 2.0 * k);
        return q.imag() * (series(square / (q.w * q.w), ratio) / q.w);
    }
    let sine: Sym = square.sqrt();
    q.imag() * (sine.atan2(q.w) / sine)
}

pub fn ln(q: &Quaternion<Sym>) -> Quaternion<Sym> {
    Quaternion::from_parts(q.norm().ln(), argument(q))
}

pub fn from_scaled_axis(vector: Vector3<Sym>) -> UnitQuaternion<Sym> {
    Unit::new_unchecked(exp(&Quaternion::from_imag(vector * constant(0.5))))
}

pub fn matrix_from_scaled_axis(vector: Vector3<Sym>) -> Rotation3<Sym> {
    from_scaled_axis(vector).to_rotation_matrix()
}

pub fn scaled_axis(q: &UnitQuaternion<Sym>) -> Vector3<Sym> {
    argument(&if q.w.value() < 0.0 { -q.into_inner() } else { q.into_inner() }) * constant(2.0)
}

pub fn angle(q: &UnitQuaternion<Sym>) -> Sym {
    length(&q.imag()).atan2(q.w.abs()) * constant(2.0)
}

/// The angle that goes with nalgebra's axis. At a half turn, both go on from the side where `w` is positive.
pub fn angle_about_axis(q: &UnitQuaternion<Sym>) -> Sym {
    length(&q.imag()).atan2(if q.w.value() < 0.0 { -q.w } else { q.w }) * constant(2.0)
}

/// Below this, `1 - cos θ` has lost too many digits to tell `θ`.
const NEAR: f64 = 1e-3;

/// The axis times the angle, given its cosine and the axis times its sine.
fn turn(cos: Sym, sine: Vector3<Sym>) -> Vector3<Sym> {
    if 1.0 - cos.value() < NEAR {
        return sine / sinc(squared_angle(cos));
    }
    sine.normalize() * cos.acos()
}

/// The scaled axis that takes one unit vector to another.
pub fn between(a: &Vector3<Sym>, b: &Vector3<Sym>) -> Vector3<Sym> {
    turn(a.dot(b), a.cross(b))
}

/// If either vector is zero, the angle between them: it is 0, and jumps as that vector changes.
fn without_direction<const D: usize>(vectors: [&SVector<Sym, D>; 2]) -> Option<Sym> {
    let zeros = vectors.into_iter().filter(|it| it.map(Sym::value).norm_squared() == 0.0);
    zeros.map(undefined).reduce(|a, b| a + b)
}

/// [`between`] for any two vectors.
pub fn between_directions(a: &Vector3<Sym>, b: &Vector3<Sym>) -> Vector3<Sym> {
    match without_direction([a, b]) {
        Some(none) => Vector3::from_fn(|_, _| none.poison()),
        None => between(&a.normalize(), &b.normalize()),
    }
}

pub fn between_in_plane(a: &Vector2<Sym>, b: &Vector2<Sym>) -> Sym {
    without_direction([a, b]).unwrap_or_else(|| {
        let (a, b): (Vector2<Sym>, Vector2<Sym>) = (a.normalize(), b.normalize());
        a.perp(&b).atan2(a.dot(&b))
    })
}

/// The vector whose cross matrix is `m - mᵀ`.
fn twist(m: &Matrix3<Sym>) -> Vector3<Sym> {
    Vector3::new(m.m32 - m.m23, m.m13 - m.m31, m.m21 - m.m12)
}

fn matrix_cosine(rotation: &Rotation3<Sym>) -> Sym {
    (rotation.matrix().trace() - Sym::one()) * constant(0.5)
}

pub fn matrix_scaled_axis(rotation: &Rotation3<Sym>) -> Vector3<Sym> {
    turn(matrix_cosine(rotation), twist(rotation.matrix()) * constant(0.5))
}

pub fn matrix_angle(rotation: &Rotation3<Sym>) -> Sym {
    let cos: Sym = matrix_cosine(rotation);
    if 1.0 - cos.value() < NEAR { length(&matrix_scaled_axis(rotation)) } else { cos.acos() }
}

pub fn matrix_from_axis_angle(axis: &Vector3<Sym>, angle: Sym) -> Rotation3<Sym> {
    let (sin, cos): (Sym, Sym) = angle.sin_cos();
    let along: Matrix3<Sym> = axis * axis.transpose() * (Sym::one() - cos);
    Rotation3::from_matrix_unchecked(
        Matrix3::from_diagonal_element(cos) + axis.cross_matrix() * sin + along,
    )
}

/// They jump at a `pitch` of a right angle, to which nalgebra's may have been rounded.
pub fn euler_angles<T: Factorable>(rotation: &Rotation3<Sym>, pitch: T) -> (Sym, Sym, Sym) {
    if rotation[(2, 0)].value().abs() < 1.0 && wide(pitch).abs() < FRAC_PI_2 {
        return rotation.euler_angles();
    }
    let none: Sym = undefined(rotation.matrix());
    (none.poison(), none.poison(), none.poison())
}

/// Between vectors that are opposite to within the rounding of `T`, the arc jumps.
pub fn vector_slerp<T: Factorable, const D: usize>(
    a: &SVector<Sym, D>,
    b: &SVector<Sym, D>,
    t: Sym,
) -> SVector<Sym, D> {
    let rounding: f64 = (D + 2) as f64 * wide(<T as num_traits::Float>::epsilon());
    if 1.0 + a.dot(b).value() > rounding {
        return slerp(a, b, t);
    }
    let none: Sym = undefined(a.iter().chain(b).chain([&t]));
    a.map(|_| none.poison())
}

fn slerp<const D: usize>(a: &SVector<Sym, D>, b: &SVector<Sym, D>, t: Sym) -> SVector<Sym, D> {
    // Nalgebra stays at the start if the vectors are too long to have an angle.
    if a.dot(b).value() >= 1.0 && (a - b).map(Sym::value).norm() > NEAR {
        return *a;
    }
    let square: Sym = squared_angle(a.dot(b));
    let weight = |share: Sym| share * sinc(share * share * square);
    (a * weight(Sym::one() - t) + b * weight(t)) / sinc(square)
}

/// Along the shorter arc.
pub fn quaternion_slerp(
    a: &UnitQuaternion<Sym>,
    b: &UnitQuaternion<Sym>,
    t: Sym,
) -> UnitQuaternion<Sym> {
    let end = if a.coords.dot(&b.coords) < Sym::zero() { -b.coords } else { b.coords };
    Unit::new_unchecked(slerp(&a.coords, &end, t).into())
}

pub fn matrix_slerp(a: &Rotation3<Sym>, b: &Rotation3<Sym>, t: Sym) -> Rotation3<Sym> {
    quaternion_slerp(&(*a).into(), &(*b).into(), t).into()
}

pub fn nearest_in_plane(m: &Matrix2<Sym>) -> Rotation2<Sym> {
    let (sin, cos): (Sym, Sym) = (m.m21 - m.m12, m.m11 + m.m22);
    // All rotations are as near to a reflection.
    let is_tie: bool = sin.is_zero() && cos.is_zero();
    Rotation2::new(if is_tie { undefined([&sin, &cos]) } else { sin.atan2(cos) })
}

/// The rotation `R` that makes `Rᵀ m` symmetric, given its value. Each step of Newton's method makes one more
/// derivative right.
pub fn nearest_in_space(m: &Matrix3<Sym>, value: Matrix3<f64>) -> Rotation3<Sym> {
    let stretch: Matrix3<f64> = value.transpose() * m.map(Sym::value);
    let slopes: Matrix3<f64> =
        Matrix3::from_diagonal_element(stretch.trace()) - stretch.symmetric_part();
    let inverse: Matrix3<f64> = slopes.try_inverse().unwrap_or(Matrix3::repeat(f64::NAN));
    (0..order_of(m)).fold(Rotation3::from_matrix_unchecked(value.map(constant)), |rotation, _| {
        let step: Vector3<Sym> = inverse.map(constant) * twist(&(rotation.transpose() * m));
        rotation * matrix_from_scaled_axis(step.map(Sym::change))
    })
}
