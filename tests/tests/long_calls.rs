//! Recursions that record so much that their calls are replaced by their gradients, against forward
//! mode, which records nothing.

use differentiable::prelude::*;

const POINT: [f64; 4] = [0.7, -1.3, 0.4, 1.1];
/// Enough for calls to be replaced at several depths.
const DEPTH: usize = 14;

macro_rules! agree {
    ($function:path) => {
        let (value, gradient) = value_with_gradient!(at: &POINT[..], in: $function);
        let pullback = pullback!(at: &POINT[..], in: $function);
        assert_eq!(value, $function(&POINT));
        assert_eq!(pullback(1.0), pullback(1.0));
        for axis in 0..POINT.len() {
            let along: Vec<f64> = (0..POINT.len()).map(|i| f64::from(i == axis)).collect();
            let slope = derivative!(at: &POINT[..], along: along, in: $function);
            assert_ne!(slope, 0.0);
            for found in [gradient[axis], pullback(-2.0)[axis] / -2.0] {
                assert!((found - slope).abs() <= 1e-9 * slope.abs(), "{found} is not {slope}");
            }
        }
    };
}

#[differentiable]
fn tree(x: &[f64], weights: &[f64], bias: f64, path: &mut Vec<usize>) -> f64 {
    let at = path.iter().sum::<usize>() % x.len();
    if path.len() == DEPTH {
        return (x[at] * weights[at % weights.len()] + bias).sin();
    }
    let mut sum = 0.0;
    for side in 1..3 {
        path.push(side);
        sum += 0.5 * tree(x, weights, 0.9 * bias + 0.1 * x[at], path);
        path.pop();
    }
    sum
}

#[test]
fn arguments_may_be_derived_constant_or_overlapping() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut path = Vec::new();
        let mut squares: Vec<f64> = x.iter().map(|x| x * x).collect();
        let first = tree(&squares, &[0.3, 0.8], x[0], &mut path);
        squares[1] *= first;
        first * tree(&squares, &squares[1..], 0.2, &mut path) + tree(x, x, first, &mut path).exp()
    }
    agree!(f);
}

#[test]
fn a_callee_that_writes_or_calls_back_is_recorded_whole() {
    #[differentiable]
    fn writing(x: &[f64], visits: &mut f64, depth: usize) -> f64 {
        *visits += 1e-4 * x[depth % 4];
        if depth == 0 {
            return (x[0] * *visits).sin();
        }
        0.5 * writing(x, visits, depth - 1) + 0.4 * writing(x, visits, depth - 1)
    }
    #[differentiable]
    fn halved(leaf: &impl Fn(f64) -> f64, low: f64, high: f64, depth: usize) -> f64 {
        if depth == 0 {
            return leaf(low) * (high - low);
        }
        let middle = 0.5 * (low + high);
        halved(leaf, low, middle, depth - 1) + halved(leaf, middle, high, depth - 1)
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut visits, rate) = (x[1], x[2]);
        let leaf = |t: f64| (t * rate).cos();
        writing(x, &mut visits, DEPTH) * visits + halved(&leaf, x[0], x[3], DEPTH)
    }
    agree!(f);
}

#[test]
fn a_long_sum_may_be_inside_or_around() {
    #[differentiable]
    fn inner(x: &[f64], depth: usize) -> f64 {
        if depth > 0 {
            return inner(x, depth - 1).sin() * x[depth % 4];
        }
        1e-3 * (0..4000)
            .map(|i| (0..4).map(|j| (x[j] * f64::from(i % 5)).sin()).sum::<f64>())
            .sum::<f64>()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut sum = inner(x, 3);
        for i in 0..32 {
            sum += tree(x, x, 0.1 * f64::from(i), &mut vec![0; 4]);
        }
        sum * sum
    }
    agree!(f);
}

#[test]
fn a_hook_sees_the_true_seed() {
    #[differentiable]
    fn clipped(x: f64, depth: usize) -> f64 {
        if depth == 0 {
            return with_adjoint(x, |adjoint| *adjoint = adjoint.min(1.0));
        }
        (clipped(x, depth - 1) + clipped(x, depth - 1)) * x
    }
    let leaves = f64::from(1 << DEPTH);
    let gradient = gradient!(at: 1.0, in: |x| 3.0 * clipped(x, DEPTH));
    assert_eq!(gradient, leaves + 3.0 * leaves * DEPTH as f64);
}
