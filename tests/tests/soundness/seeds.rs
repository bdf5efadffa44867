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
