//! Ranges of floats.

use crate::{A, B};
use differentiable::prelude::*;
use std::ops::{Range, RangeInclusive};
use tests::check;

#[derive(Differentiable, Clone)]
struct Window {
    span: Range<f64>,
    limits: RangeInclusive<f64>,
}

#[differentiable]
fn width<T: num_traits::Float>(span: Range<T>) -> T {
    span.end - span.start
}

#[differentiable]
fn clamped(v: f64, limits: &RangeInclusive<f64>) -> f64 {
    if limits.contains(&v) { v } else { limits.start() * *limits.end() }
}

#[test]
fn ends_have_derivatives() {
    #[differentiable]
    fn ends(x: &[f64]) -> f64 {
        let mut span = x[0]..x[1];
        span.end *= x[2];
        let Range { start, end } = 0.5..x[3];
        let window = Window { span: span.clone(), limits: x[0]..=x[2] + 1.0 };
        let (low, high) = RangeInclusive::new(x[1], x[3]).into_inner();
        let some = 1..x.len();
        let sum: f64 = x[some.clone()].iter().sum::<f64>() + some.map(|i| x[i]).product::<f64>();
        width(span) * start * end
            + clamped(x[3], &window.limits) * window.span.start
            + low * high
            + sum
    }
    check!(ends, A, B);
}

#[test]
fn the_tangent_is_a_range() {
    let mut window = Window { span: 1.0..3.0, limits: 2.0..=5.0 };
    let gradient =
        gradient!(at: &window, in: |it: &Window| width(it.span.clone()) * clamped(0.0, &it.limits));
    assert_eq!((&gradient.span, &gradient.limits), (&(-10.0..10.0), &(10.0..4.0)));
    window.move_by(&gradient);
    assert_eq!(window.limits, 12.0..=9.0);
}
