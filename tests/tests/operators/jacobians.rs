//! `jacobian!`, dense and sparse.

use crate::{assert_close, assert_panics, finite_jacobian};
use differentiable::{Matrix, Sparsity, prelude::*};

#[differentiable]
fn chain<T: Scalar>(x: &[T]) -> Vec<T> {
    x.windows(3).map(|w| w[0] * w[1].sin() - w[2].exp()).collect()
}

fn point(len: u32) -> Vec<f64> {
    (0..len).map(|i| f64::from(i).cos()).collect()
}

fn band(rows: usize, width: usize) -> Sparsity {
    Sparsity::new(rows, rows + 2, (0..rows).flat_map(|i| (i..i + width).map(move |j| (i, j))))
}

#[test]
fn every_mode_agrees() {
    let x = point(7);
    let want = finite_jacobian(chain, &x);
    assert_close(jacobian!(at: &x, in: chain).as_slice(), &want);
    assert_close(jacobian!(at: &x, in: chain, mode: forward).as_slice(), &want);
    assert_close(jacobian!(at: &x, in: chain, mode: reverse).as_slice(), &want);
    let (value, in_lanes) = value_with_jacobian!(at: &x, in: chain, lanes: 3);
    assert_close(in_lanes.as_slice(), &want);
    assert_eq!((value, in_lanes.rows(), in_lanes.columns()), (chain(&x), 5, 7));
}

#[test]
fn the_shape_picks_the_mode() {
    let (x, mut runs) = (point(10), 0);
    jacobian!(at: &x, in: |x: &[f64]| { runs += 1; [x[0] * x[9], x[1]] });
    assert_eq!(runs, 2, "one to count the rows, and one recording");
    runs = 0;
    jacobian!(at: [1.0, 2.0, 3.0], in: |x: [f64; 3]| { runs += 1; vec![x[0] * x[1]; 50] });
    assert_eq!(runs, 3);
}

#[test]
fn arguments_and_results_are_flattened() {
    #[derive(Clone, Differentiable)]
    struct Pose {
        angle: f32,
        shift: [f32; 2],
    }
    let pose = Pose { angle: 2.0, shift: [3.0, 4.0] };
    let jacobian: Matrix<f32> = jacobian!(at: &pose, 5.0_f32, 7_usize, in: |pose: &Pose, k: f32, _: usize| {
        (Pose { angle: pose.angle * k, shift: [pose.shift[1], 1.0] }, Some(k))
    });
    let want = [[5.0, 0.0, 0.0, 2.0], [0.0, 0.0, 1.0, 0.0], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    assert_eq!(jacobian.as_slice(), want.concat());
    assert_panics("(0, 4) is outside", || jacobian[(0, 4)]);

    let mixed: Matrix<f64> = jacobian!(at: 2.0_f32, 3.0_f64, in: |a: f32, b: f64| f64::from(a) * b);
    assert_eq!(mixed.as_slice(), [3.0, 2.0]);
}

#[test]
fn empty() {
    let no_rows = jacobian!(at: &point(2), in: chain);
    let no_columns = jacobian!(at: &point(0), in: |x: &[f64]| [x.iter().sum::<f64>(); 3]);
    assert_eq!(
        [no_rows.rows(), no_rows.columns(), no_columns.rows(), no_columns.columns()],
        [0, 2, 3, 0]
    );
}

#[test]
fn lanes_keep_the_conventions() {
    let jacobian = jacobian!(at: 0.0, 2.0, lanes: 2, in: |x: f64, y: f64| [x.sqrt() + y, without_derivative(y) * y]);
    assert_eq!(jacobian.as_slice(), [f64::INFINITY, 1.0, 0.0, 2.0]);
}

#[test]
fn sparse() {
    let (x, pattern, mut runs) = (point(30), band(28, 3), 0);
    let dense = jacobian!(at: &x, in: chain);
    let all = [
        jacobian!(at: &x, sparsity: &pattern, in: |x: &[f64]| { runs += 1; chain(x) }),
        jacobian!(at: &x, in: chain, sparsity: &pattern, mode: reverse),
        jacobian!(at: &x, in: chain, sparsity: &pattern, lanes: 4),
    ];
    assert_eq!(runs, 4, "three colours, and the test of the pattern");
    for sparse in all {
        assert!((0..28 * 30).all(|k| sparse[(k / 30, k % 30)] == dense.as_slice()[k]));
        assert_eq!(sparse.entries().nth(4), Some((1, 2, dense[(1, 2)])));
        assert_eq!(sparse.sparsity().row_offsets()[..3], [0, 3, 6]);
    }
}

#[test]
fn a_full_row_picks_reverse_mode() {
    let (x, mut runs) = (point(9), 0);
    let pattern = Sparsity::new(2, 9, (0..9).map(|j| (0, j)).chain([(1, 4), (1, 4)]));
    let sparse = jacobian!(at: &x, sparsity: &pattern, in: |x: &[f64]| { runs += 1; [x.iter().sum(), 2.0 * x[4]] });
    assert_eq!(
        (runs, sparse.values()),
        (1, &[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0][..])
    );
}

#[test]
fn a_wrong_pattern_panics() {
    let x = point(30);
    assert_panics(
        "outside the sparsity pattern",
        || jacobian!(at: &x, in: chain, sparsity: &band(28, 2)),
    );
    assert_panics("has 29 columns", || jacobian!(at: &x, in: chain, sparsity: &band(27, 3)));
    assert_panics(
        "should have 3 rows",
        || jacobian!(at: &x, in: chain, sparsity: &Sparsity::new(3, 30, [])),
    );
    assert_panics("(2, 0) is outside", || Sparsity::new(2, 2, [(2, 0)]));
}

#[test]
fn a_large_entry_hides_no_other() {
    let diagonal = Sparsity::new(3, 3, [(0, 0), (1, 1), (2, 2)]);
    for first in [0.0, 1e-40] {
        assert_panics(
            "row 1 of the derivative",
            || jacobian!(at: [first, 1.0, 1.0], in: |x: [f64; 3]| [x[0].sqrt(), x[1] + x[2], x[2]], sparsity: &diagonal),
        );
    }
}
