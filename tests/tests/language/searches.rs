//! Loops that look for a least or greatest value, and pass over the candidates that lose.

use differentiable::prelude::*;
use std::cell::Cell;
use tests::check_around;

const POINT: [f64; 8] = [0.7, -1.3, 0.4, 1.1, -0.6, 0.9, 2.1, -0.2];

#[differentiable]
fn distance<T: Scalar>(a: &[T], b: &[T]) -> T {
    a.iter().zip(b).fold(T::zero(), |sum, (&a, &b)| sum + (a - b) * (a - b))
}

#[test]
fn each_spelling_finds_the_nearest() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (point, rest) = x.split_at(2);
        let (mut least, mut most, mut best, mut at) = (f64::MAX, 0.0_f64, 1e30, 0);
        for other in rest.chunks(2) {
            least = least.min(distance(point, other));
        }
        for i in 0..rest.len() - 1 {
            most = distance(&rest[i..i + 2], point).max(most);
        }
        for (i, other) in rest.windows(2).enumerate() {
            let candidate = distance(other, point);
            if best > candidate {
                (best, at) = (candidate, i);
            }
        }
        let folded = rest.chunks(3).map(|other| distance(other, x)).fold(f64::MAX, f64::min);
        let top = x.iter().fold(f64::MIN, |top, &value| top.max(value));
        least * most + best * rest[at] + folded * top
    }
    check_around!(f, POINT);
}

#[test]
fn a_tie_and_a_nan_go_where_they_would_without_a_loop() {
    #[differentiable]
    fn first(x: &[f64]) -> f64 {
        x.iter().fold(f64::NAN, |least, &value| least.min(value))
    }
    #[differentiable]
    fn last(x: &[f64]) -> f64 {
        x.iter().fold(f64::NAN, |least, &value| value.min(least))
    }
    let x = [2.0, 1.0, f64::NAN, 1.0, 3.0];
    assert_eq!(gradient!(at: &x[..], in: first), [0.0, 0.5, 0.0, 0.5, 0.0]);
    assert_eq!(gradient!(at: &x[..], in: last), [0.0, 0.5, 0.0, 0.5, 0.0]);
}

#[test]
fn a_callee_with_an_effect_runs_once_for_each_candidate() {
    thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });
    fn count() {
        CALLS.set(CALLS.get() + 1);
    }
    #[differentiable]
    fn square(x: f64) -> f64 {
        count();
        x * x
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.iter().fold(f64::MAX, |least, &value| least.min(square(value)))
    }
    assert_eq!(gradient!(at: &[3.0, 2.0, 4.0][..], in: f), [0.0, 4.0, 0.0]);
    assert_eq!(CALLS.get(), 3);
}

#[test]
fn candidates_may_be_moved_and_extremes_need_not_be_floats() {
    #[derive(Differentiable)]
    struct Bound(Vec<f64>);
    #[differentiable]
    impl Bound {
        fn max(mut self, value: f64) -> Self {
            self.0.push(value * self.0[0]);
            self
        }
    }
    #[differentiable]
    fn product(values: Vec<f64>) -> f64 {
        values[0] * values[1]
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut least, mut bound) = (f64::MAX, Bound(vec![x[0]]));
        for row in [x[..2].to_vec(), x[2..4].to_vec()] {
            least = least.min(product(row));
        }
        for range in [0..2, 4..6] {
            least = least.min(distance(&x[range], &x[6..]));
        }
        for &value in x {
            bound = bound.max(value);
        }
        least * bound.0[3]
    }
    check_around!(f, POINT);
}

#[test]
fn a_closures_variable_may_hide_the_extreme() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut least = f64::MAX;
        for candidate in x[2..].iter().map(|&least| distance(&x[..1], &x[1..]) * least) {
            least = least.min(candidate);
        }
        for candidate in x[2..].iter().map(|&least| scaled(least, 3.0)) {
            least = least.min(candidate);
        }
        least
    }
    #[differentiable]
    fn scaled(x: f64, by: f64) -> f64 {
        x * by - 9.0
    }
    check_around!(f, POINT);
}

#[test]
fn a_second_derivative_goes_through_the_nearest() {
    #[differentiable]
    fn f<T: Scalar>(x: &[T]) -> T {
        let mut least = T::infinity();
        for i in 1..x.len() {
            least = least.min(distance(&x[..1], &x[i..]));
        }
        least
    }
    let (x, along) = ([1.0, 4.0, 2.0, -3.0], vec![1.0, 0.0, 0.0, 0.0]);
    let (slopes, column) = gradient_with_hessian_vector_product!(at: &x[..], along: along, in: f);
    assert_eq!((slopes, column), (vec![-2.0, 0.0, 2.0, 0.0], vec![2.0, 0.0, -2.0, 0.0]));
}

#[test]
fn a_namesake_of_an_iterators_method_is_not_repeated() {
    thread_local!(static DRAWS: Cell<f64> = const { Cell::new(0.0) });
    trait Noise {
        fn take(self) -> f64;
    }
    impl Noise for usize {
        fn take(self) -> f64 {
            DRAWS.replace(DRAWS.get() + 1.0) + self as f64
        }
    }
    #[differentiable]
    fn noisy(x: f64, start: usize) -> f64 {
        x * start.take()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.iter().fold(f64::MAX, |least, &value| least.min(noisy(value, 1)))
    }
    assert_eq!(gradient!(at: &[9.0, 2.0, 4.0][..], in: f), [0.0, 2.0, 0.0]);
}
