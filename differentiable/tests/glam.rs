//! The rules of `glam`, against finite differences. Types share their formulas, so each is checked
//! in `f64`, and the `f32` types for what they do not share: their layouts.
#![cfg(feature = "glam")]

mod weighted;

use differentiable::prelude::*;
use glam::*;
use weighted::check;

const A: DVec3 = dvec3(0.3, -1.2, 0.8);
const B: DVec3 = dvec3(1.4, 0.6, -0.55);
const U: DVec2 = dvec2(0.9, -0.4);
/// Neither has unit length, as no neighbour of a unit quaternion has.
const P: DQuat = dquat(0.2, -0.5, 0.4, 0.7);
const Q: DQuat = dquat(-0.6, 0.1, 0.3, -0.65);
const M: DMat3 = dmat3(dvec3(0.0, 2.0, 0.7), A, B);
const T: DAffine3 = DAffine3 { matrix3: M, translation: B };

#[test]
fn vectors() {
    check!(at: A, B; |a, b| (
        (a.dot(b), a.cross(b), a.length(), a.length_squared(), a.length_recip(), a.normalize()),
        (a.distance(b), a.distance_squared(b), a.midpoint(b), a.lerp(b, a.x), a.angle_between(b)),
        (a.project_onto(b), a.reject_from(b), a.project_onto_normalized(b), a.reject_from_normalized(b), a.reflect(b)),
        (a.try_normalize(), a.normalize_or(b), DVec3::ZERO.normalize_or(b), a.normalize_or_zero()),
        (a.clamp_length_max(b.y), a.clamp_length_min(2.0 * b.x), a.clamp_length(b.y, b.x)),
        (a.rotate_x(b.x), a.rotate_y(b.x), a.rotate_z(b.x), a.rotate_axis(b, a.z)),
    ));
    check!(at: A, B; |a, b| (
        (a.min(b), a.max(b), a.clamp(-b.abs(), b.abs()), a.min_element(), a.max_element(), a.element_sum(), a.element_product()),
        (a.signum(), a.floor(), a.ceil(), a.round(), a.trunc(), a.fract(), a.recip(), a.exp().sqrt()),
        (a.abs().ln(), a.sin(), a.cos(), a.abs().powf(b.x), a.mul_add(b, a)),
    ));
    check!(at: U, B; |u, b| {
        let v = b.truncate();
        (u.perp(), u.perp_dot(v), u.rotate(v), u.to_angle(), u.angle_to(v), DVec2::from_angle(b.z), u.extend(b.z))
    });
    assert_eq!(gradient!(at: DVec3::ZERO, in: |a| a.length()), DVec3::ZERO);
}

/// Asserts the exact gradient at each point, in both modes.
macro_rules! slopes {
    ($(|$v:ident| $body:expr, at $point:expr => $want:expr;)*) => {$({
        let (point, want) = (DVec3::from($point), DVec3::from($want));
        assert_eq!(gradient!(at: point, in: |$v| $body), want, stringify!($body));
        let forward = DVec3::AXES.map(|axis| derivative!(at: point, along: axis, in: |$v| $body));
        assert_eq!(DVec3::from(forward), want, stringify!($body));
    })*};
}

#[test]
fn ties_share_the_slope() {
    const THIRD: f64 = 1.0 / 3.0;
    slopes! {
        |v| v.max(DVec3::ONE).element_sum(), at [0.0, 1.0, 2.0] => [0.0, 0.5, 1.0];
        |v| v.min(DVec3::ONE).element_sum(), at [0.0, 1.0, 2.0] => [1.0, 0.5, 0.0];
        |v| v.clamp(DVec3::ZERO, dvec3(1.0, 1.0, 0.0)).element_sum(), at [0.0, 1.0, 0.0] => [0.5, 0.5, 0.0];
        |v| v.max_element(), at [2.0, 1.0, 2.0] => [0.5, 0.0, 0.5];
        |v| v.min_element(), at [2.0; 3] => [THIRD; 3];
        |v| v.clamp_length_max(2.0).element_sum(), at [2.0, 0.0, 0.0] => [0.5, 1.0, 1.0];
        |v| v.clamp_length_min(2.0).element_sum(), at [2.0, 0.0, 0.0] => [0.5, 1.0, 1.0];
        |v| v.clamp_length(2.0, 2.0).element_sum(), at [2.0, 0.0, 0.0] => [0.0, 1.0, 1.0];
        |v| v.clamp_length(0.0, 2.0).element_sum(), at [0.0; 3] => [1.0; 3];
        |v| v.clamp_length_max(0.0).element_sum(), at [0.0; 3] => [0.0; 3];
    }
}

#[test]
fn a_zero_factor_stops_an_infinite_slope() {
    slopes! {
        |v| v.length_squared().sqrt(), at [0.0; 3] => [0.0; 3];
        |v| v.dot(DVec3::X).sqrt(), at [0.0, 1.0, 2.0] => [f64::INFINITY, 0.0, 0.0];
        |v| v.cross(DVec3::ZERO).x.sqrt() + v.y, at [3.0, 1.0, 2.0] => [0.0, 1.0, 0.0];
    }
}

#[test]
fn angles_that_jump_have_no_derivative() {
    #[differentiable]
    fn scaled_axis(v: DVec3) -> f64 {
        let (axis, angle) = DQuat::from_scaled_axis(v).to_axis_angle();
        axis.x * angle
    }
    #[differentiable]
    fn roll(v: DVec3) -> f64 {
        DMat3::from_euler(EulerRot::XYZ, v.x, v.y, v.z).to_euler(EulerRot::XYZ).0
    }
    assert!(gradient!(at: DVec3::ZERO, in: scaled_axis).x.is_nan());
    assert!(derivative!(at: DVec3::ZERO, along: DVec3::X, in: scaled_axis).is_nan());
    assert!(gradient!(at: dvec3(0.3, std::f64::consts::FRAC_PI_2, 0.2), in: roll).y.is_nan());
}

/// Half a turn apart, either way round is as near.
#[test]
fn an_interpolation_goes_the_way_that_glam_goes() {
    let (start, end) = (Quat::IDENTITY, -Quat::from_xyzw(1.0, 0.0, 0.0, 0.0));
    check_gradient!(at: 0.3, in: |s: f32| start.lerp(end, s).x + 2.0 * start.slerp(end, s).x);
}

#[test]
fn components() {
    check!(at: A, B; |a, b| {
        let mut v = a.with_x(b.z).with_y(b.x).extend(a.y);
        v[0] *= v[3];
        v.w += v.y;
        let DVec3 { x, z, .. } = b;
        let tuple: (f64, f64, f64) = a.into();
        (
            (v.with_z(x).with_w(z), v.truncate().with_z(x), v.project(), v.wzyx(), v.ww(), a.zxz(), a.xy().yxy()),
            (DVec3::splat(x), DVec2::new(x, z), DVec4::new(x, z, 1.0, x), dvec3(z, 2.0, x), DVec3 { x: z, y: x, z: 0.0 }),
            (DVec3::from_array(a.to_array()), DVec3::from([x, z, x]), DVec2::from((z, x)), tuple),
        )
    });
    check!(at: &[0.5, 1.5, -2.0, 3.0, 0.25][..]; |x| (DVec3::from_slice(&x[1..]), DMat2::from_cols_slice(x)));
    assert_eq!(gradient!(at: DVec2::ONE, in: |u| u.as_vec2().dot(vec2(2.0, 3.0))), dvec2(2.0, 3.0));
}

#[test]
#[allow(clippy::op_ref)]
fn operators() {
    check!(at: A, B, 0.7; |a, b, s| {
        let mut c = a;
        c *= b;
        c -= s;
        c += [a, b].iter().map(|&term| term * c).sum::<DVec3>();
        (c, -a, &a + b, a - &b, a / b, a % b, (a * s, a / s, a + 1.0, 2.0 * a, s / a, s - a))
    });
    check!(at: P, Q, A; |p, q, a| (p * q, p * a, p + q, p - q, -p, p * a.x, p / a.x));
    check!(at: M, T, A; |m, t, a| {
        let big = DMat4::from(t);
        (m * a, m * t.matrix3, m + m - 2.0 * m / a.x, t * t, t * big, big * t, t.translation, t.y_axis, m.z_axis.y)
    });
}

#[test]
fn quaternions() {
    check!(at: P, Q, A; |p, q, a| (
        (p.conjugate(), p.inverse(), p.normalize(), p.xyz(), p.mul_quat(q), p.mul_vec3(a), p.to_scaled_axis()),
        (p.lerp(q, a.x), p.slerp(q, a.x), DQuat::from_vec4(DVec4::from(p)), DQuat::from_xyzw(a.x, a.y, a.z, p.w)),
        (DQuat::from_axis_angle(a, p.w), DQuat::from_scaled_axis(a)),
        (DQuat::from_rotation_x(a.x), DQuat::from_rotation_y(a.x), DQuat::from_rotation_z(a.x)),
    ));
    check!(at: DVec3::ZERO; |v| DQuat::from_scaled_axis(v));
    check!(at: DQuat::IDENTITY; |q| q.to_scaled_axis());
    for order in [EulerRot::XYZ, EulerRot::ZYX, EulerRot::YXY, EulerRot::YZXEx, EulerRot::ZXZEx] {
        check!(at: A; |a| (DQuat::from_euler(order, a.x, a.y, a.z), DMat4::from_euler(order, a.x, a.y, a.z)));
    }
}

#[test]
fn matrices() {
    check!(at: M, A; |m, a| (
        (m.col(1), m.row(2), m.transpose(), m.determinant(), m.inverse(), m.try_inverse(), m.mul_scalar(a.x)),
        (m.mul_vec3(a), m.mul_mat3(&m), DMat3::from_diagonal(a), DMat3::from_cols(a, m.x_axis, a)),
        (DMat3::from_cols_array(&m.to_cols_array()), DMat3::from_cols_array_2d(&m.to_cols_array_2d())),
        (DMat2::from_mat3(m).inverse(), DMat2::from_angle(a.x), DMat2::from_scale_angle(a.xy(), a.z)),
        (DMat4::from_mat3_translation(m, a).inverse(), DMat4::from_mat3(m).determinant()),
    ));
    check!(at: dmat3(A, A, B); |singular| singular.determinant());
}

#[test]
fn transforms() {
    check!(at: T, P, A; |t, p, a| (
        (t.inverse(), t.transform_point3(a), t.transform_vector3(a), DMat4::from(t).transform_point3(a)),
        (DMat3::from_quat(p), DMat4::from_axis_angle(a, p.w), DAffine3::from_rotation_x(a.x), DMat3::from_rotation_y(a.x), DMat4::from_rotation_z(a.x)),
        (DMat4::from_scale(a), DAffine3::from_translation(a), DMat4::from_rotation_translation(p, a)),
        DAffine3::from_scale_rotation_translation(a, p, t.translation),
    ));
    check!(at: U, A; |u, a| {
        let t = DAffine2::from_scale_angle_translation(u, a.z, a.xy());
        (
            (t.inverse(), t.transform_point2(u), DMat3::from(t).transform_vector2(u), DMat3::from_mat2(t.matrix2)),
            (DMat3::from_angle(a.x), DMat3::from_scale(u), DMat3::from_translation(u), DAffine2::from_angle_translation(a.x, u)),
        )
    });
}

#[test]
fn simd_types_in_a_struct() {
    #[derive(Clone, Differentiable)]
    struct Body {
        pose: Affine3A,
        spin: Quat,
        points: Vec<Vec3A>,
    }

    #[differentiable]
    fn reach(body: &Body) -> f32 {
        let mut total = Vec4::ZERO;
        for &point in &body.points {
            let mut moved = body.pose.matrix3 * (body.spin * point) + body.pose.translation;
            moved.z *= body.spin.w;
            total += Mat4::from(body.pose) * Vec3::from(moved).extend(moved[1]);
        }
        total.y * total.length() + Mat2::from_angle(total.w).x_axis.y
    }

    let points = vec![vec3a(0.5, -0.25, 0.75), vec3a(0.1, 0.4, -0.3)];
    let mut body = Body { pose: T.as_affine3a(), spin: P.as_quat(), points };
    check_gradient!(at: &body, in: reach);

    let slope = gradient!(at: &body, in: reach);
    body.move_by(&slope);
    assert_eq!(body.spin, P.as_quat() + slope.spin);
}

#[test]
fn two_fields_may_be_one() {
    #[differentiable]
    fn drift(start: DVec3, rate: f64) -> f64 {
        let (mut pose, mut sum) = (DAffine3::from_translation(start), 0.0);
        for _ in 0..4 {
            sum += pose.w_axis.x;
            pose.translation.x *= rate;
        }
        sum
    }
    assert_eq!(gradient!(at: DVec3::ONE, 2.0, in: drift), (DVec3::X * 15.0, 17.0));
}
