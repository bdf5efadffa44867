//! The points where nalgebra's code takes a shortcut, or loses a small value beside a large one.

use super::*;
use nalgebra::{Matrix2, Quaternion, Rotation2, Rotation3, UnitQuaternion, Vector2, Vector4};
use std::panic::{UnwindSafe, catch_unwind};

#[track_caller]
fn assert_refused<R>(derivative: impl FnOnce() -> R + UnwindSafe) {
    let error = catch_unwind(derivative).err().expect("it is not refused");
    assert!(error.downcast_ref::<String>().unwrap().contains("has no derivative here"));
}

#[test]
fn the_exponential_of_a_real_quaternion() {
    #[differentiable]
    fn f(v: Vector4<f64>, is_root: bool) -> f64 {
        let q = Quaternion::from(v);
        let r = if is_root { q.sqrt() } else { q.exp() };
        r.w + r.i
    }
    let exp = |v: Vector4<f64>| gradient!(at: v, in: |v: Vector4<f64>| f(v, false));
    assert_eq!(exp(Vector4::zeros()), Vector4::new(1.0, 0.0, 0.0, 1.0));
    // To second order it is `1 + w + x + w x + (w² - x² - y² - z²) / 2`.
    let hessian = hessian!(at: Vector4::zeros(), in: |v: Vector4<f64>| f(v, false));
    assert_eq!([hessian[(1, 1)], hessian[(0, 3)], hessian[(3, 3)]], [-1.0, 1.0, 1.0]);
    assert_refused(|| exp(Vector4::w() * 2.0));
    assert_refused(
        || gradient!(at: Vector4::new(1e-9, 0.0, 0.0, 4.0), in: |v: Vector4<f64>| f(v, true)),
    );
}

#[test]
fn a_rotation_that_is_cut_off() {
    #[differentiable]
    fn f(w: Vector3<f64>) -> f64 {
        UnitQuaternion::new_eps(w, 0.1).i + UnitQuaternion::from_scaled_axis_eps(w, 0.1).j
    }
    assert_eq!(gradient!(at: Vector3::zeros(), in: f), Vector3::new(0.5, 0.5, 0.0));
    check_gradient!(at: U, in: f, order: 2);
    assert_refused(|| gradient!(at: U * 0.01, in: f));
}

#[test]
fn half_turns() {
    #[differentiable]
    fn axis(r: Rotation3<f64>) -> f64 {
        r.scaled_axis().x
    }
    #[differentiable]
    fn nearest(m: Matrix2<f64>) -> f64 {
        Rotation2::from_matrix(&m)[(1, 0)]
    }
    #[differentiable]
    fn there_and_back(v: Vector4<f64>) -> f64 {
        let (axis, angle) =
            UnitQuaternion::from_quaternion(Quaternion::from(v)).axis_angle().unwrap();
        (UnitQuaternion::from_axis_angle(&axis, angle) * U).y
    }
    let half =
        Rotation3::from_matrix_unchecked(Matrix3::from_diagonal(&Vector3::new(1.0, -1.0, -1.0)));
    assert_refused(|| gradient!(at: half, in: axis));
    assert_refused(|| gradient!(at: -Matrix2::identity(), in: nearest));
    assert!(gradient!(at: Matrix2::new(1.0, 0.0, 0.0, -1.0), in: nearest).m21.is_nan());
    check_gradient!(at: V.push(0.0), in: there_and_back, order: 2);
}

#[test]
fn a_jump_has_no_derivative() {
    #[differentiable]
    fn between(a: Vector3<f64>, b: Vector3<f64>) -> f64 {
        UnitQuaternion::rotation_between(&a, &b).unwrap().k
    }
    #[differentiable]
    fn in_plane(a: Vector2<f64>, b: Vector2<f64>) -> f64 {
        Rotation2::rotation_between(&a, &b)[(1, 0)]
    }
    #[differentiable]
    fn arc(a: Vector2<f32>) -> f32 {
        a.slerp(&Vector2::new(-1.0, 1e-4), 0.5).y
    }
    let (in_a, in_b) = gradient!(at: Vector3::zeros(), U, in: between);
    assert!(in_a.x.is_nan() && in_b == Vector3::zeros());
    assert!(gradient!(at: Vector2::zeros(), U.xy(), in: in_plane).0.x.is_nan());
    check_gradient!(at: V.xy(), U.xy(), in: in_plane, order: 2);
    assert!(gradient!(at: Vector2::x(), in: arc).y.is_nan());
}

#[differentiable]
fn least_eigenvalue(a: Matrix3<f64>) -> f64 {
    a.symmetric_eigenvalues().min()
}

#[test]
fn small_eigenvalues_beside_a_huge_one() {
    #[differentiable]
    fn ln_determinant(a: Matrix3<f64>) -> f64 {
        a.symmetric_eigenvalues().map(f64::ln).sum()
    }
    #[differentiable]
    fn tilt(a: Matrix3<f64>) -> f64 {
        let vectors = a.symmetric_eigen().eigenvectors;
        vectors.m11 * vectors.m21
    }
    let near = |got: f64, want: f64| assert!((got / want - 1.0).abs() < 1e-12, "{got}, not {want}");
    let mut a = Matrix3::from_diagonal(&Vector3::new(1e-3, 2e-3, 1e14));
    let first = Matrix3::from_diagonal(&Vector3::x());
    assert_eq!(gradient!(at: a, in: least_eigenvalue), first);
    near(derivative!(at: a, along: first, in: least_eigenvalue), 1.0);
    near(gradient!(at: a, in: ln_determinant).m22, 500.0);
    near(hessian!(at: a, in: ln_determinant)[(1, 1)], -2.0 / 2e-6);
    near(gradient!(at: a, in: tilt).m21, -1e3);

    // Nalgebra finds the values of this block, but leaves its vectors unturned.
    a.m21 = 5e-4;
    near(derivative!(at: a, along: first, in: least_eigenvalue), 0.5 + 0.5_f64.sqrt() / 2.0);
    assert!(gradient!(at: a, in: tilt).m21.is_nan());
}

#[test]
fn values_that_only_seem_to_tie_have_no_tangent() {
    #[differentiable]
    fn least_singular_value(a: DMatrix<f64>) -> f64 {
        a.singular_values()[2]
    }
    // Here nalgebra's rounding is larger than the small values.
    let a = Matrix3::new(1e-3, 1e-4, 2e-4, 1e-4, 2e-3, 1e-4, 2e-4, 1e-4, 1e14);
    assert!(derivative!(at: a, along: M, in: least_eigenvalue).is_nan());
    for small in [[2e-3, 1e-3], [1.1, 1.0]] {
        let a = DMatrix::from_diagonal(&DVector::from_vec(vec![1e14, small[0], small[1]]));
        assert!(derivative!(at: a, along: matrix(3, 3), in: least_singular_value).is_nan());
    }
}
