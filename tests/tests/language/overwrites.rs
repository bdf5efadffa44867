//! Loops that change what an earlier step has read: a derivative must not use the later state.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[differentiable]
fn digest(values: &[f64]) -> f64 {
    let mut sum = 0.0;
    for i in 0..values.len() {
        sum += (values[i] + i as f64).sin();
    }
    sum
}

#[test]
fn an_element_is_overwritten_after_it_was_multiplied() {
    #[differentiable]
    fn consume(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        let mut sum = 0.0;
        for i in 0..v.len() {
            sum += v[i] * v[0];
            v[i] = sum.cos();
        }
        sum + digest(&v)
    }
    check!(consume, A, B);
}

#[test]
fn factors_are_overwritten_after_the_loop() {
    #[differentiable]
    fn reuse(x: &[f64]) -> f64 {
        let (mut v, mut weights) = (x.to_vec(), vec![2.0; x.len()]);
        let mut sum = 0.0;
        for round in 0..3 {
            for i in 0..v.len() {
                sum += v[i] * v[i] * weights[i];
            }
            v[round] = 0.1 * sum;
            weights[round] = -1.0;
        }
        sum
    }
    check!(reuse, A, B);
}

#[test]
fn each_element_is_made_from_its_neighbour() {
    #[differentiable]
    fn sweep(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        for i in 1..v.len() {
            v[i] *= v[i - 1];
        }
        for i in (1..v.len()).rev() {
            v[i] = v[i - 1] * v[i - 1] - v[i];
        }
        digest(&v)
    }
    check!(sweep, A, B);
}

#[test]
fn a_reference_is_pointed_elsewhere() {
    #[differentiable]
    fn alternate(x: &[f64]) -> f64 {
        let squares = vec![x[0] * x[0], x[1] * x[1], x[2] * x[2], x[3] * x[3]];
        let (mut source, mut largest) = (x, &x[0]);
        let mut sum = 0.0;
        for i in 0..x.len() {
            sum += source[i] * largest;
            source = if i % 2 == 0 { squares.as_slice() } else { x };
            if source[i] > *largest {
                largest = &source[i];
            }
        }
        sum
    }
    check!(alternate, A, B);
}

#[test]
fn rows_are_replaced() {
    #[differentiable]
    fn eliminate(x: &[f64]) -> f64 {
        let mut rows: Vec<Vec<f64>> = vec![vec![x[0], x[1]], vec![x[2], x[3]]];
        let mut sum = 0.0;
        for step in 0..4 {
            sum += rows[0][1] * rows[1][0];
            rows[step % 2] = vec![rows[1][1].sin(); 2 + step];
            rows[0][0] *= x[step];
            rows.swap(0, 1);
        }
        sum + digest(&rows[0]) * digest(&rows[1])
    }
    check!(eliminate, A, B);
}

#[test]
fn a_vector_grows_and_shrinks_while_it_is_read() {
    #[differentiable]
    fn stack(x: &[f64]) -> f64 {
        let mut v = vec![x[0]];
        for i in 0..40 {
            v.push((v[v.len() - 1] * x[i % 4]).cos());
            if i % 3 == 2 {
                let top = v.pop().unwrap();
                v[0] += top * v[1];
            }
        }
        digest(&v)
    }
    check!(stack, A, B);
}

#[test]
fn two_buffers_trade_places() {
    #[differentiable]
    fn diffuse(x: &[f64]) -> f64 {
        let (mut now, mut next) = (x.to_vec(), vec![0.0; x.len()]);
        for _ in 0..3 {
            for i in 0..now.len() {
                next[i] = now[i] - 0.3 * now[i] * now[(i + 1) % now.len()];
            }
            std::mem::swap(&mut now, &mut next);
        }
        digest(&now) - digest(&next)
    }
    check!(diffuse, A, B);
}
