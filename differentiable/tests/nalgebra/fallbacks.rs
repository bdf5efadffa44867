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

#[test]
fn the_solve_of_an_svd_has_a_gradient_where_values_repeat() {
    #[differentiable]
    fn by_fields(a: &DMatrix<f64>, b: &DVector<f64>) -> f64 {
        let svd = a.clone().svd_unordered(true, true);
        let x = svd.solve(b, 0.1).unwrap();
        digest(x.as_slice()) + digest(svd.pseudo_inverse(0.1).unwrap().as_slice())
    }
    #[differentiable]
    fn by_matrix(a: &DMatrix<f64>, b: &DVector<f64>) -> f64 {
        let inverse = a.clone().pseudo_inverse(0.1).unwrap();
        digest((&inverse * b).as_slice()) + digest(inverse.as_slice())
    }
    let (left, right) = (matrix(5, 4).qr().q(), matrix(4, 4).qr().q());
    let turned = |values: [f64; 4]| &left * DMatrix::from_partial_diagonal(4, 4, &values) * &right;
    for a in [
        DMatrix::identity(3, 3),
        DMatrix::from_partial_diagonal(3, 4, &[1.0, 5.0, -1.0]),
        turned([3.0, 3.0, 0.5, 0.5]),
        turned([7.0, 2.0, 2.0, 0.0]).transpose(),
    ] {
        let b = vector(a.nrows());
        check_gradient!(at: &a, &b, in: by_matrix);
        let (got, want) =
            (gradient!(at: &a, &b, in: by_fields), gradient!(at: &a, &b, in: by_matrix));
        assert!((got.0 - want.0).norm() + (got.1 - want.1).norm() < 1e-12, "at {a}");
    }
}

#[test]
fn an_edit_of_repeated_singular_values_gives_nan() {
    #[differentiable]
    fn edited(a: Matrix3<f64>, shift: f64, edit: usize) -> f64 {
        let mut svd = a.svd(true, true);
        svd.singular_values.add_scalar_mut(shift);
        match edit {
            1 => svd.singular_values = svd.singular_values.map(f64::sqrt),
            2 => svd.singular_values[0] += 1.0,
            3 => svd.u = Some(Matrix3::identity()),
            4 => return svd.solve(&U, 0.0).unwrap().y + svd.u.unwrap().m12,
            _ => {}
        }
        let (copy, mut sum) = (svd, 0.0);
        for _ in 0..2 {
            sum += svd.solve(&Vector3::x(), 0.0).unwrap().y
                + copy.solve(&Vector3::x(), 0.0).unwrap().y;
        }
        sum / 4.0
    }
    let at = Matrix3::identity();
    let gradient =
        |edit: usize| gradient!(at: at, 0.0, in: |a: Matrix3<f64>, s: f64| edited(a, s, edit));
    let (in_a, in_shift) = gradient(0);
    assert!((in_a + Vector3::y() * Vector3::x().transpose()).norm() + in_shift.abs() < 1e-15);
    (1..5).for_each(|edit| assert!(gradient(edit).0.m21.is_nan(), "edit {edit}"));
    assert!(derivative!(at: at, along: M, in: |a: Matrix3<f64>| edited(a, 0.0, 0)).is_nan());
}

#[test]
fn where_the_svd_of_a_dynamic_matrix_fails() {
    #[differentiable]
    fn fixed(a: Matrix3<f64>) -> f64 {
        a.pseudo_inverse(0.1).unwrap().m21
    }
    #[differentiable]
    fn dynamic(a: DMatrix<f64>) -> f64 {
        a.pseudo_inverse(0.1).unwrap()[(1, 0)]
    }
    // Its singular values are 2, 2 and 1, to seven digits.
    let a = Matrix3::from([
        [1.0759074687957764, -1.4454656839370728, -0.5993964076042175],
        [0.7827104330062866, 1.3315967321395874, -0.6880470514297485],
        [1.469129204750061, 0.3629409074783325, 0.494485080242157],
    ]);
    let inverse = a.try_inverse().unwrap();
    let want = -(inverse.column(0) * inverse.row(1)).transpose();
    assert!((gradient!(at: a, in: fixed) - want).norm() < 1e-14);

    let a = DMatrix::from_column_slice(3, 3, a.as_slice());
    let is_wrong = (dynamic(a.clone()) - inverse.m21).abs() > 1e-4;
    assert_eq!(gradient!(at: a, in: dynamic)[0].is_nan(), is_wrong);
}
