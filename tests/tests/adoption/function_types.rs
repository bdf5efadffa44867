//! Functions behind aliases and casts, and closures that outlive their function.

use differentiable::prelude::*;
use std::rc::Rc;

type Curve = Rc<dyn Fn(f64) -> f64>;
type Damping = fn(f64, &Spring) -> f64;

#[derive(Differentiable)]
struct Spring {
    stiffness: f64,
    damping: Damping,
}

#[differentiable]
fn critical(mass: f64, spring: &Spring) -> f64 {
    (mass * spring.stiffness).sqrt()
}

#[test]
fn an_alias_takes_a_reference_or_is_cast_to() {
    check_gradient!(at: 0.7, 1.3, in: |x: f64, y: f64| {
        let spring = Spring { stiffness: x, damping: self::critical };
        let curve = Rc::new(move |t: f64| t * y) as Curve;
        curve((spring.damping)(y, &spring))
    });
}

#[differentiable]
fn shares(values: &[f64]) -> impl Iterator<Item = f64> {
    values.iter().map(|value| value / values[0])
}

#[differentiable]
fn after_total(values: &[f64]) -> impl Iterator<Item = f64> {
    let mut total = 0.0;
    values.iter().for_each(|value| total += value * values[0]);
    values.iter().map(move |value| value * total)
}

#[test]
fn only_a_closure_of_references_becomes_move() {
    check_gradient!(at: &[0.7, 1.3][..], in: |x| shares(x).sum::<f64>() * after_total(x).sum::<f64>());
    assert_eq!(gradient!(at: &[1.0][..], in: |x| after_total(x).sum::<f64>()), [3.0]);
}
