//! Every kind of loop, and every way out of one.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[test]
fn a_count_that_depends_on_the_values() {
    #[differentiable]
    fn cooling(x: &[f64]) -> f64 {
        let (mut heat, mut lost) = (5.0 + x[0], 0.0);
        while heat > 1.0 {
            lost += heat * x[1];
            heat *= 0.5 + 0.1 * x[2];
        }
        lost + heat
    }
    check!(cooling, A, B, [-4.5, 1.0, 1.0]);
}

#[test]
fn break_with_a_value() {
    #[differentiable]
    fn agm(x: &[f64]) -> f64 {
        let (mut a, mut g) = (x[0], x[1]);
        loop {
            (a, g) = (0.5 * (a + g), (a * g).sqrt());
            if (a - g).abs() < 1e-13 {
                break a;
            }
        }
    }
    check!(agm, [1.0, 6.0], [0.3, 0.2]);
}

#[test]
fn every_exit_from_nested_loops() {
    #[differentiable]
    fn scan(x: &[f64]) -> f64 {
        let mut score = 0.3;
        'rows: for i in 0..x.len() {
            score *= x[i].cos();
            for j in 0..x.len() {
                let pair = x[i] * x[j];
                if i == j {
                    continue;
                }
                score += pair * score.cos();
                if pair > 20.0 {
                    return score * pair;
                } else if pair > 1.5 {
                    break 'rows;
                } else if pair < -1.0 {
                    continue 'rows;
                } else if pair > 1.0 {
                    break;
                }
                score *= 0.9;
            }
            score -= x[i];
        }
        score * score
    }
    check!(scan, A, B, [0.1, 5.0, 6.0], [0.1, 0.2]);
}

#[test]
fn descending_strided_and_offset_indices() {
    #[differentiable]
    fn stencil(x: &[f64]) -> f64 {
        let n = x.len();
        let mut sum = 0.0;
        for i in (1..n).rev() {
            sum = sum * x[i] + x[i - 1] * x[n - 1 - i];
        }
        for i in (0..=n - 2).step_by(2) {
            sum += x[i + 1] * x[(i + 3) % n];
        }
        sum
    }
    check!(stencil, A, B, [0.3, 0.8]);
}

#[test]
fn an_index_that_changes_within_the_body() {
    #[differentiable]
    fn hop(x: &[f64]) -> f64 {
        let (mut at, mut sum) = (0, 0.0);
        for i in 0..x.len() {
            sum += x[at] * x[i];
            at = (at + 3) % x.len();
            sum += x[at].powi(2);
        }
        sum
    }
    check!(hop, A, B);
}

#[test]
fn activity_that_arrives_after_several_turns() {
    #[differentiable]
    fn delay_line(x: &[f64]) -> f64 {
        let (mut first, mut second, mut third) = (1.0, 2.0, 3.0);
        let mut output = 1.0;
        for sample in x {
            output *= third;
            third = second;
            second = first;
            first = *sample;
        }
        output * third
    }
    check!(delay_line, A, B);
}
