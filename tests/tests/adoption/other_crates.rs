use anyhow::{Context, Result, ensure};
use differentiable::prelude::*;
use tests::check;

#[test]
fn free_functions_of_num_traits() {
    use num_traits::{abs, clamp, pow, signum};
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        clamp(abs(x[0]), 0.0, x[1]) * pow(x[1], clamp(x.len(), 0, 3)) * signum(x[0])
    }
    check!(f, [-0.7, 1.1]);
}

#[test]
fn context_and_a_message_that_moves() {
    #[differentiable]
    fn square(x: &[f64], message: String) -> Result<f64> {
        let first: &f64 = x.first().context("empty")?;
        ensure!(*first < 1.0, message);
        Ok(first * first * message.len() as f64)
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        square(x, "large".to_owned()).unwrap_or(x[0])
    }
    check!(f, [0.7]);
}

#[test]
fn izip_and_unchecked_elements() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        // SAFETY: `x` is not empty.
        let mut total: f64 = unsafe { *x.get_unchecked(0) };
        for (a, b, power) in itertools::izip!(x, &x[1..], 2..) {
            total *= a + b.powi(power);
        }
        total
    }
    check!(f, [0.7, 1.1, 0.4]);
}
