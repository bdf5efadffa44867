//! Each function is checked at a general point, and where it can be, at the identity and near it.

use super::*;
use nalgebra::{
    Affine3, Isometry2, Isometry3, IsometryMatrix3, Matrix2, Matrix4, Orthographic3, Perspective3,
    Point2, Point3, Quaternion, Rotation2, Rotation3, Scale3, Similarity2, Similarity3,
    Translation2, Translation3, Unit, UnitComplex, UnitQuaternion, Vector2, Vector4, center,
    distance, distance_squared, point,
};

/// Scaled axes on both sides of each switch to a series.
fn turns() -> impl Iterator<Item = Vector3<f64>> {
    [0.0, 1e-20, 1e-9, 1e-4, 0.02, 0.08, 0.12, 0.6, 1.7].into_iter().map(|size| U * size)
}

#[differentiable]
fn points(p: Point3<f64>, v: Vector3<f64>, t: f64) -> f64 {
    let mut q = Point3::new(v.x, t, p.z) + v - v * t;
    q += v;
    q *= t;
    q.y = q[0] * p.x;
    let r =
        center(&p, &(-q / t)).lerp(&(2.0 * Point3::from(v)), t).sup(&q).inf(&point![t, 1.0, v.y]);
    let shift = Translation3::new(t, v.x, p.y) * Translation3::from(v).inverse();
    let s =
        Scale3::new(t, v.y, 2.0).try_inverse().unwrap() * shift.inverse_transform_point(&(M * r));
    let flat = Point2::from_homogeneous(s.coords).unwrap() - Point2::from_slice(&v.as_slice()[1..]);
    let corner: [f64; 3] = (shift * p).into();
    digest(&[
        distance(&p, &q),
        distance_squared(&q, &r),
        (q - r).norm(),
        shift.x,
        shift.vector.y,
        flat.x,
        flat.y,
    ]) + digest((shift.to_homogeneous() * q.to_homogeneous()).as_slice())
        + digest(&corner)
        + p.xy().y
}

#[test]
fn points_and_translations() {
    check_gradient!(at: Point3::from(U), V, 0.7, in: points, order: 2);
}

#[differentiable]
fn units(u: Vector3<f64>, w: Vector3<f64>, t: f64) -> f64 {
    let (mut a, length) = Unit::new_and_get(u);
    let b = Unit::try_new(u + w, 1e-9).unwrap();
    a.renormalize_fast();
    let between =
        a.slerp(&b, t).into_inner() + *a * length + b.as_ref() * a.x + u.slerp(&(u + w), t);
    digest(between.as_slice()) + a.dot(&u) * u.dot(&b) + (-b)[1] + a.cross(&w).x
}

#[test]
fn unit_vectors() {
    turns().for_each(|w| check_gradient!(at: V, w, 0.3, in: units, order: 2));
}

#[differentiable]
fn quaternions(v: Vector4<f64>, t: f64) -> f64 {
    let p = Quaternion::from(v);
    let mut q = Quaternion::new(t, p.i, 0.2, p.w) * p.conjugate()
        + 0.5 * Quaternion::from_parts(p.k, p.imag());
    q -= p.exp().ln().powf(t).try_inverse().unwrap() / t;
    let length = q.normalize_mut();
    digest(q.lerp(&p.sqrt(), t).right_div(&p).unwrap().as_vector().as_slice())
        + digest(&[length, q.dot(&p), p.norm(), q.scalar(), q.vector().sum(), q.coords.x, q[2]])
}

#[test]
fn general_quaternions() {
    check_gradient!(at: U.push(0.9), 0.7, in: quaternions, order: 2);
}

/// The same program for both kinds of rotation in space.
macro_rules! spatial {
    ($($test:ident $type:ident),*) => {$(
        #[test]
        fn $test() {
            #[differentiable]
            fn near_identity(w: Vector3<f64>, v: Vector3<f64>, t: f64) -> f64 {
                let (r, base) = ($type::from_scaled_axis(w), $type::from_euler_angles(v.x, t, v.z));
                let mut s = $type::from_axis_angle(&Unit::new_normalize(v), w.x) * r.powf(t);
                s *= base.slerp(&(r * base), t) / base;
                let between = $type::rotation_between(&v, &(r * v)).unwrap();
                let nearest = $type::from_matrix(&(Matrix3::from(r) + M * (0.1 * t)));
                let (roll, pitch, yaw) = s.inverse().euler_angles();
                digest((r.scaled_axis() + s * v + between.scaled_axis() + nearest.inverse_transform_vector(&v)).as_slice())
                    + digest(base.rotation_to(&s).to_homogeneous().as_slice())
                    + digest(&[roll, pitch, yaw, (r * Point3::from(v)).x, base.angle_to(&r)])
            }
            let curvature = |w: Vector3<f64>| DMatrix::from(hessian!(at: w, V, 0.3, in: near_identity));
            for w in turns() {
                if w.norm() > 1e-3 || w.norm() == 0.0 {
                    check_gradient!(at: w, V, 0.3, in: near_identity, order: 2);
                } else {
                    // Nalgebra's `acos` leaves its values too rough here for differences of the gradient.
                    check_gradient!(at: w, V, 0.3, in: near_identity);
                    assert!((curvature(w) - curvature(w * 0.0)).amax() < 1e-6 + 10.0 * w.norm(), "at {w}");
                }
            }

            #[differentiable]
            fn axes(w: Vector3<f64>, v: Vector3<f64>) -> f64 {
                let r = $type::look_at_rh(&w, &v) * $type::face_towards(&v, &w).powf(0.3);
                let (axis, angle) = r.axis_angle().unwrap();
                angle * axis.x + r.angle() * (r * r.axis().unwrap()).y
            }
            check_gradient!(at: U, V, in: axes, order: 2);

            #[differentiable]
            fn there_and_back(w: Vector3<f64>) -> f64 {
                $type::new(w).scaled_axis().norm_squared()
            }
            for w in turns() {
                let hessian = DMatrix::from(hessian!(at: w, in: there_and_back));
                assert!((hessian - DMatrix::identity(3, 3) * 2.0).amax() < 1e-11, "at {w}");
            }
        }
    )*};
}
spatial!(unit_quaternions UnitQuaternion, rotation_matrices Rotation3);

#[test]
fn an_angle_of_zero_has_no_second_derivative() {
    #[differentiable]
    fn squared(w: Vector3<f64>) -> f64 {
        UnitQuaternion::new(w).angle().powi(2)
    }
    assert_eq!(gradient!(at: Vector3::zeros(), in: squared), Vector3::zeros());
    assert!(hessian!(at: Vector3::zeros(), in: squared)[(0, 0)].is_nan());
    assert!((hessian!(at: U * 1e-5, in: squared)[(0, 0)] - 2.0).abs() < 1e-9);
}

#[differentiable]
fn planar(v: Vector2<f64>, t: f64) -> f64 {
    let (c, r) = (UnitComplex::new(t), Rotation2::rotation_between(&v, &Vector2::new(1.0, t)));
    let nearest = Rotation2::from_matrix(&Matrix2::new(2.0, t, v.x, 1.0));
    let pose =
        Translation2::from(v) * (c * r).slerp(&c.inverse(), v.x) * Isometry2::new(v, t).inverse();
    let moved =
        Similarity2::new(v, t, 1.0 + t).inverse() * (pose * Point2::from(nearest.powf(t) * v));
    digest(&[moved.x, moved.y, pose.rotation.angle(), c.re * c.im, r[(0, 1)], r.angle_to(&nearest)])
        + digest((Matrix3::from(pose) + c.to_rotation_matrix().to_homogeneous()).as_slice())
}

#[test]
fn the_plane() {
    check_gradient!(at: U.xy(), 0.4, in: planar, order: 2);
    check_gradient!(at: Vector2::x(), 0.0, in: planar, order: 2);
}

#[differentiable]
fn poses(start: &Isometry3<f64>, w: Vector3<f64>, t: f64) -> f64 {
    let mut pose = start * Isometry3::new(w * t, w);
    pose = start.inverse().lerp_slerp(&pose, t) * Isometry3::translation(t, 0.0, w.x);
    pose.append_rotation_wrt_center_mut(&UnitQuaternion::new(w));
    pose.translation.vector += w;
    pose.translation.x *= t;
    let mut scaled = Similarity3::from_isometry(start.inv_mul(&pose), 1.0 + t).append_scaling(t);
    scaled.inverse_mut();
    let view = IsometryMatrix3::look_at_rh(&Point3::from(w), &Point3::from(V), &Vector3::y());
    let seen = view * scaled.transform_point(&pose.inverse_transform_point(&Point3::from(U)));
    digest(seen.coords.as_slice())
        + digest(scaled.to_homogeneous().as_slice())
        + scaled.isometry.rotation.w * scaled.scaling()
        + (Isometry3::from_parts(start.translation, pose.rotation) * w).z
}

#[test]
fn isometries_and_similarities() {
    turns().for_each(|w| check_gradient!(at: &Isometry3::new(V, U), w, 0.3, in: poses, order: 2));
}

#[differentiable]
fn camera(w: Vector3<f64>, t: f64) -> f64 {
    let mut model = Matrix4::new_rotation(w).append_translation(&w) * Matrix4::new_scaling(t);
    model.prepend_nonuniform_scaling_mut(&(w + V));
    let affine = Affine3::from_matrix_unchecked(model).inverse() * Translation3::new(t, 1.0, 2.0);
    let p = model.transform_point(&Point3::from(V)) + affine * U;
    let lens = Perspective3::new(1.5, t, 0.1, 10.0);
    let flat =
        Orthographic3::new(-t, 1.0, -1.0, 2.0, 0.1, 10.0).unproject_point(&lens.project_point(&p));
    digest(flat.coords.as_slice()) + digest(lens.as_matrix().as_slice())
}

#[test]
fn homogeneous_matrices_and_projections() {
    check_gradient!(at: Vector3::zeros(), 0.8, in: camera, order: 2);
    check_gradient!(at: U, 0.8, in: camera, order: 2);
}

#[test]
fn a_step_keeps_a_rotation_a_rotation() {
    let mut pose = Isometry3::new(V, U);
    let (step, _, _) = gradient!(at: &pose, U, 0.3, in: poses);
    pose.move_by(&step);
    assert!((pose.rotation.norm() - 1.0).abs() < 1e-15);
    assert_eq!(pose.translation.vector, V + step.1);

    let mut rotation = Rotation3::new(U);
    rotation.move_by(&(-3.0 * M));
    assert!(rotation.matrix().is_special_orthogonal(1e-14));
}

#[test]
fn single_precision() {
    #[differentiable]
    fn height(w: Vector3<f32>) -> f64 {
        (UnitQuaternion::new(w).cast::<f64>() * Vector3::x()).y
    }
    assert_eq!(gradient!(at: Vector3::zeros(), in: height), Vector3::z());
}

#[test]
fn an_affine_matrix_does_not_divide_a_vector() {
    #[differentiable]
    fn height(scale: f64) -> f64 {
        Matrix4::new_scaling(scale).transform_vector(&Vector3::new(1.0, scale, 3.0)).y
    }
    assert_eq!(gradient!(at: 3.0, in: height), 6.0);
}
