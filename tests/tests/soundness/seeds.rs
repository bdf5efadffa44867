//! Adjoints that are in range only with the true seed.

use differentiable::prelude::*;

#[differentiable(wrt(centre))]
fn density(centre: &[f32], datum: f32) -> f64 {
    let squared: f32 = centre.iter().map(|c| (c - datum) * (c - datum)).sum();
    (-f64::from(squared)).exp()
}

#[test]
fn a_long_sum_of_tiny_terms_keeps_its_gradient() {
    #[differentiable]
    fn loss(centre: &[f32]) -> f64 {
        (0..2000).map(|_| density(centre, 7.0)).sum::<f64>().ln()
    }
    let gradient = gradient!(at: &[1.0_f32; 4][..], in: loss);
    assert!(gradient.iter().all(|slope| (slope - 12.0).abs() < 1e-2), "{gradient:?}");
}

#[test]
fn an_unused_custom_rule_brings_in_no_infinite_slope() {
    fn rule(x: f64) -> (f64, impl Fn(f64) -> f64) {
        (x.sqrt(), move |seed| seed * 0.5 / x.sqrt())
    }
    #[differentiable(vjp = rule)]
    fn by_vjp(x: f64) -> f64 {
        x.sqrt()
    }
    #[differentiable(jvp = rule)]
    fn by_jvp(x: f64) -> f64 {
        x.sqrt()
    }
    #[differentiable]
    fn f(x: f64, y: f64) -> f64 {
        by_vjp(x).max(y) + by_jvp(x).max(y)
    }
    assert_eq!(gradient!(at: 0.0, 2.0, in: f), (0.0, 2.0));
    assert_eq!(derivative!(at: 0.0, along: 0.0, in: by_jvp), 0.0);
}
