//! Ties, special points, the ends of the range and long sums, against exact gradients.

use super::*;
use nalgebra::{Matrix2, Vector2, dvector};

/// The gradient of a function of one matrix is `$want` in both modes, each entry to a relative `$tolerance`.
macro_rules! exact {
    ($f:ident, $at:expr, $want:expr, $tolerance:expr) => {{
        let at = $at;
        let reverse = gradient!(at: &at, in: $f);
        for (k, want) in $want.into_iter().enumerate() {
            let mut along = at.zero_tangent();
            along[k] = 1.0;
            for got in [reverse[k], derivative!(at: &at, along: along, in: $f)] {
                let close = got == want || ((got - want) / want).abs() <= $tolerance;
                assert!(close, "entry {k} at {:?}: {got:e}, not {want:e}", at.as_slice());
            }
        }
    }};
}

#[test]
fn ties_share_the_slope() {
    #[differentiable]
    fn extremes(v: &DVector<f64>) -> f64 {
        v.max() + 30.0 * v.min() + 500.0 * v.amax()
    }
    exact!(
        extremes,
        dvector![2.0, -2.0, 0.5, -2.0, -2.0, 2.0],
        [100.5, -90.0, 0.0, -90.0, -90.0, 100.5],
        1e-15
    );
}

#[test]
fn the_angle_of_nearly_parallel_vectors() {
    #[differentiable]
    fn angle(v: &DVector<f64>) -> f64 {
        v.rows(0, 2).angle(&v.rows(2, 2))
    }
    // In the plane it is a difference of two polar angles.
    let turn = |x: f64, y: f64| [-y / x.hypot(y) / x.hypot(y), x / x.hypot(y) / x.hypot(y)];
    for gap in [0.5, 1e-7, 1e-15] {
        for (s, t) in [(1.0, 2.0), (-1.0, 4.0), (2.0_f64.powi(-600), 2.0_f64.powi(700))] {
            let (a, b) = ([0.3 * s, (0.7 + gap) * s], [0.3 * t, 0.7 * t]);
            let want = [turn(a[0], a[1]), turn(-b[0], -b[1])].concat();
            exact!(
                angle,
                DVector::from_vec([a, b].concat()),
                want.iter().map(|w| w * s.signum()),
                1e-14
            );
        }
    }
    for kink in [
        dvector![1.0, 7.0, 3.0, 21.0],
        dvector![1.0, 7.0, -3.0, -21.0],
        dvector![0.0, 0.0, 1.0, 2.0],
    ] {
        exact!(angle, kink, [0.0; 4], 0.0);
    }
}

#[test]
fn norms_whose_powers_leave_the_range() {
    #[differentiable]
    fn norms(v: &Vector2<f64>) -> f64 {
        v.norm() + 10.0 * v.metric_distance(&Vector2::zeros()) + 100.0 * v.lp_norm(2)
    }
    #[differentiable]
    fn unit(v: &Vector2<f64>) -> f64 {
        v.normalize().x
    }
    #[differentiable]
    fn soft_minimum(v: &Vector2<f64>) -> f64 {
        v.lp_norm(-1)
    }
    for size in [1e-300, 1e-161, 1.0, 1e200] {
        let v = Vector2::new(3.0, -4.0) * size;
        exact!(norms, v, [66.6, -88.8], 1e-14);
        exact!(unit, v, [0.128 / size, 0.096 / size], 1e-14);
        exact!(soft_minimum, v, [16.0 / 49.0, -9.0 / 49.0], 1e-14);
    }
    exact!(norms, Vector2::zeros(), [0.0; 2], 0.0);
    exact!(soft_minimum, Vector2::new(0.0, 1.0), [0.0; 2], 0.0);
}

#[test]
fn variance_beside_a_large_offset() {
    #[differentiable]
    fn variance(v: &DVector<f64>) -> f64 {
        v.variance()
    }
    exact!(
        variance,
        dvector![0.0, 0.0, 1.0].add_scalar(4e15),
        [-2.0 / 9.0, -2.0 / 9.0, 4.0 / 9.0],
        1e-14
    );
    exact!(variance, dvector![0.1, 0.1, 0.1], [0.0; 3], 0.0);
}

#[test]
fn cofactors_of_a_determinant_that_is_out_of_range() {
    #[differentiable]
    fn determinant(a: &DMatrix<f64>) -> f64 {
        a.determinant() + a.clone().cholesky().unwrap().determinant()
    }
    for (diagonal, first) in [([1e-100; 4], 2e-300), ([1e-310, 1.0, 2.0, 3.0], 12.0)] {
        exact!(
            determinant,
            DMatrix::from_diagonal(&DVector::from_row_slice(&diagonal)),
            [first, 0.0],
            1e-12
        );
    }
}

#[test]
fn an_infinite_adjoint_stops_at_a_zero_factor() {
    #[differentiable]
    fn roots(v: &DVector<f64>) -> f64 {
        let n = v.len();
        let mask = DMatrix::from_fn(n, n, |i, j| if i == j && i > 0 { 1.0 } else { 0.0 });
        let products = (&mask * v).map(f64::sqrt).sum()
            + mask.tr_mul(v).map(f64::sqrt).sum()
            + (&mask * DMatrix::from_diagonal(v)).diagonal().map(f64::sqrt).sum();
        products + v.dot(&mask.column(0)).sqrt()
    }
    for n in [2, 7] {
        exact!(roots, DVector::repeat(n, 4.0), [0.0, 0.75], 1e-15);
    }

    #[differentiable]
    fn solved(b: &Vector2<f64>) -> f64 {
        Matrix2::identity().lu().solve(b).unwrap().map(f64::sqrt).sum()
    }
    exact!(solved, Vector2::new(0.0, 4.0), [f64::INFINITY, 0.25], 0.0);
}

#[test]
fn long_sums_in_single_precision() {
    #[differentiable(wrt(k))]
    fn means(k: f32, ones: &DVector<f32>) -> f32 {
        let one = DVector::repeat(1, k);
        ones.add_scalar(k).mean()
            + (ones * k).mean()
            + (ones * &one).mean()
            + (one * ones.transpose()).mean()
    }
    let ones = DVector::repeat(100_000, 1.0);
    let reverse = gradient!(at: 1.0_f32, in: |k| means(k, &ones));
    for slope in [reverse, derivative!(at: 1.0_f32, in: |k| means(k, &ones))] {
        assert!((slope - 4.0).abs() < 1e-5, "{slope}");
    }
}
