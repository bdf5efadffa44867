//! `implicit!`.

use crate::{assert_close, assert_panics};
use differentiable::{SparseMatrix, prelude::*};

fn bisect(f: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 10.0);
    for _ in 0..60 {
        let middle = 0.5 * (low + high);
        *(if f(middle) > 0.0 { &mut high } else { &mut low }) = middle;
    }
    low
}

#[differentiable]
fn root(f: impl Fn(f64) -> f64) -> f64 {
    implicit!(at: bisect(&f), in: |x: f64| f(x))
}

#[test]
fn a_reusable_solver_to_the_third_order() {
    #[differentiable]
    fn cube_root(a: f64) -> f64 {
        root(|x| x * x * x - a)
    }
    check_gradient!(at: 8.0, in: cube_root, order: 2);
    let third =
        gradient!(at: 8.0, in: |a: f64| hessian_vector_product!(at: a, along: 1.0, in: cube_root));
    assert_close(&[third], &[10.0 / 27.0 / 256.0]);
}

#[test]
fn one_solve_inside_another() {
    check_gradient!(at: 2.0, 0.7, in: |a: f64, b: f64| root(|x| root(|y| y * y + b * y - x) - a), order: 2);
}

/// Not symmetric, so that a missing transposition shows.
#[differentiable]
fn residuals(u: &[f64], load: &[f64]) -> Vec<f64> {
    let before = |i: usize| if i == 0 { 0.0 } else { u[i - 1] };
    (0..u.len()).map(|i| u[i] + 0.1 * u[i].powi(3) - 0.5 * before(i) - load[i] * load[0]).collect()
}

fn relax(load: &[f64]) -> Vec<f64> {
    let mut u = vec![0.0; load.len()];
    for _ in 0..200 {
        u = u.iter().zip(residuals(&u, load)).map(|(u, r)| u - 0.5 * r).collect();
    }
    u
}

fn bidiagonal(matrix: &SparseMatrix) -> impl Fn(&mut [f64], bool) + use<> {
    assert_eq!(matrix.values().len(), 5);
    let matrix = matrix.clone();
    move |side, transposed| {
        let order = if transposed { [2, 1, 0] } else { [0, 1, 2] };
        for (step, &i) in order.iter().enumerate() {
            if let Some(j) = step.checked_sub(1).map(|step| order[step]) {
                side[i] -= matrix[(i.max(j), i.min(j))] * side[j];
            }
            side[i] /= matrix[(i, i)];
        }
    }
}

#[test]
fn a_system_with_either_linear_solver() {
    let load = [0.8, -0.3, 1.1];
    check_gradient!(at: &load[..], in: |load: &[f64]| {
        let u = implicit!(at: relax(load), in: |u: &Vec<f64>| residuals(u, load));
        u[2] * u[1]
    }, order: 2);
    check_gradient!(at: &load[..], in: |load: &[f64]| {
        let u = implicit!(at: relax(load), in: |u: &Vec<f64>| residuals(u, load), solver: bidiagonal);
        u[2] * u[1]
    }, order: 2);
}

#[test]
fn what_is_no_regular_solution_panics() {
    assert_panics(
        "singular",
        || gradient!(at: 0.0, in: |a: f64| implicit!(at: 0.0, in: |x: f64| x * x - a)),
    );
    assert_panics(
        "far from zero",
        || gradient!(at: 4.0, in: |a: f64| implicit!(at: 3.0, in: |x: f64| x * x - a)),
    );
    assert_panics(
        "floats",
        || gradient!(at: 4.0, in: |a: f64| implicit!(at: 4.0, in: |x: f64| [x - a, 0.0])),
    );
    assert_panics(
        "solver",
        || gradient!(at: 4.0, in: |a: f64| implicit!(at: 2.0, in: |x: f64| x * x - a, solver: |_| |_, _| ())),
    );
}

#[test]
fn an_infinite_slope_stays_with_its_unknown() {
    #[differentiable]
    fn second(a: f64, b: f64) -> f64 {
        let root = a.sqrt();
        let y = implicit!(at: [root, b], in: |y: &[f64; 2]| [y[0] - root, y[1] - b]);
        y[1]
    }
    assert_eq!(derivative!(at: 0.0, 2.0, along: 1.0, 1.0, in: second), 1.0);
}
