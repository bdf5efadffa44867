//! Each function is written once with rayon's iterators and once with std's.

use super::{POINT, assert_close, digest, on_threads};
use differentiable::prelude::*;
use num_traits::Float;

#[derive(Clone, Differentiable)]
struct Body {
    position: f64,
    history: Vec<f64>,
}

#[derive(Differentiable)]
struct World {
    bodies: Vec<Body>,
    step: f64,
    #[no_derivative]
    masses: Vec<f64>,
}

impl Body {
    #[differentiable]
    fn advance(&mut self, by: f64) {
        self.history.push(self.position);
        self.position += by * self.history[0];
    }
}

#[differentiable]
trait Shape: Sync {
    fn height(&self, at: f64) -> f64;
}

#[differentiable]
impl Shape for Body {
    fn height(&self, at: f64) -> f64 {
        (self.position * at).sin()
    }
}

#[differentiable]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

macro_rules! functions {
    ($iter:ident $iter_mut:ident $into_iter:ident $windows:ident $chunks:ident $chunks_mut:ident) => {
        #[differentiable]
        pub fn adaptors(x: &[f64]) -> f64 {
            let gain = x[0];
            let kept = x
                .$iter()
                .copied()
                .enumerate()
                .filter(|(_, v)| *v > -1.0)
                .map(|(i, v)| v * x[i / 2])
                .map(move |v| (gain * v).sin())
                .sum::<f64>();
            kept * x.$iter().cloned().zip(&x[1..]).map(|(a, b)| a * b).product::<f64>()
        }

        #[differentiable]
        pub fn overlaps(x: &[f64]) -> f64 {
            let mut y: Vec<f64> = x.$windows(3).map(|w| w[0] * w[1] - w[2]).collect();
            y.$chunks_mut(2).zip(x.$chunks(3)).for_each(|(y, x)| y[0] *= x[x.len() - 1]);
            let rows: Vec<&[f64]> = (0..x.len()).$into_iter().map(|i| &x[i / 2..]).collect();
            let ones: Vec<usize> = y
                .$iter_mut()
                .map(|y| {
                    *y *= *y;
                    1
                })
                .collect();
            assert_eq!(ones.len(), y.len());
            let constants = [0.5, 1.5];
            digest(&y) + rows.$into_iter().map(|row| dot(row, &constants)).sum::<f64>().sin()
        }

        #[differentiable]
        pub fn steps(x: &[f64]) -> f64 {
            let bodies: Vec<Body> =
                x.$iter().map(|&x| Body { position: x, history: vec![x * x] }).collect();
            let mut world = World { bodies, step: x[1], masses: vec![2.0; x.len()] };
            for _ in 0..3 {
                step(&mut world);
            }
            world.bodies.$into_iter().map(|body| body.position * digest(&body.history)).sum()
        }

        #[differentiable]
        fn step(world: &mut World) {
            let centre: f64 = world.bodies.$iter().map(|body| body.position.sin()).sum();
            world.bodies.$iter_mut().zip(world.masses.$iter()).for_each(|(body, mass)| {
                body.advance(world.step * centre / mass);
            });
        }

        #[differentiable]
        pub fn nested<T: Float + Send + Sync + std::iter::Sum>(x: &[T]) -> T {
            x[..2].$iter().map(|&a| x.$iter().map(|&b| (a * b).sin()).sum::<T>().powi(2)).sum()
        }

        /// The shadows behind these cannot be copied for each thread.
        #[differentiable]
        pub fn functions_and_objects(x: &[f64]) -> f64 {
            let (gain, body) = (x[0], Body { position: x[1], history: Vec::new() });
            let (scaled, shape): (_, &dyn Shape) = (|v: f64| gain * v * v, &body);
            let first: f64 = x.$iter().map(|&v| scaled(v)).sum();
            first * x.$iter().map(|&v| shape.height(v)).sum::<f64>()
        }
    };
}

mod parallel {
    use super::*;
    use rayon::prelude::*;
    functions!(par_iter par_iter_mut into_par_iter par_windows par_chunks par_chunks_mut);
}

mod sequential {
    use super::*;
    functions!(iter iter_mut into_iter windows chunks chunks_mut);
}

/// Compares the value, two runs of one pullback, the gradient and a derivative in forward mode.
macro_rules! agree {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let compare = |x: &[f64]| {
                let (value, gradient) = value_with_gradient!(at: x, in: sequential::$name);
                let (found, pullback) = value_with_pullback!(at: x, in: parallel::$name);
                assert_close(&[found], &[value]);
                assert_close(&pullback(1.0), &gradient);
                assert_close(&pullback(1.0), &gradient);
                assert_close(&gradient!(at: x, in: parallel::$name), &gradient);
                let direction: Vec<f64> = x.iter().map(|x| x.cos()).collect();
                let expected = gradient.dot_tangent(&direction);
                assert_close(&[derivative!(at: x, along: direction, in: parallel::$name)], &[expected]);
            };
            for threads in [1, 2, 3, 8] {
                on_threads(threads, || [POINT, &POINT[..2]].map(compare));
            }
        }
    )*};
}
agree!(adaptors overlaps steps nested functions_and_objects);

#[test]
fn second_derivatives() {
    let expected = hessian!(at: POINT, in: sequential::nested);
    let found = on_threads(3, || hessian!(at: POINT, in: parallel::nested));
    assert_close(found.as_slice(), expected.as_slice());

    let expected = gradient!(at: POINT, in: |x| gradient!(at: x, in: sequential::nested)[0]);
    let found = || gradient!(at: POINT, in: |x| gradient!(at: x, in: parallel::nested)[0]);
    assert_close(&on_threads(3, found), &expected);
}
