//! Loops that are long enough to leave out iterations without adjoints, or to add up in blocks.

use differentiable::prelude::*;
use std::ops::AddAssign;

fn wave(len: u16) -> Vec<f64> {
    (0..len).map(|i| 0.8 * f64::from(i).sin()).collect()
}

/// Each loop may leave out iterations, but for the one with a sum.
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

#[test]
fn a_sum_in_blocks_keeps_its_bits() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut sum = -0.0;
        for i in 1..x.len() {
            let (gap, rest) = (x[i] - x[i - 1] * x[i - 1], 1.0 - x[i]);
            sum -= 100.0 * gap * gap + rest / (2.0 + x[i]);
        }
        for x in x {
            // This term reads the sum, and so cannot be set aside.
            sum += x * x * x * sum * 0.01;
        }
        sum + x.iter().map(|x| x * x * (x * x - 1.0) * 3.0).sum::<f64>()
    }
    for len in [0, 1, 2, 127, 128, 129, 130, 256, 257, 300] {
        let x = wave(len);
        let (value, slope) = value_with_derivative!(at: &x[..], along: x.clone(), in: f);
        assert_eq!(value.to_bits(), f(&x).to_bits());
        let wanted: f64 = gradient!(at: &x[..], in: f).iter().zip(&x).map(|(d, x)| d * x).sum();
        assert!((slope - wanted).abs() <= 1e-12 * wanted.abs(), "{slope} is not {wanted}");
    }
}

#[test]
fn an_addition_of_the_users_sees_the_whole_sum() {
    #[derive(Clone, Copy, Differentiable)]
    struct Halving {
        term: f64,
    }
    #[differentiable]
    impl AddAssign<Halving> for f64 {
        fn add_assign(&mut self, Halving { term }: Halving) {
            *self = 0.5 * *self + term;
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut sum: f64 = 0.0;
        for x in x {
            sum += Halving { term: x * x * x * x * x };
        }
        sum
    }
    let found = value_with_derivative!(at: &[1.0; 3][..], along: vec![1.0; 3], in: f);
    assert_eq!(found, (1.75, 8.75));
}
