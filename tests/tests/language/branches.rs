//! `if`, `match`, labelled blocks and early returns.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[test]
fn early_returns() {
    #[differentiable]
    fn tariff(x: &[f64]) -> f64 {
        let mut price = x[0] * x[3];
        if price < 0.0 {
            return price * x[1];
        }
        price *= price;
        if price > 1.0 {
            return 1.0 + x[2];
        }
        price.sqrt() + x[1]
    }
    check!(tariff, A, B, [2.0, 0.1, 0.2, 3.0]);
}

#[test]
fn a_variable_that_is_constant_on_one_side() {
    #[differentiable]
    fn drag(x: &[f64]) -> f64 {
        let mut coefficient = 0.5;
        let mut speed = x[2];
        if x[0] > 0.0 {
            coefficient = x[3].exp();
        } else {
            speed = 2.0;
        }
        coefficient * speed * x[1]
    }
    check!(drag, A, B);
}

#[test]
fn guards_and_alternatives() {
    #[differentiable]
    fn quadrant(x: &[f64]) -> f64 {
        match (x[0] > 0.0, (x[0], x[1]), (x[2], x[3])) {
            (_, (a, _), (c, _)) if a * c > 5.0 => a / c,
            (true, (p, q), _) | (false, _, (q, p)) => p * p * q,
        }
    }
    check!(quadrant, A, B, [2.0, 0.1, 3.0, 0.2]);
}

#[test]
fn short_circuit_skips_a_side_effect() {
    #[differentiable]
    fn throttle(x: &[f64]) -> f64 {
        let mut flow = x[2];
        let open = x[0] > 0.0 && {
            flow *= x[3];
            flow > 0.5
        };
        if open { flow * flow } else { flow * x[1] }
    }
    check!(throttle, A, B, [1.0, 2.0, 0.3, 0.4]);
}

#[test]
fn let_else_and_a_labelled_block() {
    #[differentiable]
    fn ends(x: &[f64]) -> f64 {
        let [first, middle @ .., last] = x else { return x[0].exp() };
        let scale = 'scale: {
            if let Some(second) = middle.first()
                && *second > 0.0
            {
                break 'scale second * last;
            }
            first.cos()
        };
        scale * first
    }
    check!(ends, A, B, [0.3], [0.3, 0.8]);
}
