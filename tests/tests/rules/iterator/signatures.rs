//! Iterators as the parameters and results of differentiable functions.

use super::POINT;
use differentiable::prelude::*;
use tests::check_around;

#[test]
fn parameters() {
    #[differentiable]
    fn norm(values: impl IntoIterator<Item = f64>) -> f64 {
        values.into_iter().map(|a| a * a).sum::<f64>().sqrt()
    }

    #[differentiable]
    fn horner<'a, I>(t: f64, coefficients: I) -> f64
    where
        I: DoubleEndedIterator<Item = &'a f64> + ExactSizeIterator + Clone,
    {
        let count = coefficients.len() as f64;
        let mean = coefficients.clone().sum::<f64>() / count;
        coefficients.rev().fold(mean, |y, c| y * t + c)
    }

    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let scale = norm([x[0], x[1].sin()]) + norm([3.0, 4.0]);
        horner(x[0], x[1..].iter()) * norm(x.iter().map(|a| a * scale))
    }
    check_around!(f, POINT);
}

#[test]
fn results() {
    #[differentiable]
    fn differences(x: &[f64], scale: f64) -> impl DoubleEndedIterator<Item = f64> + '_ {
        x.windows(2).map(move |w| (w[1] - w[0]) * scale)
    }

    #[differentiable]
    fn squared(values: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
        values.map(|a| a * a)
    }

    #[derive(Differentiable)]
    struct Path {
        points: Vec<f64>,
    }

    #[differentiable]
    impl Path {
        fn points(&self) -> impl Iterator<Item = &f64> {
            self.points.iter()
        }
    }

    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let path = Path { points: x.to_vec() };
        squared(differences(x, x[0]).rev())
            .zip(path.points())
            .fold(0.3, |y, (a, b)| y.sin() * b + a)
    }
    check_around!(f, POINT);
}
