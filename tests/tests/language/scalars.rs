//! Arithmetic and casts. The methods of floats are tested with the rules for std.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[test]
fn compound_assignment() {
    #[differentiable]
    fn balance(x: &[f64]) -> f64 {
        let mut total = -x[0];
        total += x[1];
        total *= total;
        total -= x[2] / x[3];
        total /= 2.0 + x[0];
        total %= x[3];
        total
    }
    check!(balance, A, B);
}

#[test]
fn an_operand_is_read_before_the_next_one_changes_it() {
    #[differentiable]
    fn product(x: &[f64]) -> f64 {
        let mut y = x[0];
        y * {
            y += x[1];
            y.sin()
        }
    }
    check!(product, A, B);
}

#[test]
fn casts_between_floats_keep_the_derivative() {
    #[differentiable]
    fn mixed(narrow: f32, wide: f64) -> f64 {
        f64::from(narrow) * wide + (wide as f32 * narrow) as f64
    }
    assert_eq!(gradient!(at: 1.5, 4.0, in: mixed), (8.0_f32, 3.0_f64));
}

#[test]
fn single_precision() {
    #[differentiable]
    fn spread(x: &[f32]) -> f32 {
        x[0].hypot(x[1]) + x[0].powi(2) / x[1].sqrt()
    }
    let (value, gradient) = value_with_gradient!(at: &[3.0, 4.0][..], in: spread);
    assert_eq!(value, 9.5);
    assert_eq!(gradient, [0.6_f32 + 3.0, 0.8 - 0.5625]);
}
