//! Loops that are long enough for wide vectors and for recycled cells.

use differentiable::prelude::*;

fn wave(len: u16) -> Vec<f64> {
    (0..len).map(|i| 0.8 * f64::from(i).sin()).collect()
}

#[differentiable]
fn spread(start: &[f64], rate: f64) -> Vec<f64> {
    let (mut u, mut v) = (start.to_vec(), vec![0.0; start.len()]);
    for _ in 0..3 {
        let squares: Vec<f64> = u.iter().map(|x| x * x).collect();
        let mut flux = vec![0.0; u.len()];
        for i in 1..u.len() - 1 {
            v[i] = u[i] + rate * (u[i - 1] - squares[i] * u[i + 1]);
            flux[i - 1] = u[i + 1] * u[i];
        }
        for ((x, next), flux) in u.iter_mut().zip(&v).zip(&flux) {
            *x = *x * 0.1 + next * (1.0 - rate * flux);
        }
    }
    let (mut total, last) = (0.0, u.len() - 1);
    for i in 0..u.len() {
        v[last - i] = u[i] * u[i] + u[i];
    }
    for i in 0..u.len() {
        total += u[i] * rate;
        u[i] *= v[i];
    }
    u.push(total);
    u
}

#[test]
fn each_row_of_a_jacobian_is_that_of_forward_mode() {
    let start = wave(200);
    let rows = jacobian!(at: &start[..], 0.3, in: spread, mode: reverse);
    let columns = jacobian!(at: &start[..], 0.3, in: spread, mode: forward);
    for row in 0..=200 {
        for column in 0..=200 {
            let (back, forth) = (rows[(row, column)], columns[(row, column)]);
            assert!((back - forth).abs() <= 1e-12, "{back} is not {forth} at {row}, {column}");
        }
    }
    check_gradient!(at: &start[..], 0.3, in: |start, rate| {
        let end = spread(start, rate);
        end[31] * end[160]
    });
    let nothing = pullback!(at: &start[..], 0.3, in: spread)(vec![0.0; 201]);
    assert_eq!(nothing, (vec![0.0; 200], 0.0));
}

#[differentiable]
fn squared_in_turn<T: Scalar>(x: &[T], pick: usize) -> T {
    let mut y = x.to_vec();
    for i in 1..x.len() {
        y[i] = x[i - 1] * x[i - 1] * x[i];
    }
    y[pick]
}

#[test]
fn a_single_seed_arrives_in_any_type_of_float() {
    let (narrow, wide) = (vec![3.0_f32; 300], vec![3.0; 300]);
    for pick in [1, 63, 64, 65, 129, 257, 299] {
        let mut wanted = vec![0.0; 300];
        (wanted[pick - 1], wanted[pick]) = (18.0, 9.0);
        assert_eq!(gradient!(at: &narrow[..], in: |x| squared_in_turn(x, pick)), wanted);
        let mut wanted = vec![0.0; 300];
        (wanted[pick - 1], wanted[pick]) = (12.0, 6.0);
        let (_, curvature) = gradient_with_hessian_vector_product!(
            at: &wide[..], along: vec![1.0; 300], in: |x| squared_in_turn(x, pick)
        );
        assert_eq!(curvature, wanted);
    }
}
